"""This worker's rooms, and the periodic checks that make up for any lost message."""

import asyncio
import contextvars
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, Protocol, cast

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import Error, transaction

from tables.campaigns.models import Campaign, Seat
from tables.limits import pace
from tables.play import reading
from tables.play.live import admission, database, relay
from tables.play.live.admission import Caller, Ticket
from tables.play.live.batches import Batches
from tables.play.live.frames import Close
from tables.play.live.relay import Changed, Message, Online, Relay, Saved, Spent
from tables.play.live.room import Room, Subscriber
from tables.play.live.writer import writer
from tables.play.log import load

logger = logging.getLogger(__name__)

# Seconds in which every room is compared with the database. A lost last message leaves no gap to notice.
SWEEP = 3.0
# Seconds in which each socket is sent a frame: proxies close a connection that is silent for a minute.
HEARTBEAT = 15.0

Admissions = Batches[Caller, tuple[Seat, Ticket] | None]


class Socket(Subscriber, Protocol):
    ticket: Ticket

    async def readmit(self) -> None:
        """Close, unless the browser still holds its seat."""

    async def end(self, code: Close) -> None: ...


class Rooms:
    def __init__(self) -> None:
        self.open: dict[int, Room] = {}
        self.admissions = Admissions(lambda callers: database.run(admission.admit, callers), lanes=2)
        self._reports = Batches[reading.Report, None](lambda reports: database.run(reading.save, reports), lanes=1)
        self._writer = writer()
        self._relay = None if settings.EMBEDDED else Relay(self.receive)
        self._tasks: set[asyncio.Task[None]] = set()
        self._seated: dict[tuple[int, int], list[Socket]] = {}  # by campaign and seat, the oldest first
        self._unreported: Counter[tuple[int, int]] = Counter()
        # Each has its own round, so that heartbeats go on while the database or Redis hangs.
        # It takes as many rooms at a time as cost about a millisecond, so that no move waits longer behind it.
        self.start(self._every(SWEEP, 40, self._sweep))
        self.start(self._every(HEARTBEAT, 3, self._heartbeat))
        self.start(self._every(HEARTBEAT, 8, self._check_tickets))
        if self._relay:
            self.start(self._relay.send_for_ever())
            self.start(self._resubscribe(self._relay))

    async def enter(self, campaign: Campaign, seq: int, socket: Socket) -> Room:
        """A room that has reached `seq`, if the log has. It joins the group before it reads, and so misses nothing."""
        new = campaign.pk not in self.open
        if new:
            self.open[campaign.pk] = Room(load.empty(campaign.pk, campaign.rules), self._writer, self.publish)
        room = self.open[campaign.pk]
        room.set_invite(campaign.invite)
        room.subscribers.add(socket)
        seated = self._seated.setdefault((campaign.pk, socket.seat), [])
        seated.append(socket)
        # The newest wins, so that the dead sockets of a phone on a bad line never shut its owner out.
        if len(seated) > pace.SOCKETS_A_SEAT:
            self.start(seated.pop(0).end(Close.REPLACED))
        if self._relay:
            await self._relay.join(campaign.pk)
        await room.reach(max(seq, 1))
        room.publish_presence(new)
        room.presence_changed()
        return room

    def leave(self, campaign: int, socket: Socket) -> None:
        key = campaign, socket.seat
        self._seated[key] = [other for other in self._seated.get(key, ()) if other is not socket]
        if not self._seated[key]:
            del self._seated[key], self._unreported[key]
        if room := self.open.get(campaign):
            room.subscribers.discard(socket)
            room.publish_presence()
            room.presence_changed()

    def note(self, report: reading.Report) -> None:
        async def save() -> None:
            await self._reports.add(report)

        self.start(save())

    def allows_move(self, campaign: int, seat: int) -> bool:
        key = campaign, seat
        if not pace.MOVES.allows(key):
            return False
        self._unreported[key] += 1
        if self._unreported[key] == pace.MOVES_A_REPORT:
            self.publish(campaign, Spent(seat, self._unreported.pop(key)))
        return True

    def publish(self, campaign: int, message: Message, worker: str | None = None) -> None:
        if self._relay:
            self._relay.publish(campaign, message, worker)

    def receive(self, campaign: int, message: Message) -> None:
        if room := self.open.get(campaign):
            match message:
                case Saved():
                    self.start(room.receive_saved(message))
                case Online():
                    room.receive_presence(message)
                case Spent():
                    pace.MOVES.spend((campaign, message.seat), message.moves)
                case Changed():
                    self.start(self._recheck(room))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run in the background, apart from the request or socket that asked."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def stop(self) -> None:
        # Again and again, because a wait inside the Redis client can swallow a cancellation.
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=0.1)
        if self._relay:
            await self._relay.close()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)

    async def _every(self, seconds: float, size: int, work: Callable[[list[Room]], Awaitable[None]]) -> None:
        while True:
            campaigns = list(self.open)
            slices = [campaigns[start : start + size] for start in range(0, len(campaigns), size)] or [[]]
            for some in slices:
                await asyncio.sleep(seconds / len(slices))
                try:
                    if rooms := [self.open[campaign] for campaign in some if campaign in self.open]:
                        await work(rooms)
                except Exception as error:
                    _report(error)

    async def _resubscribe(self, relay: Relay) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            await relay.resubscribe(campaign for campaign in list(self.open) if campaign in self.open)

    async def _heartbeat(self, rooms: list[Room]) -> None:
        for room in rooms:
            room.heartbeat()

    async def _recheck(self, room: Room) -> None:
        await self._check_tickets([room])
        await self._compare([room])

    async def _check_tickets(self, rooms: list[Room]) -> None:
        held = [(socket, socket.ticket) for room in rooms for socket in _sockets(room)]
        lapsed = await database.run(admission.lapsed, [ticket for _, ticket in held])
        for socket, ticket in held:
            if ticket in lapsed:
                # Each by itself, because closing waits for a client that may never read.
                self.start(socket.readmit())

    async def _sweep(self, rooms: list[Room]) -> None:
        for room in rooms:
            if not room.subscribers:
                self._close(room)
        if rooms := [room for room in rooms if room.subscribers]:
            await self._compare(rooms)

    def _close(self, room: Room) -> None:
        async def leave(relay: Relay) -> None:
            if room.campaign not in self.open:
                await relay.leave(room.campaign)

        if self.open.get(room.campaign) is room:
            del self.open[room.campaign]
            if self._relay:
                self.start(leave(self._relay))

    async def _compare(self, rooms: list[Room]) -> None:
        known = [room.cache.head.seq for room in rooms]
        stored = await database.run(_stored, [room.campaign for room in rooms])
        for room, seq_known in zip(rooms, known, strict=True):
            seq, invite = stored.get(room.campaign, (0, None))
            if seq < seq_known:
                # It is deleted, or the database has gone back to a backup.
                self._close(room)
                for socket in _sockets(room):
                    self.start(socket.end(Close.RELOAD if seq else Close.NO_SEAT))
                continue
            if seq > room.cache.head.seq:
                self.start(room.reach(seq))
            room.set_invite(invite)


def _sockets(room: Room) -> list[Socket]:
    return cast(list[Socket], list(room.subscribers))


def _report(error: BaseException) -> None:
    if isinstance(error, Error | TimeoutError):
        logger.warning("The database is not answering: %s", type(error).__name__)
    else:
        logger.error("A table's background work failed.", exc_info=error)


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

    async def publish_all() -> None:
        for campaign in campaigns:
            if _rooms:
                _rooms.receive(campaign, Changed())
                _rooms.publish(campaign, Changed())
            elif not settings.EMBEDDED and not await relay.send(campaign, [(campaign, Changed())]):
                break

    transaction.on_commit(async_to_sync(publish_all))


def _stored(campaigns: list[int]) -> dict[int, tuple[int, str | None]]:
    rows = Campaign.objects.filter(pk__in=campaigns).annotate(head=load.of_latest_entry("seq", "pk"))
    return {campaign: (seq, invite) for campaign, seq, invite in rows.values_list("pk", "head", "invite")}
