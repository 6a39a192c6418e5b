"""Taking moves back. An undo names the entries to void, and the table is then replayed without them."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.story import Kind, Line
from rules.core.table import Actor, Table, Undoable
from rules.core.text import Phrase, count, isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event, GameEvent
from rules.engine.rolls import DiceThrown


class Undone(Event, frozen=True, tag="undone"):
    lasting = True
    seq: int
    by: str
    summary: str = ""  # added by `referee.finish_undo`, which can read the entry
    later: tuple[int, ...] = ()  # entries that followed from it, and are voided with it
    dice: Literal["", "thrown", "set"] = ""  # how the move is then made again

    def tell(self) -> tuple[Line, ...]:
        by = isolated(self.by)
        later = f" this, and {count(len(self.later), 'move')} that followed from it" if self.later else ""
        again = {"": "", "thrown": f" {by} throws the dice again.", "set": f" {by} sets the dice by hand."}[self.dice]
        return (Line(f"{by} undid{later}: {self.summary}{again}", Kind.CORRECTION),)


class Undo(Command, frozen=True, tag="undo"):
    access = Access.PLAYER
    while_paused = True
    seq: int

    def decide(self, turn: Turn[Any]) -> None:
        move = found(
            undoable(turn.table, turn.actor),
            "There is nothing for you to undo. A player can take back only their own last move, "
            "if it rolled and revealed nothing and nobody has built on it.",
        )
        require(move.seq == self.seq, STALE)
        turn.emit(Undone(move.seq, turn.actor.name))


class TakeBackRoll(Undo, frozen=True, tag="take_back_roll"):
    """Voids one character's last roll and their moves since, and nobody else's."""

    access = Access.GM
    later: int  # how many such moves the GM was told of

    def decide(self, turn: Turn[Any]) -> None:
        roll = found(next((roll for roll in turn.table.last_rolls.values() if roll.seq == self.seq), None), STALE)
        require(len(roll.later) == self.later, STALE)
        turn.emit(Undone(roll.seq, turn.actor.name, later=roll.later))


class ThrowAgain(TakeBackRoll, frozen=True, tag="throw_again"):
    """Takes a roll back, and makes the same move with these faces, or with fresh dice if none are given."""

    while_paused = False
    faces: Phrase = ""


def undoable(table: Table[Any], actor: Actor) -> Undoable | None:
    return table.last_move if actor.is_gm else table.retractable.get(actor.seat)


def undone_by(events: Sequence[Event]) -> tuple[int, ...]:
    """The entries that these events void, the earliest first."""
    return next(((event.seq, *event.later) for event in events if isinstance(event, Undone)), ())


def update_undoable(table: Table[Any], seq: int, seat: int | None, events: Sequence[Event]) -> Table[Any]:
    """The table with this entry as the next to undo, and without the earlier moves that it rests on."""
    reveals = any(event.reveals for event in events)
    events = [event for event in events if not event.lasting]
    if not events:
        return table
    if any(event.final for event in events):
        return replace(table, last_move=None, retractable={}, last_rolls={})
    about = tuple(dict.fromkeys(character for event in events for character in event.about()))
    confined = all(event.confined() for event in events)
    move = Undoable(seq, about if confined else ())

    def independent(moves: dict[int, Undoable]) -> dict[int, Undoable]:
        """Those that can still be undone while this entry stands."""
        apart = set(about).isdisjoint
        return {key: one for key, one in moves.items() if confined and one.characters and apart(one.characters)}

    retractable = {other: earlier for other, earlier in independent(table.retractable).items() if other != seat}
    if seat and not reveals:
        retractable[seat] = move
    rolls = independent(table.last_rolls)
    mover = about[0] if about else 0
    if mover and (thrown := next((event for event in events if isinstance(event, DiceThrown)), None)):
        rolls[mover] = replace(move, faces=thrown.faces)
    elif confined and (roll := table.last_rolls.get(mover)) and any(isinstance(one, GameEvent) for one in events):
        characters = roll.characters and tuple(dict.fromkeys(roll.characters + about))
        rolls[mover] = replace(roll, characters=characters, later=(*roll.later, seq))
    return replace(table, last_move=move, retractable=retractable, last_rolls=rolls)
