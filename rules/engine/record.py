"""An entry of the log, and the table that entries add up to."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.events import Event
from rules.engine.story import Line
from rules.engine.table import Actor, Table
from rules.engine.undo import remember, undone_by


class Record(Struct, frozen=True, dict=True):
    seq: int
    seat: int | None  # none for an anonymous move, and for one that the server made
    events: tuple[Event, ...]
    voided: bool = False
    at: int = 0  # when it was saved, in milliseconds since 1970; the rules never read it

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Secret ones too."""
        return tuple([line for event in self.events for line in event.tell()])

    def stands(self, event: Event) -> bool:
        """Of a voided entry, only the lasting events count."""
        return event.lasting or not self.voided

    def told_to(self, reader: Actor) -> tuple[Line, ...]:
        """The one filter between the log and any reader."""
        return tuple([line for line in self.lines if reader.may_read(line.audience)])


def replay(table: Table[Any], records: Iterable[Record]) -> Table[Any]:
    for record in records:
        events = [event for event in record.events if record.stands(event)]
        for event in events:
            table = event.apply_to(table)
        table = remember(table, record.seq, record.seat, events)
    return table


def marked(records: Sequence[Record]) -> list[Record]:
    """The same entries, each voided if a later one undoes it."""
    undone = {undone_by(record.events) for record in records}
    return [replace(record, voided=record.seq in undone) for record in records]
