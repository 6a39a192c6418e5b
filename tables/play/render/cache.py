"""A head as it is pushed: the HTML that brings a seat's page up to it, with the work that seats share done once."""

from collections.abc import Iterable, Sequence

from rules.engine.record import Record
from rules.engine.table import Actor
from rules.engine.undo import undone_by
from tables.play.log.load import Version
from tables.play.render import html
from tables.play.render.html import Renderer
from tables.play.render.screens import Screens

# A socket further behind than this reads the database.
RECENT = 16


class Told:
    """A recent entry. One that every seat may read is rendered once."""

    __slots__ = ("_record", "_shared")

    def __init__(self, record: Record) -> None:
        self._record: Record | None = record
        self._shared = ""

    def to(self, reader: Actor) -> str:
        if not (record := self._record):
            return self._shared
        told = html.entries([record], reader)
        if not any(line.audience for line in record.lines):
            self._record, self._shared = None, told
        return told


class RenderCache:
    __slots__ = ("_common", "_prepared", "_recent", "actors", "head", "painter", "screens")

    def __init__(self, head: Version, previous: "RenderCache | None" = None, records: Sequence[Record] = ()) -> None:
        """`records` are the last entries up to this head."""
        self.head = head
        self.screens: Screens = Screens(head, previous.screens if previous else None)
        self.actors = self.screens.actors
        self.painter = Renderer()
        self._common: dict[tuple[int, bool], str] = {}  # by the seq that a page has, and whether it is a GM's
        self._prepared: dict[tuple[int, int], str] = {}  # by that seq, and the page's seat
        recent = previous._recent if previous and previous.head.seq + len(records) == head.seq else ()
        for record in records:
            recent = (*recent[1 - RECENT :], Told(record)) if undone_by(record.events) is None else ()
        self._recent: tuple[Told, ...] = recent

    def entries_after(self, seq: int, reader: Actor) -> str | None:
        """None unless they are all at hand, and none of them voids another."""
        skipped = len(self._recent) + seq - self.head.seq
        return None if skipped < 0 else html.appended("".join([told.to(reader) for told in self._recent[skipped:]]))

    def panels_after(self, had: Screens | None, actor: Actor) -> str:
        """Those that differ from what the page `had`, or all if that is not known."""
        screens, difference = self.screens, self.painter.difference
        if had is None:
            return difference({}, screens.whole(actor))
        seq, gm = had.head.seq, actor.is_gm
        if (prepared := self._prepared.pop((seq, actor.seat), None)) is not None:
            return prepared
        if (seq, gm) not in self._common:
            heading = difference(had.heading(screens), screens.heading(had))
            self._common[seq, gm] = heading + difference(had.crew(gm), screens.crew(gm))
        return self._common[seq, gm] + difference(had.own(actor.seat), screens.own(actor.seat))

    def prepare(self, had: Screens, seats: Iterable[int]) -> None:
        """Draw now what these seats will be sent, if they have the screens before."""
        for seat in seats:
            if (actor := self.actors.get(seat)) and seat in had.actors:
                self._recent[-1].to(actor)
                self._prepared[had.head.seq, seat] = self.panels_after(had, actor)
