"""One browser's socket at one table."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, cast

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error
from django.http import QueryDict

from rules.codec import codec, write
from rules.refusal import Refusal
from tables.accounts.guests import signed_in
from tables.campaigns.access import held_seat
from tables.campaigns.models import Seat
from tables.play import database, frames
from tables.play.feed import Feed
from tables.play.frames import Answer, Close, Push, Request
from tables.play.moves import Move
from tables.play.rooms import rooms
from tables.templating import release

logger = logging.getLogger(__name__)

UNREADABLE = "That could not be read as a move, so nothing was done."
UNSAVED = "That move was not saved, because the server cannot write to its database. Try again in a moment."
BROKEN = "Something went wrong with that move, so nothing was done."


def page_version(role: str) -> str:
    """What a page is drawn for. Its socket is refused once that changes, and it reloads."""
    return f"{release()}-{role}"


class TableSocket(AsyncWebsocketConsumer):
    # News reaches a worker once, through its relay, rather than once for each of its sockets.
    channel_layer_alias = "none"

    seat = 0
    session = ""
    _row: Seat | None = None
    _feed: Feed | None = None  # while the socket is open for play
    _woken = _beat = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop to Django's one sync thread, to close connections that this thread never has.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self._sending = asyncio.Lock()
        self.session = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        # Accepted even when it will be closed, because a browser cannot see why a handshake failed.
        await self.accept()
        try:
            await self._sit(QueryDict(self.scope["query_string"]))
        except Error:
            await self._end(Close.TRY_AGAIN)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not (feed := self._feed):
            return
        request = frames.read(text_data or bytes_data or "")
        if request is None:
            await self._push(Answer("", UNREADABLE))
        elif request.move is not None:
            refusal = await self._play(feed, request)
            await self._push(Answer(request.id, str(refusal or "")))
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
        row = await database.run(self._held_seat)
        if row is None or row.number != self.seat:
            await self._end(Close.NO_SEAT)

    def _held_seat(self) -> Seat | None:
        return held_seat(signed_in(self.session), self.scope["url_route"]["kwargs"]["slug"])

    async def _sit(self, query: QueryDict) -> None:
        row = await database.run(self._held_seat)
        if row is None:
            return await self._end(Close.NO_SEAT)
        if query.get("v") != page_version(row.role):
            return await self._end(Close.RELOAD)
        self._row, self.seat = row, row.number
        room = await rooms().enter(row.campaign_id, row.campaign.rules, row.campaign.invite, self)
        actor = room.stage.actors.get(self.seat)
        seq = query.get("seq", "")
        if actor is None or self._row is None:
            return await self._end(Close.NO_SEAT)
        # A page that is ahead of the log was drawn before a backup was restored.
        if not (seq.isascii() and seq.isdigit() and len(seq) < 12) or int(seq) > room.stage.head.seq:
            return await self._end(Close.RELOAD)
        self._feed = Feed(room, actor, cast(Any, self.scope)["public_origin"], int(seq), query.get("drawer", ""))
        return await self._push()

    async def _play(self, feed: Feed, request: Request) -> Refusal | None:
        if not request.id or request.move is None:
            return Refusal(UNREADABLE)
        command = codec(feed.room.stage.head.game).read_command(request.move)
        if isinstance(command, Refusal):
            return command
        try:
            return await feed.room.play(Move(command, self.seat, request.id))
        except Error as error:
            logger.error("A move was not saved: %s", type(error).__name__)
            return Refusal(UNSAVED)
        except Exception:
            logger.exception("The move %s failed.", type(command).__name__)
            return Refusal(BROKEN)

    async def _push_news(self) -> None:
        await self._push(woken=True)

    async def _push(self, answer: Answer | None = None, drawer: str | None = None, woken: bool = False) -> None:
        """A reader who is slow waits here, and is then sent one frame for all that it missed."""
        async with self._sending:
            if woken:
                self._woken = False
            if not (feed := self._feed) or not (row := self._row):
                return None
            stage = feed.room.stage
            actor = stage.actors.get(self.seat)
            if actor is None or stage.head.table.seats[self.seat].reissues != row.reissues:
                return await self._end(Close.NO_SEAT)
            if actor.role != row.role:
                return await self._end(Close.RELOAD)
            if drawer is not None:
                feed.open(drawer)
            if not (answer or self._beat or drawer is not None or feed.is_behind(stage)):
                return None
            self._beat = False
            try:
                content = await feed.advance(stage, actor)
                await self.send(write(Push(feed.seq, content or None, answer)))
            except OSError:  # the browser has gone
                self._leave()
            except Exception:
                logger.exception("A seat's screen could not be sent.")
                await self._end(Close.TRY_AGAIN)
            return None

    async def _end(self, code: Close) -> None:
        self._leave()
        with suppress(OSError, RuntimeError):  # already closed, from one end or the other
            await self.close(int(code))

    def _leave(self) -> None:
        if self._row:
            rooms().leave(self._row.campaign_id, self)
        self._row = self._feed = None
