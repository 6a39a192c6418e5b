"""One campaign on one worker: its latest head, and the sockets that watch it."""

import asyncio
import time
from typing import Protocol

from rules.engine.codec import codec
from rules.engine.offers import Panel
from rules.engine.record import Record
from rules.engine.refusal import Refusal
from rules.engine.undo import Undo
from tables.play.live import database
from tables.play.live.relay import WORKER, Here, News, Saved
from tables.play.live.writer import Saving, Writer
from tables.play.log import commit, load
from tables.play.log.commit import Draft, Submission
from tables.play.log.load import Version
from tables.play.render.cache import RECENT, RenderCache

# Seconds for which another worker's word on who is online holds. It repeats it every heartbeat.
PRESENCE_LIFE = 35


class Tell(Protocol):
    def __call__(self, campaign: int, news: News, worker: str | None = None) -> None:
        """Pass news on to one worker, or to all that have a room for the campaign."""


class Watcher(Protocol):
    seat: int

    def wake(self, beat: bool = False) -> None:
        """Send whatever the seat lacks."""


class Room:
    def __init__(self, head: Version, writer: Writer, tell: Tell) -> None:
        self.campaign = head.campaign
        self.stage = RenderCache(head)
        self.invite: str | None = None
        self.changes = 0  # to the invitation and to who is online
        self.watchers: set[Watcher] = set()
        self._writer = writer
        self._tell = tell
        self._turn = asyncio.Lock()
        self._elsewhere: dict[str, tuple[frozenset[int], float]] = {}
        self._presence: tuple[Panel, ...] | None = None

    async def play(self, move: Submission) -> Refusal | None:
        """Returns once the move is durable or refused."""
        async with self._turn:
            head = self.stage.head
            draft = None if isinstance(move.command, Undo) else commit.draft(head, move, self.stage.actors)
            if isinstance(draft, Draft) and await self._save(draft):
                return None
            # The head here may be stale, or the move a repeat, so the database has the last word.
            latest, refusal = await database.run(commit.submit, head, move)
            await self._follow(latest)
            if latest.seq > head.seq:
                self._tell_seats_elsewhere(Saved(latest.seq))
            return refusal

    async def reach(self, seq: int) -> None:
        """Read the log, unless the head is already at this entry or past it."""
        async with self._turn:
            if self.stage.head.seq < seq:
                await self._follow(await database.run(load.catch_up, self.stage.head))

    async def hear_saved(self, saved: Saved) -> None:
        async with self._turn:
            head = self.stage.head
            if saved.events and saved.seq == head.seq + 1:
                record = Record(saved.seq, saved.seat, codec(head.game).read_events(saved.events))
                self._show(RenderCache(head.after([record]), self.stage, [record]))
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
        self.changes += 1
        self.wake()

    def invite_with(self, token: str | None) -> None:
        if token != self.invite:
            self.invite = token
            self.changes += 1
            self.wake()

    def presence(self) -> tuple[Panel, ...]:
        if self._presence is None:
            here = frozenset(watcher.seat for watcher in self.watchers)
            self._presence = self.stage.screens.presence(here.union(*(seats for seats, _ in self._elsewhere.values())))
        return self._presence

    def beat(self) -> None:
        now = time.monotonic()
        for worker in [worker for worker, (_, until) in self._elsewhere.items() if until < now]:
            del self._elsewhere[worker]
            self.presence_changed()
        self.say_who_is_here()
        self.wake(beat=True)

    def wake(self, beat: bool = False) -> None:
        for watcher in self.watchers:
            watcher.wake(beat)

    async def _save(self, draft: Draft) -> bool:
        """Its screens are drawn during the commit, and no socket can reach them until that has succeeded."""
        record, screens = draft.record, self.stage.screens
        stage = RenderCache(draft.step.after, self.stage, [record])
        saving = Saving(draft, lambda: stage.prepare(screens, {watcher.seat for watcher in self.watchers}))
        if saved := await self._writer.add(saving):
            self._show(stage)
            self._tell_seats_elsewhere(Saved(record.seq, record.seat, draft.entry["events"]))
        return saved

    def _tell_seats_elsewhere(self, saved: Saved) -> None:
        for worker, (seats, _) in self._elsewhere.items():
            if seats:
                self._tell(self.campaign, saved, worker)

    async def _follow(self, latest: Version) -> None:
        seq = self.stage.head.seq
        if seq < latest.seq:
            after = max(seq, latest.seq - RECENT)
            records = await database.run(load.records, latest.campaign, latest.game, after, latest.seq)
            self._show(RenderCache(latest, self.stage, records))

    def _show(self, stage: RenderCache) -> None:
        previous, self.stage = self.stage, stage
        if stage.actors is previous.actors:
            self.wake()
        else:
            self.presence_changed()
