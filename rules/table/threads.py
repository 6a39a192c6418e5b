"""Loose ends of the story, to pick up and close."""

from typing import Any

from msgspec.structs import replace

from rules.moves import Event
from rules.story import Who
from rules.table.state import Table, Thread


class ThreadOpened(Event, frozen=True, tag="thread_opened"):
    """Public, and told by the event that caused it."""

    text: str
    source: str  # "complication", "twist", "risen victim"
    night: int
    who: Who | None = None

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, threads=(*table.threads, Thread(self.text, self.source, self.night)))
