"""The sending half of a socket. Whenever it is woken, it sends one frame with all that its page lacks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from django.db import Error

from rules.engine.codec import write
from rules.engine.table import Actor
from tables.campaigns.models import Seat
from tables.limits import pace
from tables.play.live.cursor import Cursor
from tables.play.live.frames import Answer, Close, Push
from tables.play.render.cache import RECENT, RenderCache

logger = logging.getLogger(__name__)


class Sender:
    def __init__(self, feed: Cursor, row: Seat, send: Callable[[str], Awaitable[None]]) -> None:
        self.feed = feed
        self.row = row  # the seat as it was admitted
        self.payer = row.campaign_id, row.number  # whose limits it shares
        self.unsaved = False
        self._send = send
        # A browser that never reads is cut off, so these cannot pile up for long.
        self._answers: list[Answer] = []
        self._beat = self._stopped = False
        self._woken = asyncio.get_running_loop().create_future()

    def wake(self, beat: bool = False) -> None:
        """For a beat, a frame is sent even if the page lacks nothing."""
        self._beat |= beat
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
            return await self._keep_up()
        except OSError:  # the browser has gone
            return None
        except Error:
            return Close.NO_DATABASE
        except Exception:
            if self._stopped:  # while a frame waited to be sent
                return None
            logger.exception("A seat's screen could not be sent.")
            return Close.BROKEN

    async def _keep_up(self) -> Close | None:
        """A reader who is slow waits in here, and nothing queues for it meanwhile."""
        new_future, row = asyncio.get_running_loop().create_future, self.row
        while True:
            await self._woken
            if self.feed.drawer and (debt := pace.FRAMES.spend(self.payer, 0)):
                await asyncio.sleep(debt)
            if self._stopped:
                return None
            self._woken = new_future()
            stage = self.feed.room.stage
            actor = stage.actors.get(row.number)
            if actor is None or stage.head.table.seats[row.number].reissues != row.reissues:
                return Close.NO_SEAT
            if actor.role != row.role:
                return Close.RELOAD
            await self._push(stage, actor)

    async def _push(self, stage: RenderCache, actor: Actor) -> None:
        feed, had = self.feed, self.feed.seq
        answer = self._answers.pop(0) if self._answers else None
        beat, self._beat = self._beat, False
        if self._answers:
            self.wake()
        if feed.drawer or had + RECENT < stage.head.seq:  # The limit on moves covers the rest.
            with pace.drawing_for(self.payer):
                content = await feed.advance(stage, actor)
        else:
            content = await feed.advance(stage, actor)
        if (content or answer or beat or had < feed.seq) and not self._stopped:
            await self._send(f"{write(Push(feed.seq, stage.head.at, answer, self.unsaved))}\n{content}")
