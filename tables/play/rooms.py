"""This worker's rooms, and the heartbeat that repairs whatever news they missed."""

import asyncio
import contextvars
import itertools
import logging
from collections.abc import Coroutine, Iterable
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error, transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from rules.game import AnyGame
from tables.campaigns.models import Campaign
from tables.play import database, log, relay
from tables.play.database import Writer
from tables.play.models import Entry
from tables.play.relay import Changed, Here, News, Relay, Saved
from tables.play.room import Room, Watcher

logger = logging.getLogger(__name__)

# Seconds in which every room is compared with the database. A lost last message leaves no gap to notice.
SWEEP = 3.0
# Every fifth sweep, each socket is sent a frame: proxies close a connection that is silent for a minute.
SWEEPS_A_BEAT = 5
# Rooms swept at a time, so that no move waits long behind the sweep.
SLICE = 20


class Rooms:
    def __init__(self) -> None:
        self.open: dict[int, Room] = {}
        self._writer = Writer()
        self._relay = None if settings.EMBEDDED else Relay(self.hear)
        self._tasks: set[asyncio.Task[None]] = set()
        self.start(self._sweep())

    async def enter(self, campaign: int, game: AnyGame, invite: str | None, watcher: Watcher) -> Room:
        """Join the group, then read, so that nothing falls between the two."""
        new = campaign not in self.open
        if new:
            self.open[campaign] = Room(log.empty(campaign, game), self._writer, self._tell)
        room = self.open[campaign]
        room.invite = invite
        room.watchers.add(watcher)
        if self._relay:
            await self._relay.join(campaign)
        await room.catch_up()
        room.say_who_is_here(new)
        room.presence_changed()
        return room

    def leave(self, campaign: int, watcher: Watcher) -> None:
        if room := self.open.get(campaign):
            room.watchers.discard(watcher)
            room.say_who_is_here()
            room.presence_changed()

    def hear(self, campaign: int, news: News) -> None:
        if room := self.open.get(campaign):
            match news:
                case Saved():
                    self.start(room.hear_saved(news))
                case Here():
                    room.hear_here(news)
                case Changed():
                    self.start(self._recheck(room))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run in the background, apart from the request or socket that asked."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A table's background work failed.", exc_info=error)

    def _tell(self, campaign: int, news: News) -> None:
        if self._relay:
            self._relay.tell(campaign, news)

    async def _recheck(self, room: Room) -> None:
        for watcher in list(room.watchers):
            await watcher.readmit()
        await self._compare([room])

    async def _sweep(self) -> None:
        for turn in itertools.count(1):
            rooms = list(self.open.values())
            slices = [rooms[start : start + SLICE] for start in range(0, len(rooms), SLICE)] or [[]]
            for some in slices:
                await asyncio.sleep(SWEEP / len(slices))
                try:
                    await self._tend(some, beat=turn % SWEEPS_A_BEAT == 0)
                except Error as error:
                    logger.warning("The database is not answering: %s", type(error).__name__)
                except Exception:
                    logger.exception("A sweep of the tables failed.")

    async def _tend(self, rooms: list[Room], beat: bool) -> None:
        for room in rooms:
            if not room.watchers:
                del self.open[room.campaign]
                if self._relay:
                    await self._relay.leave(room.campaign)
            elif beat:
                room.beat()
        if rooms := [room for room in rooms if room.watchers]:
            await self._compare(rooms)
            if beat:
                await self._end_signed_out([watcher for room in rooms for watcher in room.watchers])
                if self._relay:
                    self.start(self._rejoin(self._relay, rooms))

    async def _rejoin(self, relay: Relay, rooms: list[Room]) -> None:
        for room in rooms:
            if room.watchers:
                await relay.join(room.campaign)

    async def _compare(self, rooms: list[Room]) -> None:
        stored = await database.run(_stored, [room.campaign for room in rooms])
        for room in rooms:
            if room.campaign not in stored:
                for watcher in list(room.watchers):
                    self.start(watcher.readmit())
                continue
            seq, invite = stored[room.campaign]
            if seq > room.stage.head.seq:
                self.start(room.catch_up())
            if invite != room.invite:
                room.invite = invite
                room.wake()

    async def _end_signed_out(self, watchers: list[Watcher]) -> None:
        live = await database.run(_live_sessions, [watcher.session for watcher in watchers])
        for watcher in watchers:
            if watcher.session not in live:
                self.start(watcher.readmit())


_rooms: Rooms | None = None


def rooms() -> Rooms:
    global _rooms
    if _rooms is None:
        _rooms = Rooms()
    return _rooms


async def shut_down() -> None:
    global _rooms
    if _rooms:
        await _rooms.stop()
    _rooms = None


def announce(campaigns: Iterable[int]) -> None:
    """From a page or the command line: once this transaction commits, every worker looks at these campaigns again."""
    campaigns = list(campaigns)

    async def tell_everyone() -> None:
        for campaign in campaigns:
            if _rooms:
                _rooms.hear(campaign, Changed())
            if not settings.EMBEDDED:
                await relay.publish(campaign, Changed())

    transaction.on_commit(async_to_sync(tell_everyone))


def _stored(campaigns: list[int]) -> dict[int, tuple[int, str | None]]:
    head = Entry.objects.filter(campaign=OuterRef("pk")).order_by("-seq").values("seq")[:1]
    rows = Campaign.objects.filter(pk__in=campaigns).annotate(head=Subquery(head))
    return {campaign: (seq, invite) for campaign, seq, invite in rows.values_list("pk", "head", "invite")}


def _live_sessions(keys: list[str]) -> set[str]:
    return set(Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now()).values_list("pk", flat=True))
