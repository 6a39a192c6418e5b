"""The sending half of a socket. Whenever it is woken, it sends one frame with all that its page lacks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from django.db import Error

from rules.core.table import Actor
from rules.engine.codec import write
from tables.campaigns.models import Seat
from tables.limits import pace
from tables.play.live.cursor import Cursor
from tables.play.live.frames import Answer, Close, Coming, Push
from tables.play.render.cache import RECENT, RenderCache

logger = logging.getLogger(__name__)

# Characters. A shorter frame arrives within the page's patience on any line that it can be played over.
LONG_FRAME = 8_000


class Sender:
    def __init__(
        self, cursor: Cursor, row: Seat, send: Callable[[str], Awaitable[None]], announces: bool = False
    ) -> None:
        self.cursor = cursor
        self.row = row  # the seat as it was admitted
        self.limit_key = row.campaign_id, row.number  # whose limits it shares
        self.unsaved = False
        self._send = send
        self._announces = announces  # its long frames
        # A browser that never reads is cut off, so these cannot pile up for long.
        self._answers: list[Answer] = []
        self._heartbeat = self._stopped = False
        self._woken = asyncio.get_running_loop().create_future()

    def wake(self, heartbeat: bool = False) -> None:
        """For a heartbeat, a frame is sent even if the page lacks nothing."""
        self._heartbeat |= heartbeat
        if not self._woken.done():
            self._woken.set_result(None)

    def answer(self, answer: Answer) -> None:
        self._answers.append(answer)
        self.wake()

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    async def run(self) -> Close | None:
        """Returns the code to close with, or none if the socket is closed already."""
        try:
            return await self._send_differences()
        except OSError:  # the browser has gone
            return None
        except Error:
            return Close.NO_DATABASE
        except Exception:
            if self._stopped:  # while a frame waited to be sent
                return None
            logger.exception("A seat's screen could not be sent.")
            return Close.BROKEN

    async def _send_differences(self) -> Close | None:
        """While a slow reader blocks the send, nothing queues: the next frame covers all that it missed."""
        new_future, row = asyncio.get_running_loop().create_future, self.row
        while True:
            await self._woken
            if self.cursor.drawer and (debt := pace.FRAMES.spend(self.limit_key, 0)):
                await asyncio.sleep(debt)
            if self._stopped:
                return None
            self._woken = new_future()
            cache = self.cursor.room.cache
            actor = cache.actors.get(row.number)
            if actor is None or cache.head.table.seats[row.number].reissues != row.reissues:
                return Close.NO_SEAT
            if actor.role != row.role:
                return Close.RELOAD
            await self._push(cache, actor)

    async def _push(self, cache: RenderCache, actor: Actor) -> None:
        cursor, had = self.cursor, self.cursor.seq
        answer = self._answers.pop(0) if self._answers else None
        heartbeat, self._heartbeat = self._heartbeat, False
        if self._answers:
            self.wake()
        if cursor.drawer or had + RECENT < cache.head.seq:  # The limit on moves covers the rest.
            with pace.drawing_for(self.limit_key):
                content = await cursor.advance(cache, actor)
        else:
            content = await cursor.advance(cache, actor)
        if (content or answer or heartbeat or had < cursor.seq) and not self._stopped:
            if self._announces and len(content) > LONG_FRAME:
                await self._send(f"{write(Coming(len(content.encode())))}\n")
            await self._send(f"{write(Push(cursor.seq, cache.head.at, answer, self.unsaved))}\n{content}")
