"""One campaign on one worker: its latest version, and the sockets subscribed to it."""

import asyncio
import time
from typing import Protocol

from rules.core.refusal import Refusal
from rules.engine.codec import codec
from rules.engine.offers import Panel
from rules.engine.record import Record
from rules.engine.revising import Revision
from rules.engine.undo import Undo
from tables.play.live import database
from tables.play.live.relay import WORKER, Message, Online, Saved
from tables.play.live.writer import Writer
from tables.play.log import commit, load
from tables.play.log.commit import Draft, Submission
from tables.play.log.load import Version
from tables.play.render.cache import RECENT, RenderCache

# Seconds for which another worker's list of who is online holds. It sends one every heartbeat.
PRESENCE_LIFE = 35


class Publish(Protocol):
    def __call__(self, campaign: int, message: Message, worker: str | None = None) -> None:
        """Send a message to one worker, or to all that have a room for the campaign."""


class Subscriber(Protocol):
    seat: int

    def wake(self, heartbeat: bool = False) -> None:
        """Send whatever the seat lacks."""


class Room:
    def __init__(self, head: Version, writer: Writer, publish: Publish) -> None:
        self.campaign = head.campaign
        self.cache = RenderCache(head)
        self.invite: str | None = None
        self.changes = 0  # to the invitation and to who is online
        self.subscribers: set[Subscriber] = set()
        self._writer = writer
        self._publish = publish
        self._lock = asyncio.Lock()
        self._other_workers: dict[str, tuple[frozenset[int], float]] = {}
        self._presence: tuple[Panel, ...] | None = None

    async def play(self, move: Submission) -> Refusal | None:
        """Returns once the move is durable or refused."""
        async with self._lock:
            head = self.cache.head
            draft = None if isinstance(move.command, Undo | Revision) else commit.draft(head, move, self.cache.actors)
            if isinstance(draft, Draft) and await self._save(draft):
                return None
            # The head here may be stale, or the move a repeat, so the database has the last word.
            latest, refusal = await (database.run if draft else database.run_long)(commit.submit, head, move)
            await self._follow(latest)
            if latest.seq > head.seq:
                self._publish_to_seated_workers(Saved(latest.seq))
            return refusal

    async def reach(self, seq: int) -> None:
        """Read the log, unless the head is already at this entry or past it."""
        async with self._lock:
            if self.cache.head.seq < seq:
                await self._follow(await database.run(load.catch_up, self.cache.head))

    async def holds(self, seq: int, stamp: str | None) -> bool:
        """Whether a page's last entry is in this log. It is not if a backup from before it has been restored."""
        head = self.cache.head
        if seq > head.seq or stamp is None:
            return seq <= head.seq
        return stamp == str(head.at if seq == head.seq else await database.run(load.saved_at, self.campaign, seq))

    async def receive_saved(self, saved: Saved) -> None:
        async with self._lock:
            head = self.cache.head
            if saved.events and saved.seq == head.seq + 1:
                record = Record(saved.seq, saved.seat, codec(head.game).read_events(saved.events), at=saved.at)
                self._set_cache(RenderCache(head.after([record]), self.cache, [record]))
        await self.reach(saved.seq)

    def receive_presence(self, here: Online) -> None:
        before, _ = self._other_workers.get(here.worker, (frozenset(), 0))
        self._other_workers[here.worker] = here.seats, time.monotonic() + PRESENCE_LIFE
        if here.new:
            self.publish_presence()
        if not before:  # That worker has been told of no move until now.
            self._publish_to_seated_workers(Saved(self.cache.head.seq))
        if here.seats != before:
            self.presence_changed()

    def publish_presence(self, new: bool = False) -> None:
        self._publish(self.campaign, Online(WORKER, frozenset(subscriber.seat for subscriber in self.subscribers), new))

    def presence_changed(self) -> None:
        self._presence = None
        self.changes += 1
        self.wake()

    def set_invite(self, token: str | None) -> None:
        if token != self.invite:
            self.invite = token
            self.changes += 1
            self.wake()

    def presence(self) -> tuple[Panel, ...]:
        if self._presence is None:
            here = frozenset(subscriber.seat for subscriber in self.subscribers)
            self._presence = self.cache.screens.presence(
                here.union(*(seats for seats, _ in self._other_workers.values()))
            )
        return self._presence

    def heartbeat(self) -> None:
        now = time.monotonic()
        for worker in [worker for worker, (_, until) in self._other_workers.items() if until < now]:
            del self._other_workers[worker]
            self.presence_changed()
        self.publish_presence()
        self.wake(heartbeat=True)

    def wake(self, heartbeat: bool = False) -> None:
        for subscriber in self.subscribers:
            subscriber.wake(heartbeat)

    async def _save(self, draft: Draft) -> bool:
        record = draft.record
        if saved := await self._writer.add(draft):
            self._set_cache(RenderCache(draft.transition.after, self.cache, [record]))
            self._publish_to_seated_workers(Saved(record.seq, record.seat, draft.entry["events"], record.at))
        return saved

    def _publish_to_seated_workers(self, saved: Saved) -> None:
        for worker, (seats, _) in self._other_workers.items():
            if seats:
                self._publish(self.campaign, saved, worker)

    async def _follow(self, latest: Version) -> None:
        seq = self.cache.head.seq
        if seq < latest.seq:
            after = max(seq, latest.seq - RECENT)
            records = await database.run(load.records, latest.campaign, latest.game, after, latest.seq)
            self._set_cache(RenderCache(latest, self.cache, records))

    def _set_cache(self, cache: RenderCache) -> None:
        previous, self.cache = self.cache, cache
        if cache.actors is previous.actors:
            self.wake()
        else:
            self.presence_changed()
