"""News between workers, through the channel layer. Any of it may be lost: the database repairs what is."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import cache
from secrets import token_hex
from typing import Any

import msgspec
from channels.layers import get_channel_layer
from django.conf import settings
from django.utils.crypto import salted_hmac
from msgspec import Struct

logger = logging.getLogger(__name__)

WORKER = token_hex(8)
# Redis answers in well under a millisecond; a wait this long means that it is away.
PATIENCE = 2.0
BACKLOG = 10_000


class Saved(Struct, frozen=True, tag=True):
    """The log has reached `seq`. With the entry itself, a worker that is one behind need not read it."""

    seq: int
    seat: int | None = None
    events: str = ""


class Changed(Struct, frozen=True, tag=True):
    """A page changed something: look at the log, the invitation and who may sit."""


class Here(Struct, frozen=True, tag=True):
    """The seats that have a socket on one worker."""

    worker: str
    seats: frozenset[int]
    new: bool  # it has yet to hear from the others


News = Saved | Changed | Here

_decoder: msgspec.json.Decoder[News] = msgspec.json.Decoder(News)


async def publish(campaign: int, news: News) -> None:
    message = {"type": "news", "worker": WORKER, "campaign": campaign, "news": msgspec.json.encode(news)}
    await _attempt(lambda layer: layer.group_send(_group(campaign), message))


class Relay:
    """One worker's channel, in the group of each campaign that it has a room for."""

    def __init__(self, hear: Callable[[int, News], None]) -> None:
        self._hear = hear
        self._channel: str | None = None
        self._opening = asyncio.Lock()
        self._listening: asyncio.Task[None] | None = None
        self._outbox: asyncio.Queue[tuple[int, News]] = asyncio.Queue(BACKLOG)
        self._sending = asyncio.create_task(self._send())

    def tell(self, campaign: int, news: News) -> None:
        if not self._outbox.full():
            self._outbox.put_nowait((campaign, news))

    async def join(self, campaign: int) -> None:
        """Cheap to repeat, which is how a join that failed is mended."""

        async def join(layer: Any) -> None:
            async with self._opening:
                if self._channel is None:
                    self._channel = await layer.new_channel()
                    self._listening = asyncio.create_task(self._listen(layer))
            await layer.group_add(_group(campaign), self._channel)

        await _attempt(join)

    async def leave(self, campaign: int) -> None:
        await _attempt(lambda layer: layer.group_discard(_group(campaign), self._channel))

    async def _send(self) -> None:
        while True:
            await publish(*await self._outbox.get())

    async def _listen(self, layer: Any) -> None:
        while True:
            message = await layer.receive(self._channel)
            if message["worker"] != WORKER:
                try:
                    self._hear(message["campaign"], _decoder.decode(message["news"]))
                except msgspec.DecodeError:
                    logger.warning("Ignored news from a worker of another release.")


async def _attempt(call: Callable[[Any], Awaitable[None]]) -> None:
    try:
        async with asyncio.timeout(PATIENCE):
            await call(get_channel_layer())
    except Exception as error:
        logger.warning("Redis is not answering, so other workers' seats will lag: %s", type(error).__name__)


def _group(campaign: int) -> str:
    return f"{_deployment()}.{campaign}"


@cache
def _deployment() -> str:
    """Servers that share a Redis number their campaigns alike, and must not hear each other."""
    return salted_hmac("relay", str(settings.DATABASES["default"]["NAME"])).hexdigest()[:16]
