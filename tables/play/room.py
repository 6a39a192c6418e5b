"""One campaign on one worker: its latest head, and the sockets that watch it."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

from rules.codec import codec
from rules.offers import Panel
from rules.refusal import Refusal
from rules.table.state import Actor
from rules.table.undo import Undo, undone_by
from tables.play import database, html, log, moves
from tables.play.database import Writer
from tables.play.log import Head, Record
from tables.play.moves import Draft, Move
from tables.play.relay import WORKER, Here, News, Saved
from tables.play.screen import Stage

# A socket further behind than this reads the database.
RECENT = 16
# Seconds for which another worker's word on who is online holds. It repeats it every heartbeat.
PRESENCE_LIFE = 35


class Watcher(Protocol):
    seat: int

    def wake(self, beat: bool = False) -> None:
        """Send whatever the seat lacks. For a beat, send a frame even if that is nothing."""


class Told:
    """A recent entry. One that every seat may read is rendered once."""

    __slots__ = ("_public", "_shared", "record")

    def __init__(self, record: Record) -> None:
        self.record = record
        self._public = all(line.audience is None for event in record.events for line in event.tell())
        self._shared: str | None = None

    def to(self, reader: Actor) -> str:
        if not self._public:
            return html.entries([self.record], reader)
        if self._shared is None:
            self._shared = html.entries([self.record], reader)
        return self._shared


class Room:
    def __init__(self, head: Head, writer: Writer, tell: Callable[[int, News], None]) -> None:
        self.campaign = head.campaign
        self.stage = Stage(head)
        self.invite: str | None = None
        self.watchers: set[Watcher] = set()
        self._writer = writer
        self._tell = tell
        self._turn = asyncio.Lock()
        self._recent: deque[Told] = deque(maxlen=RECENT)
        self._elsewhere: dict[str, tuple[frozenset[int], float]] = {}
        self._presence: tuple[Panel, ...] | None = None

    async def play(self, move: Move) -> Refusal | None:
        """Returns once the move is durable or refused."""
        async with self._turn:
            head = self.stage.head
            draft = None if isinstance(move.command, Undo) else moves.draft(head, move)
            if isinstance(draft, Draft) and await self._writer.save(draft):
                self._show(draft.step.after, [draft.record])
                self._tell_seats_elsewhere(Saved(draft.record.seq, draft.record.seat, draft.entry.events))
                return None
            # The head here may be stale, or the move a repeat, so the database has the last word.
            latest, refusal = await database.run(moves.commit, head, move)
            await self._follow(latest)
            if latest.seq > head.seq:
                self._tell_seats_elsewhere(Saved(latest.seq))
            return refusal

    async def reach(self, seq: int) -> None:
        """Read the log, unless the head is already at this entry or past it."""
        async with self._turn:
            if self.stage.head.seq < seq:
                await self._follow(await database.run(log.catch_up, self.stage.head))

    async def hear_saved(self, saved: Saved) -> None:
        async with self._turn:
            head = self.stage.head
            if saved.events and saved.seq == head.seq + 1:
                record = Record(saved.seq, saved.seat, codec(head.game).read_events(saved.events))
                self._show(head.after([record]), [record])
        await self.reach(saved.seq)

    def hear_here(self, here: Here) -> None:
        before, _ = self._elsewhere.get(here.worker, (frozenset(), 0))
        self._elsewhere[here.worker] = here.seats, time.monotonic() + PRESENCE_LIFE
        if here.new:
            self.say_who_is_here()
        if not before:  # That worker has been told of no move until now.
            self._tell_seats_elsewhere(Saved(self.stage.head.seq))
        if here.seats != before:
            self.presence_changed()

    def say_who_is_here(self, new: bool = False) -> None:
        self._tell(self.campaign, Here(WORKER, frozenset(watcher.seat for watcher in self.watchers), new))

    def presence_changed(self) -> None:
        self._presence = None
        self.wake()

    def presence(self) -> tuple[Panel, ...]:
        if self._presence is None:
            here = frozenset(watcher.seat for watcher in self.watchers)
            self._presence = self.stage.presence(here.union(*(seats for seats, _ in self._elsewhere.values())))
        return self._presence

    def beat(self) -> None:
        now = time.monotonic()
        for worker in [worker for worker, (_, until) in self._elsewhere.items() if until < now]:
            del self._elsewhere[worker]
            self._presence = None
        self.say_who_is_here()
        self.wake(beat=True)

    def wake(self, beat: bool = False) -> None:
        for watcher in self.watchers:
            watcher.wake(beat)

    def since(self, seq: int) -> list[Told] | None:
        """The entries after `seq`, if they are all at hand and none of them voids another."""
        missing = self.stage.head.seq - seq
        if missing > len(self._recent):
            return None
        return [self._recent[-back] for back in range(missing, 0, -1)]

    def _tell_seats_elsewhere(self, saved: Saved) -> None:
        if any(seats for seats, _ in self._elsewhere.values()):
            self._tell(self.campaign, saved)

    async def _follow(self, latest: Head) -> None:
        seq = self.stage.head.seq
        if seq < latest.seq:
            after = max(seq, latest.seq - RECENT)
            self._show(latest, await database.run(log.records, latest.campaign, latest.game, after, latest.seq))

    def _show(self, head: Head, records: list[Record]) -> None:
        previous, self.stage = self.stage, Stage(head, self.stage)
        if self.stage.actors is not previous.actors:
            self._presence = None
        if previous.head.seq + len(records) < head.seq:
            self._recent.clear()
        for record in records:
            if undone_by(record.events) is None:
                self._recent.append(Told(record))
            else:
                self._recent.clear()
        self.wake()
