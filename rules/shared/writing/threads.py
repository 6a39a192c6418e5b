"""Loose ends of the story, to pick up and close."""

from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Line, Who
from rules.engine.table import Actor, Progress, Role, Table, Thread
from rules.engine.text import Phrase, folded, isolated, one_line, shortened

THREAD_LIMIT = 2_000
# The rest share one form, so that the drawer stays light however long the campaign runs.
RECENT = 8


class ThreadOpened(Event, frozen=True, tag="thread_opened"):
    """Tells nothing: the event that caused it does."""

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
    text: str
    by: str
    lasting: bool = False

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} opens a thread: “{isolated(self.text)}”"),)


class OpenThread(Command, frozen=True, tag="open_thread"):
    access = Access.PLAYER
    text: Phrase

    def decide(self, turn: Turn[Any]) -> None:
        text = one_line(self.text)
        require(text, "Say what the loose end is.")
        require(len(turn.table.threads) < THREAD_LIMIT, f"A campaign keeps at most {THREAD_LIMIT:,} threads.")
        live = (folded(thread.text) for thread in turn.table.threads.values() if thread.progress != "closed")
        require(folded(text) not in live, "That thread is open already.")
        open_thread(turn, text, "loose end", lasting=True)
        turn.emit(ThreadWritten(text, turn.actor.name, lasting=True))


class ThreadMoved(Event, frozen=True, tag="thread_moved"):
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


def sections(table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    numbered = list(table.threads.items())[::-1]
    closed = [(number, thread) for number, thread in numbered if thread.progress == "closed"]
    live = [pair for progress in ("picked up", "open") for pair in numbered if pair[1].progress == progress]
    text = "" if live else "Loose ends from play collect here until someone closes them."
    if actor.role is Role.SPECTATOR:
        return (Section("threads", "Open threads", text=text, items=tuple(thread.text for _, thread in live)),)
    offers = [
        Offer(f"thread-{number}", _buttons(number, thread), thread.text, _origin(thread))
        for number, thread in live[:RECENT]
    ]
    if older := live[RECENT:]:
        offers.append(_one_of("older-threads", "Older threads", older))
    if closed:
        offers.append(_one_of("closed-threads", "Closed threads", closed))
    add, fields = Button("Open the thread", OpenThread("")), (Field("text", "Loose end"),)
    offers.append(Offer("open-thread", (add,), "Add a thread", fields=fields, folded=True))
    return (Section("threads", "Open threads", tuple(offers), text),)


def _origin(thread: Thread) -> str:
    origin = thread.source.capitalize() + (f", night {thread.night}" if thread.night else "")
    return f"{origin}. Picked up." if thread.progress == "picked up" else f"{origin}."


def _buttons(number: int, thread: Thread) -> tuple[Button, ...]:
    if thread.progress == "closed":
        return (Button("Reopen", MoveThread(number, "open")),)
    close = Button("Close thread", MoveThread(number, "closed"), tone="quiet")
    return (
        (close,)
        if thread.progress == "picked up"
        else (Button("Pick up", MoveThread(number, "picked up"), tone="quiet"), close)
    )


def _one_of(key: str, title: str, threads: list[tuple[int, Thread]]) -> Offer:
    choices = tuple(Choice(number, shortened(thread.text, 120)) for number, thread in threads)
    which = Field("thread", "Thread", "select", choices)
    buttons = _buttons(*min(threads, key=lambda pair: pair[1].progress == "picked up"))
    return Offer(key, buttons, f"{title} ({len(threads)})", fields=(which,), folded=True)
