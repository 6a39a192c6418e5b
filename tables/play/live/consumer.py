"""One browser's socket at one table: it is admitted, and its requests are read and answered."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, cast

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error
from django.http import QueryDict

from rules.core.refusal import Refusal
from rules.engine.codec import codec
from rules.shared.safety import Pause
from tables.accounts.sessions import moved_session
from tables.campaigns.models import Seat
from tables.limits import pace
from tables.play.live import database, frames
from tables.play.live.admission import Caller, Ticket
from tables.play.live.cursor import Cursor
from tables.play.live.frames import Answer, Close
from tables.play.live.rooms import rooms
from tables.play.live.sender import Sender
from tables.play.log.commit import Submission
from tables.play.reading import Report

logger = logging.getLogger(__name__)

UNREADABLE = "That could not be read as a move, so nothing was done."
TOO_FAST = "That is too many moves at once, so this one was not made. Wait a moment."
BROKEN = "Something went wrong with that move, so nothing was done."

SECONDS_BETWEEN_TRIES = 1
# Both are shorter than the page's own patience, so that it learns the cause of a wait.
SECONDS_UNTIL_UNSAVED = 4
SECONDS_TO_ADMIT = 10


def page_version(seat: Seat) -> str:
    """The release, seat and role that a page was rendered for. When one changes, its socket tells it to reload."""
    return f"{settings.RELEASE}-{seat.number}-{seat.role}"


class TableSocket(AsyncWebsocketConsumer):
    # No such layer: other workers' messages arrive once for each worker, through the relay, not once for each socket.
    channel_layer_alias = "none"
    seat = 0
    ticket: Ticket
    _campaign = 0  # while it is in that campaign's room
    _sender: Sender | None = None  # while it is open for play
    _overdue: asyncio.TimerHandle

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._leave()  # `disconnect` is not called when a handler fails or the server cancels it

    async def dispatch(self, message: Any) -> None:
        # Channels' version first waits for Django's one sync thread, to close connections that are never opened here.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        # Accepted even when it will be closed, because a browser cannot see why a handshake failed.
        await self.accept()
        try:
            await self._sit(QueryDict(self.scope["query_string"]))
        except (Error, TimeoutError):
            await self.end(Close.NO_DATABASE)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        frame = text_data or bytes_data or ""
        # A seat that asks for too much is not read for a while, which costs other tables nothing.
        if self._sender and (debt := pace.FRAMES.spend(self._sender.limit_key, 1 + len(frame) / pace.FRAME_UNIT)):
            await asyncio.sleep(debt)
        if not (sender := self._sender):
            return
        request = frames.read(frame)
        if request is None:
            sender.answer(Answer("", UNREADABLE))
        elif request.move is not None:
            sender.answer(Answer(request.id, str(await self._attempt(sender, request.id, request.move) or "")))
        elif request.seen is not None or request.advised:
            rooms().note(Report(sender.row.pk, min(request.seen or 0, sender.cursor.seq), request.advised))
        else:
            if request.open is not None:
                sender.cursor.open(request.open)
            if request.unfolded is not None:
                sender.cursor.unfolded = request.unfolded
            sender.wake(heartbeat=True)

    def wake(self, heartbeat: bool = False) -> None:
        if self._sender:
            self._sender.wake(heartbeat)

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
        if query.get("v") != page_version(row) or not (seq.isascii() and seq.isdigit() and len(seq) < 12):
            return await self.end(Close.RELOAD)
        self._campaign, self.seat = row.campaign_id, row.number
        room = await rooms().enter(row.campaign, int(seq), self)
        await asyncio.sleep(pace.FRAMES.spend((row.campaign_id, row.number), pace.FRAMES_TO_CONNECT))
        if self.seat not in room.cache.actors or not self._campaign:
            return await self.end(Close.NO_SEAT)
        if not await room.holds(int(seq), query.get("stamp")):
            return await self.end(Close.RELOAD)
        unfolded = tuple(query.get("unfolded", "").split()[: frames.MOST_UNFOLDED])
        cursor = Cursor(room, cast(Any, self.scope)["public_origin"], int(seq), query.get("drawer", ""), unfolded)
        self._sender = Sender(cursor, row, self.send, announces="announce" in query)
        self._sender.wake(heartbeat=True)
        return rooms().start(self._send_until_closed(self._sender))

    async def _send_until_closed(self, sender: Sender) -> None:
        if code := await sender.run():
            await self.end(code)
        self._leave()

    async def _attempt(self, sender: Sender, id: str, sent: dict[str, Any]) -> Refusal | None:
        if not id:
            return Refusal(UNREADABLE)
        self._warn_while_unsaved(sender)
        try:
            command = codec(sender.cursor.room.cache.head.game).read_command(sent)
            if isinstance(command, Refusal):
                return command
            if not isinstance(command, Pause) and not rooms().allows_move(*sender.limit_key):
                return Refusal(TOO_FAST)
            return await self._play(sender, Submission(command, self.seat, id, sender.row.reissues))
        except Exception:
            logger.exception("A move failed.")
            return Refusal(BROKEN)
        finally:
            self._overdue.cancel()
            sender.unsaved = False

    async def _play(self, sender: Sender, move: Submission) -> Refusal | None:
        """A commit that failed may yet be in the log, so "no" is never the answer: the same id is tried again."""
        warned = False
        while self._sender:
            try:
                return await sender.cursor.room.play(move)
            except database.OUTAGES as error:
                if not warned:
                    logger.error("A move is waiting for the database: %s", error)
                warned = sender.unsaved = True
                sender.wake(heartbeat=True)
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        return Refusal()  # Its socket is closed. The page sends it again on the next.

    def _warn_while_unsaved(self, sender: Sender, overdue: bool = False) -> None:
        """Tell the page every few seconds that its move is unsaved: a database that hangs raises no error."""
        if overdue:
            sender.unsaved = True
            sender.wake(heartbeat=True)
        self._overdue = asyncio.get_running_loop().call_later(
            SECONDS_UNTIL_UNSAVED, self._warn_while_unsaved, sender, True
        )

    def _leave(self) -> None:
        if self._campaign:
            rooms().leave(self._campaign, self)
        if self._sender:
            self._sender.stop()
        self._campaign, self._sender = 0, None
