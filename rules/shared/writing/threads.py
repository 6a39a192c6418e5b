"""Loose ends that play leaves, to pick up and close. Each has a page in the World."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.story import Line, Who
from rules.core.table import Progress, Table, Thread
from rules.core.text import isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event


class ThreadOpened(Event, frozen=True, tag="thread_opened"):
    """Tells nothing: the event that caused it does."""

    quoted = ("text",)
    text: str
    source: str  # "complication", "twist", "risen victim"
    night: int
    who: Who | None = None
    number: int = 0  # or else the next
    lasting: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        thread = Thread(self.text, self.source, self.night, who=self.who.id if self.who else 0)
        return replace(table, threads={**table.threads, self.number or _next_number(table): thread})

    def confined(self) -> bool:
        return bool(self.number)


def _next_number(table: Table[Any]) -> int:
    return max(table.threads, default=0) + 1


def open_thread(turn: Turn[Any], text: str, source: str, who: Who | None = None, *, lasting: bool = False) -> None:
    """A thread that someone wrote is `lasting`. Any other is undone with the move that opened it."""
    night = turn.game.phases(turn.state).night
    turn.emit(ThreadOpened(text, source, night, who, _next_number(turn.table), lasting))


class ThreadWritten(Event, frozen=True, tag="thread_written"):
    """From before the World, when threads were written at the table."""

    written = {"text": "…"}
    text: str
    by: str

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} opens a thread: “{isolated(self.text)}”"),)


class ThreadMoved(Event, frozen=True, tag="thread_moved"):
    quoted = ("text",)
    thread: int
    text: str
    to: Progress
    by: str
    lasting: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        if not (thread := table.threads.get(self.thread)):  # the move that opened it has been undone
            return table
        return replace(table, threads={**table.threads, self.thread: replace(thread, progress=self.to)})

    def tell(self) -> tuple[Line, ...]:
        does = {"open": "reopens", "picked up": "picks up", "closed": "closes"}[self.to]
        return (Line(f"{isolated(self.by)} {does} a thread: “{isolated(self.text)}”"),)


class MoveThread(Command, frozen=True, tag="move_thread"):
    access = Access.PLAYER
    thread: int
    to: Progress

    def decide(self, turn: Turn[Any]) -> None:
        thread = found(turn.table.threads.get(self.thread), STALE)
        require(thread.progress != self.to, f"That thread is {self.to} already.")
        turn.emit(ThreadMoved(self.thread, thread.text, self.to, turn.actor.name, lasting=True))
