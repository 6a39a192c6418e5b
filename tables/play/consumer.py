"""One browser's socket at one table."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, cast

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error, InterfaceError, InternalError, OperationalError
from django.http import QueryDict

from rules.codec import codec, write
from rules.refusal import Refusal
from rules.table.safety import Pause
from tables.accounts.cookies import moved_session
from tables.campaigns.models import Seat
from tables.limits import pace
from tables.play import database, frames
from tables.play.admission import Caller, Ticket
from tables.play.feed import Feed
from tables.play.frames import Answer, Close, Push, Request
from tables.play.moves import Move
from tables.play.rooms import rooms
from tables.play.stage import RECENT

logger = logging.getLogger(__name__)

UNREADABLE = "That could not be read as a move, so nothing was done."
TOO_FAST = "That is too many moves at once, so this one was not made. Wait a moment."
BROKEN = "Something went wrong with that move, so nothing was done."

# What passes: a lost connection, a full disk, or a standby that is not yet writable.
OUTAGES = (OperationalError, InterfaceError, InternalError)
SECONDS_BETWEEN_TRIES = 1
# Both are shorter than the page's own patience, so that it learns the cause of a wait.
SECONDS_UNTIL_UNSAVED = 4
SECONDS_TO_ADMIT = 10


def page_version(role: str) -> str:
    """What a page is drawn for. Its socket is refused once that changes, and it reloads."""
    return f"{settings.RELEASE}-{role}"


class TableSocket(AsyncWebsocketConsumer):
    """One task reads the browser's requests, and another sends it whatever it lacks."""

    seat = 0
    ticket: Ticket
    _row: Seat | None = None
    _feed: Feed | None = None  # while the socket is open for play
    _payer: tuple[int, int]  # its campaign and seat, whose limits it shares
    _beat = _unsaved = False
    _woken: asyncio.Future[None]
    _answers: list[Answer]  # yet to be sent. A browser that never reads is cut off, so they cannot pile up for long.
    _overdue: asyncio.TimerHandle

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop gives each message a task and a hop to Django's one sync thread, so as to listen to the
        # channel layer too. Here news reaches a worker once, through its relay, rather than once for each socket.
        self.scope, self.base_send = scope, send
        self._woken, self._answers = asyncio.get_running_loop().create_future(), []
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            self._leave()

    async def connect(self) -> None:
        # Accepted even when it will be closed, because a browser cannot see why a handshake failed.
        await self.accept()
        try:
            await self._sit(QueryDict(self.scope["query_string"]))
        except (Error, TimeoutError):
            await self.end(Close.NO_DATABASE)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        frame = text_data or bytes_data or ""
        if self._feed and (debt := self._owed(1 + len(frame) / pace.FRAME_UNIT)):
            await asyncio.sleep(debt)
        if not (feed := self._feed):
            return
        request = frames.read(frame)
        if request is None:
            self._answers.append(Answer("", UNREADABLE))
        elif request.move is not None:
            self._answers.append(Answer(request.id, str(await self._answer(feed, request) or "")))
        elif request.open is not None:
            feed.open(request.open)
        self.wake(beat=True)

    def wake(self, beat: bool = False) -> None:
        self._beat |= beat
        if not self._woken.done():
            self._woken.set_result(None)

    async def readmit(self) -> None:
        admitted = await self._admit()
        if admitted is None or admitted[0].number != self.seat:
            await self.end(Close.NO_SEAT)
        else:
            self.ticket = admitted[1]

    async def end(self, code: Close) -> None:
        self._leave()
        with suppress(OSError, RuntimeError):  # already closed, from one end or the other
            await self.close(int(code))

    async def _admit(self) -> tuple[Seat, Ticket] | None:
        cookies = self.scope["cookies"]
        async with asyncio.timeout(SECONDS_TO_ADMIT):
            session = cookies.get(settings.SESSION_COOKIE_NAME) or await database.run(moved_session, cookies)
            return await rooms().admissions.add(Caller(session, self.scope["url_route"]["kwargs"]["slug"]))

    async def _sit(self, query: QueryDict) -> None:
        admitted = await self._admit()
        if admitted is None:
            return await self.end(Close.NO_SEAT)
        row, self.ticket = admitted
        seq = query.get("seq", "")
        if query.get("v") != page_version(row.role) or not (seq.isascii() and seq.isdigit() and len(seq) < 12):
            return await self.end(Close.RELOAD)
        self._row, self.seat, self._payer = row, row.number, (row.campaign_id, row.number)
        room = await rooms().enter(row.campaign, int(seq), self)
        if debt := self._owed(pace.FRAMES_TO_CONNECT):
            await asyncio.sleep(debt)
        if self.seat not in room.stage.actors or self._row is None:
            return await self.end(Close.NO_SEAT)
        # A page that is ahead of the log was drawn before a backup was restored.
        if int(seq) > room.stage.head.seq:
            return await self.end(Close.RELOAD)
        self._feed = Feed(room, cast(Any, self.scope)["public_origin"], int(seq), query.get("drawer", ""))
        self.wake(beat=True)
        return rooms().start(self._keep_up())

    def _owed(self, frames: float) -> float:
        """The seconds for which a seat that asks for too much is left waiting, which costs other tables nothing."""
        return pace.FRAMES.spend(self._payer, frames)

    async def _answer(self, feed: Feed, request: Request) -> Refusal | None:
        if not request.id or request.move is None or not (row := self._row):
            return Refusal(UNREADABLE)
        self._expect_saving()
        try:
            command = codec(feed.room.stage.head.game).read_command(request.move)
            if isinstance(command, Refusal):
                return command
            if not isinstance(command, Pause) and not rooms().allows_move(*self._payer):
                return Refusal(TOO_FAST)
            return await self._play(feed, Move(command, self.seat, request.id, row.reissues))
        except Exception:
            logger.exception("A move failed.")
            return Refusal(BROKEN)
        finally:
            self._overdue.cancel()
            self._unsaved = False

    async def _play(self, feed: Feed, move: Move) -> Refusal | None:
        """A commit that failed may yet be in the log, so "no" is never the answer: the same id is tried again."""
        warned = False
        while self._feed:
            try:
                return await feed.room.play(move)
            except OUTAGES as error:
                if not warned:
                    logger.error("A move is waiting for the database: %s", error)
                warned = self._unsaved = True
                self.wake(beat=True)
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        return Refusal()  # Its socket is closed. The page sends it again on the next.

    def _expect_saving(self) -> None:
        """A database that hangs raises nothing."""

        def overdue() -> None:
            self._unsaved = True
            self.wake(beat=True)
            self._expect_saving()

        self._overdue = asyncio.get_running_loop().call_later(SECONDS_UNTIL_UNSAVED, overdue)

    async def _keep_up(self) -> None:
        """A reader who is slow waits here, and is then sent one frame for all that it missed."""
        new_future = asyncio.get_running_loop().create_future
        try:
            while True:
                await self._woken
                if self._feed and self._feed.drawer and (debt := self._owed(0)):
                    await asyncio.sleep(debt)
                if not (self._feed and self._row):
                    return
                self._woken = new_future()
                await self._push(self._feed, self._row)
        except OSError:  # the browser has gone
            self._leave()
        except Error:
            await self.end(Close.NO_DATABASE)
        except Exception:
            if self._feed:  # Otherwise it was closed while a frame waited to be sent.
                logger.exception("A seat's screen could not be sent.")
                await self.end(Close.BROKEN)

    async def _push(self, feed: Feed, row: Seat) -> None:
        stage, had = feed.room.stage, feed.seq
        actor = stage.actors.get(self.seat)
        if actor is None or stage.head.table.seats[self.seat].reissues != row.reissues:
            return await self.end(Close.NO_SEAT)
        if actor.role != row.role:
            return await self.end(Close.RELOAD)
        answer = self._answers.pop(0) if self._answers else None
        beat, self._beat = self._beat, False
        if self._answers:
            self.wake()
        if feed.drawer or had + RECENT < stage.head.seq:  # The limit on moves covers the rest.
            with pace.drawing_for(self._payer):
                content = await feed.advance(stage, actor)
        else:
            content = await feed.advance(stage, actor)
        if self._feed and (content or answer or beat or had < feed.seq):
            await self.send(f"{write(Push(feed.seq, answer, self._unsaved))}\n{content}")
        return None

    def _leave(self) -> None:
        if self._row:
            rooms().leave(self._row.campaign_id, self)
        self._row = self._feed = None
        self.wake()
