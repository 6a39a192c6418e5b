"""An entry of the log, and replaying entries to get the table."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.events import Event
from rules.engine.story import Line
from rules.engine.table import Actor, Table
from rules.engine.text import shortened
from rules.engine.undo import undone_by, update_undoable

SUMMARY_LENGTH = 120


class Record(Struct, frozen=True, dict=True):
    seq: int
    seat: int | None  # none for an anonymous move, and for one that the server made
    events: tuple[Event, ...]
    voided: bool = False
    at: int = 0  # when it was saved, in milliseconds since 1970; the rules never read it

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """All that the entry tells, secrets included. What an undo took back is struck."""
        told = ((line, self.stands(event)) for event in self.events for line in event.tell())
        return tuple([line if stands else replace(line, struck=True) for line, stands in told])

    @cached_property
    def summary(self) -> str:
        """The first public line of what undoing this entry takes back."""
        lines = (line for event in self.events if not event.lasting for line in event.tell())
        return shortened(next((line.text for line in lines if line.audience is None), "the last move"), SUMMARY_LENGTH)

    @property
    def undoes(self) -> tuple[int, ...]:
        return undone_by(self.events)

    def stands(self, event: Event) -> bool:
        """Of a voided entry, only the lasting events count."""
        return event.lasting or not self.voided

    def told_to(self, reader: Actor) -> tuple[Line, ...]:
        """The lines that this reader may see. Every page and push takes its lines from here."""
        return tuple([line for line in self.lines if reader.may_read(line.audience)])


def replay(table: Table[Any], records: Iterable[Record]) -> Table[Any]:
    for record in records:
        events = [event for event in record.events if record.stands(event)]
        for event in events:
            table = event.apply_to(table)
        table = update_undoable(table, record.seq, record.seat, events)
    return table


def marked(records: Sequence[Record]) -> list[Record]:
    """The same entries, each voided if a later one undoes it."""
    undone = {seq for record in records for seq in record.undoes}
    return [replace(record, voided=record.seq in undone) for record in records]
