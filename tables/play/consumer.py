"""One browser's socket at one table."""

import asyncio
import logging
from contextlib import nullcontext, suppress
from typing import Any, cast

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error, InterfaceError, InternalError, OperationalError
from django.http import QueryDict

from rules.codec import codec, write
from rules.refusal import Refusal
from rules.table.safety import Pause
from tables.campaigns.models import Seat
from tables.limits import pace
from tables.play import admission, database, frames
from tables.play.admission import Ticket
from tables.play.feed import Feed
from tables.play.frames import Answer, Close, Push, Request
from tables.play.moves import Move
from tables.play.room import RECENT
from tables.play.rooms import rooms
from tables.templating import release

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
    return f"{release()}-{role}"


class TableSocket(AsyncWebsocketConsumer):
    # News reaches a worker once, through its relay, rather than once for each of its sockets.
    channel_layer_alias = "none"

    seat = 0
    ticket: Ticket
    _row: Seat | None = None
    _feed: Feed | None = None  # while the socket is open for play
    _payer: tuple[int, int]  # its campaign and seat, whose limits it shares
    _woken = _beat = _unsaved = False
    _overdue: asyncio.TimerHandle

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop to Django's one sync thread, to close connections that this thread never has.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self._sending = asyncio.Lock()
        # Accepted even when it will be closed, because a browser cannot see why a handshake failed.
        await self.accept()
        try:
            await self._sit(QueryDict(self.scope["query_string"]))
        except (Error, TimeoutError):
            await self.end(Close.NO_DATABASE)
        except BaseException:
            self._leave()
            raise

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        frame = text_data or bytes_data or ""
        if self._feed:
            await self._pay(1 + len(frame) / pace.FRAME_UNIT)
        if not (feed := self._feed):
            return
        request = frames.read(frame)
        if request is None:
            await self._push(Answer("", UNREADABLE))
        elif request.move is not None:
            await self._push(Answer(request.id, str(await self._answer(feed, request) or "")))
        else:
            self._beat = True
            await self._push(drawer=request.open)

    async def websocket_disconnect(self, message: Any) -> None:
        self._leave()
        raise StopConsumer

    def wake(self, beat: bool = False) -> None:
        self._beat |= beat
        if self._feed and not self._woken:
            self._woken = True
            rooms().start(self._push_news())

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
        session = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        async with asyncio.timeout(SECONDS_TO_ADMIT):
            return await database.run(admission.admit, session, self.scope["url_route"]["kwargs"]["slug"])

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
        await self._pay(pace.FRAMES_TO_CONNECT)
        actor = room.stage.actors.get(self.seat)
        if actor is None or self._row is None:
            return await self.end(Close.NO_SEAT)
        # A page that is ahead of the log was drawn before a backup was restored.
        if int(seq) > room.stage.head.seq:
            return await self.end(Close.RELOAD)
        self._feed = Feed(room, actor, cast(Any, self.scope)["public_origin"], int(seq), query.get("drawer", ""))
        return await self._push()

    async def _pay(self, frames: float) -> None:
        """A seat that asks for too much is not read for a while, which costs other tables nothing."""
        if debt := pace.FRAMES.spend(self._payer, frames):
            await asyncio.sleep(debt)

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

    async def _push_news(self) -> None:
        if self._feed and self._feed.drawer:
            await self._pay(0)
        await self._push(woken=True)

    async def _push(self, answer: Answer | None = None, drawer: str | None = None, woken: bool = False) -> None:
        """A reader who is slow waits here, and is then sent one frame for all that it missed."""
        async with self._sending:
            if woken:
                self._woken = False
            if not (feed := self._feed) or not (row := self._row):
                return
            stage = feed.room.stage
            actor = stage.actors.get(self.seat)
            if actor is None or stage.head.table.seats[self.seat].reissues != row.reissues:
                await self.end(Close.NO_SEAT)
                return
            if actor.role != row.role:
                await self.end(Close.RELOAD)
                return
            if drawer is not None:
                feed.open(drawer)
            if not (answer or self._beat or drawer is not None or feed.is_behind(stage)):
                return
            self._beat = False
            try:
                costly = feed.drawer or feed.seq + RECENT < stage.head.seq  # The limit on moves covers the rest.
                with pace.drawing_for(self._payer) if costly else nullcontext():
                    content = await feed.advance(stage, actor)
                if self._feed:
                    await self.send(write(Push(feed.seq, content or None, answer, self._unsaved)))
            except OSError:  # the browser has gone
                self._leave()
            except Error:
                await self.end(Close.NO_DATABASE)
            except Exception:
                if self._feed:  # Otherwise it was closed while this frame waited to be sent.
                    logger.exception("A seat's screen could not be sent.")
                    await self.end(Close.BROKEN)

    def _leave(self) -> None:
        if self._row:
            rooms().leave(self._row.campaign_id, self)
        self._row = self._feed = None
