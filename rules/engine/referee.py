"""The one door into the rules: guards in a fixed order, then the command's own say."""

from random import Random
from typing import Any

from rules.engine.commands import Access, Command, Turn
from rules.engine.dice import Dice
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.refusal import Refusal, require
from rules.engine.table import STRANGER, Actor, Role, Table
from rules.shared.physical import PhysicalDiceUsed


def decide(
    game: AnyGame, table: Table[Any], actor: Actor, command: Command, chance: Random
) -> tuple[Event, ...] | Refusal:
    # An anonymous command is never told who sent it, so none of its events can say.
    mover = STRANGER if command.anonymous else actor
    dice = Dice(chance, table.entered_dice.get(mover.seat, ()))
    turn = Turn(game, table, mover, dice)
    try:
        guard(game, table, actor, command)
        command.decide(turn)
        require(turn.events, "That would change nothing.")
    except Refusal as refusal:
        return refusal.with_traceback(None)  # which would make a cycle with any caller that holds it
    if dice.entered_used:
        turn.emit(PhysicalDiceUsed(actor.seat, tuple(dice.entered[dice.entered_used :])))
    return tuple(turn.events)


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
