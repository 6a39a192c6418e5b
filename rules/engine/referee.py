"""Turns a command into events or a refusal: the guards run in a fixed order, then the command decides."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from random import Random
from typing import Any

from msgspec import DecodeError, json
from msgspec.structs import replace

from rules.core.dice import Dice, read_faces
from rules.core.refusal import Refusal, found, require
from rules.core.table import STRANGER, Actor, Role, Table, actors
from rules.core.text import count
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.engine.revising import bears_on_play, reworded_command
from rules.engine.rolls import DiceThrown, PhysicalDiceUsed
from rules.engine.undo import ThrowAgain, Undone

NO_CHANGE = "That would change nothing."


def decide(
    game: AnyGame, table: Table[Any], actor: Actor, command: Command, chance: Random
) -> tuple[Event, ...] | Refusal:
    """Events that undo something are incomplete until they have been through `finish_undo`."""
    dice = Dice(chance, () if command.anonymous else table.entered_dice.get(actor.seat, ()))
    try:
        events = _play(game, table, actor, command, dice)
    except Refusal as refusal:
        return refusal.with_traceback(None)  # which would make a cycle with any caller that holds it
    if dice.entered and dice.rolled:
        events.append(PhysicalDiceUsed(actor.seat, tuple(dice.entered[len(dice.rolled) :]), lasting=True))
    return tuple(events)


def finish_undo(
    game: AnyGame, table: Table[Any], voided: Record, command: Command, events: Sequence[Event], chance: Random
) -> tuple[Event, ...] | Refusal:
    """The part of an undo that needs the log: `voided` is its first entry, and `table` is replayed without any."""
    undone = next(replace(event, summary=voided.summary) for event in events if isinstance(event, Undone))
    if not isinstance(command, ThrowAgain):
        turn = Turn(game, table, STRANGER, Dice(chance))
        game.settle(turn)
        return undone, *turn.events
    thrown = next(event for event in voided.events if isinstance(event, DiceThrown))
    try:
        roller = found(actors(table).get(thrown.seat), "Whoever made that roll has left. Take it back instead.")
        dice = Dice(chance, read_faces(command.faces) if command.faces else ())
        again = _play(game, table, roller, _stored_command(game, thrown), dice)
        require(len(dice.entered) <= len(dice.rolled), f"That roll takes {count(len(dice.rolled), 'die', 'dice')}.")
    except Refusal as refusal:
        return refusal.with_traceback(None)
    # What was written with the move is still in the voided entry.
    new = (event for event in again if not (event.lasting and event in voided.events))
    return replace(undone, dice="set" if dice.entered else "thrown"), *new


def _play(game: AnyGame, table: Table[Any], actor: Actor, command: Command, dice: Dice) -> list[Event]:
    guard(game, table, actor, command)
    # An anonymous command is never told who sent it, so none of its events can say.
    turn = Turn(game, table, STRANGER if command.anonymous else actor, dice)
    command.decide(turn)
    require(turn.events, NO_CHANGE)
    game.settle(turn)
    if dice.rolled:
        # What was written with the move outlives it, and is stored once so that it can be deleted.
        kept = (text for event in turn.events if not bears_on_play(event) for text in event.own_words().values())
        stored = reworded_command(json.encode(command).decode(), dict.fromkeys(kept, ""))
        turn.emit(DiceThrown(turn.actor.seat, dice.rolled, stored))
    return turn.events


def _stored_command(game: AnyGame, thrown: DiceThrown) -> Command:
    kinds: list[Any] = [kind for kind in game.commands if kind.access in (Access.CHARACTER, Access.PLAYER)]
    try:
        command: Command = json.decode(thrown.command, type=reduce(or_, kinds))
    except DecodeError as error:  # another release stored it
        raise Refusal("That move cannot be made again. Take it back instead.") from error
    return command


def guard(game: AnyGame, table: Table[Any], actor: Actor, command: Command) -> None:
    access = command.access
    require(actor.seat or access is Access.SERVER, "Take a seat first.")
    if access not in (Access.SEATED, Access.SERVER):
        require(actor.role is not Role.SPECTATOR, "Spectators can watch and talk, but not play.")
    if access is Access.GM:
        require(actor.is_gm, f"Only the {game.gm_title} can do that.")
    if access is Access.CHARACTER:
        require(getattr(command, "character", None) in actor.characters, "Only that character's player can do that.")
    require(command.while_archived or not table.archived, "This campaign is archived, so nothing can be played.")
    require(command.while_paused or not table.paused, "The table is paused.")
