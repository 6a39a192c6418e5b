"""An entry of the log, and replaying entries to get the table."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.core.story import Kind, Line, Source
from rules.core.table import Actor, Table
from rules.core.text import isolated, shortened
from rules.engine.events import Event
from rules.engine.undo import undone_by, update_undoable

SUMMARY_LENGTH = 120


class Revised(Event, frozen=True, tag="revised"):
    """Says that words in earlier entries have been overwritten, so that every room and page reads them again."""

    lasting = True
    seqs: tuple[int, ...]
    replays: bool = False  # the state may have held the old words

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        """The World's pages quote the log, so open tables read them again too."""
        return replace(table, world_changes=table.world_changes + 1)


class Record(Struct, frozen=True, dict=True):
    seq: int
    seat: int | None  # none for an anonymous move, and for one that the server made
    events: tuple[Event, ...]
    voided: bool = False
    at: int = 0  # when it was saved, in milliseconds since 1970; the rules never read it

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """All that the entry tells, secrets included. What an undo took back is struck."""
        return tuple([line for index in range(len(self.events)) for line in self.lines_of(index)])

    def lines_of(self, index: int) -> Sequence[Line]:
        """What one event tells, secrets included. A line that shows someone's words says where they are stored."""
        event = self.events[index]
        lines = list(event.tell())
        for field, text in event.own_words().items() if event.written else ():
            source = Source(self.seq, index, field, self.author(event), event.refilable)
            if free := [place for place, line in enumerate(lines) if not line.source]:
                place = max(free, key=lambda place: _shows(lines[place].text, text))
                lines[place] = replace(lines[place], source=source)
        return lines if self.stands(event) else [replace(line, struck=True) for line in lines]

    def author(self, event: Event) -> int:
        """A narration is added to its move's entry, and may be another seat's."""
        own = 0 if hasattr(event, "by") else getattr(event, "seat", 0)  # beside `by`, it is the seat acted on
        return own or self.seat or 0

    @property
    def can_be_narrated(self) -> bool:
        """Whether it is a seat's move in play, made in the open, that still stands."""
        kinds = {line.kind for line in self.lines if not (line.writing or line.audience)}
        played = Kind.ROLL in kinds or not all(event.lasting for event in self.events)
        return bool(self.seat and kinds and played and not self.voided) and kinds.isdisjoint(
            (Kind.TABLE, Kind.CORRECTION)
        )

    @cached_property
    def summary(self) -> str:
        """The first public line of what undoing this entry takes back."""
        lines = (line for event in self.events if not event.lasting for line in event.tell())
        return shortened(next((line.text for line in lines if line.audience is None), "the last move"), SUMMARY_LENGTH)

    @property
    def undoes(self) -> tuple[int, ...]:
        return undone_by(self.events)

    @property
    def revision(self) -> Revised | None:
        return next((event for event in self.events if isinstance(event, Revised)), None)

    @property
    def alters(self) -> tuple[int, ...]:
        """The earlier entries that it voids or overwrites."""
        return revision.seqs if (revision := self.revision) else self.undoes

    @property
    def replays(self) -> tuple[int, ...]:
        """Those of them from which the table has to be replayed."""
        return self.undoes if (revision := self.revision) is None else revision.seqs if revision.replays else ()

    def stands(self, event: Event) -> bool:
        """Of a voided entry, only the lasting events count."""
        return event.lasting or not self.voided

    def told_to(self, reader: Actor) -> tuple[Line, ...]:
        """The lines that this reader may see. Every page and push takes its lines from here."""
        return tuple([line for line in self.lines if reader.may_read(line.audience)])


def _shows(line: str, words: str) -> tuple[bool, ...]:
    """How surely a line is the one that shows these words, as a key to sort by."""
    return line == words, f"“{words.removesuffix('.')}”" in line, isolated(words) in line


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
