"""Loose ends of the story, to pick up and close."""

from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section
from rules.engine.refusal import STALE, require
from rules.engine.story import Line, Who
from rules.engine.table import Actor, Progress, Role, Table, Thread
from rules.engine.text import Phrase, isolated, one_line, shortened

THREAD_LIMIT = 2_000
# The rest share one form, so that the drawer stays light however long the campaign runs.
RECENT = 8


class ThreadOpened(Event, frozen=True, tag="thread_opened"):
    """Public, and told by the event that caused it."""

    text: str
    source: str  # "complication", "twist", "risen victim"
    night: int
    who: Who | None = None

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, threads=(*table.threads, Thread(self.text, self.source, self.night)))

    def confined(self) -> bool:
        return False  # threads are numbered by their place


class ThreadWritten(Event, frozen=True, tag="thread_written"):
    text: str
    by: str

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} opens a thread: “{isolated(self.text)}”"),)


class OpenThread(Command, frozen=True, tag="open_thread"):
    access = Access.PLAYER
    text: Phrase

    def decide(self, turn: Turn[Any]) -> None:
        text = one_line(self.text)
        require(text, "Say what the loose end is.")
        require(len(turn.table.threads) < THREAD_LIMIT, f"A campaign keeps at most {THREAD_LIMIT:,} threads.")
        night = turn.game.phases(turn.state).night
        turn.emit(ThreadOpened(text, "loose end", night), ThreadWritten(text, turn.actor.name))


class ThreadMoved(Event, frozen=True, tag="thread_moved"):
    thread: int
    text: str
    to: Progress
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        threads = dict(enumerate(table.threads, 1))
        moved = replace(threads[self.thread], progress=self.to)
        return replace(table, threads=tuple({**threads, self.thread: moved}.values()))

    def tell(self) -> tuple[Line, ...]:
        does = {"open": "reopens", "picked up": "picks up", "closed": "closes"}[self.to]
        return (Line(f"{isolated(self.by)} {does} a thread: “{isolated(self.text)}”"),)


class MoveThread(Command, frozen=True, tag="move_thread"):
    access = Access.PLAYER
    thread: int
    to: Progress

    def decide(self, turn: Turn[Any]) -> None:
        require(1 <= self.thread <= len(turn.table.threads), STALE)
        thread = turn.table.threads[self.thread - 1]
        require(thread.progress != self.to, f"That thread is {self.to} already.")
        turn.emit(ThreadMoved(self.thread, thread.text, self.to, turn.actor.name))


def sections(table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    numbered = list(enumerate(table.threads, 1))[::-1]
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
