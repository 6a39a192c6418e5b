"""Caches the HTML for one version of a table, so that what several seats are sent is rendered once."""

from collections.abc import Sequence

from rules.core.table import Actor
from rules.engine.record import Record
from tables.play.log.load import Version
from tables.play.render import html
from tables.play.render.html import Renderer
from tables.play.render.screens import Screens

# A socket further behind than this reads the database.
RECENT = 16


class CachedEntry:
    """A recent entry. One that every seat may read is rendered once."""

    def __init__(self, record: Record) -> None:
        self._record: Record | None = record
        self._shared = ""

    def html_for(self, reader: Actor) -> str:
        if not (record := self._record):
            return self._shared
        rendered = html.entries([record], reader)
        if not any(line.audience for line in record.lines):
            self._record, self._shared = None, rendered
        return rendered


class RenderCache:
    def __init__(self, head: Version, previous: "RenderCache | None" = None, records: Sequence[Record] = ()) -> None:
        """`records` are the last entries up to this head."""
        self.head = head
        self.screens: Screens = Screens(head, previous.screens if previous else None)
        self.actors = self.screens.actors
        self.renderer = Renderer()
        self._common: dict[int, str] = {}  # by the seq that a page has
        recent = previous._recent if previous and previous.head.seq + len(records) == head.seq else ()
        for record in records:
            recent = () if record.alters else (*recent[1 - RECENT :], CachedEntry(record))
        self._recent: tuple[CachedEntry, ...] = recent

    def entries_after(self, seq: int, reader: Actor) -> str | None:
        """The HTML of the entries after `seq`. None if some are not cached, or one alters an earlier entry."""
        skipped = len(self._recent) + seq - self.head.seq
        return (
            None
            if skipped < 0
            else html.appended("".join([entry.html_for(reader) for entry in self._recent[skipped:]]))
        )

    def panels_after(self, had: Screens, actor: Actor) -> str:
        """The HTML of the panels that differ from those that the page `had`, if it has unfolded nothing."""
        screens, difference = self.screens, self.renderer.difference
        changed = [(old, new) for old, new in zip(had.layers, screens.layers, strict=True) if old is not new]
        if (content := self._common.get(had.head.seq)) is None:
            content = self._common[had.head.seq] = "".join([difference(old.common, new.common) for old, new in changed])
        for old, new in changed:
            if own := new.own.get(actor.seat):
                content += difference(old.own.get(actor.seat, {}), own)
        return content
