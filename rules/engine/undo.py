"""Taking a move back. The table is what its standing entries add up to, so an undo only names the one that falls."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Kind, Line
from rules.engine.table import Actor, Table, Undoable
from rules.engine.text import isolated, shortened

SUMMARY_LENGTH = 120


class Undone(Event, frozen=True, tag="undone"):
    lasting = True
    seq: int
    by: str
    summary: str

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} undid: {self.summary}", Kind.CORRECTION),)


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
        turn.emit(Undone(move.seq, turn.actor.name, move.summary))


def undoable(table: Table[Any], actor: Actor) -> Undoable | None:
    return table.last_move if actor.is_gm else table.retractable.get(actor.seat)


def undone_by(events: Sequence[Event]) -> int | None:
    """The entry that these events void, if they are an undo."""
    return next((event.seq for event in events if isinstance(event, Undone)), None)


def remember(table: Table[Any], seq: int, seat: int | None, events: Sequence[Event]) -> Table[Any]:
    """Note an entry as the next to be undone, and forget the players' moves that it builds on."""
    events = [event for event in events if not event.lasting]
    if not events:
        return table
    characters = {character for event in events for character in event.about()}
    move = Undoable(seq, _summary(events), tuple(sorted(characters)))
    retractable = {}
    if all(event.confined() for event in events):
        retractable = {
            other: earlier
            for other, earlier in table.retractable.items()
            if other != seat and earlier.characters and characters.isdisjoint(earlier.characters)
        }
    elif any(event.final for event in events):
        return replace(table, last_move=None, retractable={})
    else:
        # With no characters, it can be retracted only while it is the very last move.
        move = replace(move, characters=())
    if seat and not any(event.reveals for event in events):
        retractable[seat] = move
    return replace(table, last_move=move, retractable=retractable)


def _summary(events: Sequence[Event]) -> str:
    text = next((line.text for event in events for line in event.tell() if line.audience is None), "the last move")
    return shortened(text, SUMMARY_LENGTH)
