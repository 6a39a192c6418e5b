"""Messages between workers, through the channel layer. Any may be lost, so rooms also poll the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextvars import Context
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
BACKLOG = 1_000  # for each group


class Saved(Struct, frozen=True, tag=True):
    """The log has reached `seq`. With the entry itself, a worker that is one behind need not read it."""

    seq: int
    seat: int | None = None
    events: str = ""
    at: int = 0


class Changed(Struct, frozen=True, tag=True):
    """A page changed something: look at the log, the invitation and who may sit."""


class Online(Struct, frozen=True, tag=True):
    """The seats that have a socket on one worker."""

    worker: str
    seats: frozenset[int]
    new: bool  # it has yet to hear from the others


class Spent(Struct, frozen=True, tag=True):
    """A seat has made this many more moves, which count against its limit on every worker."""

    seat: int
    moves: int


Message = Saved | Changed | Online | Spent

Addressed = tuple[int, Message]  # with its campaign

_decoder = msgspec.json.Decoder(list[Addressed])


async def send(group: int | str, messages: list[Addressed]) -> bool:
    """To the workers in a campaign's group, or to the one worker in the group of its own name."""
    envelope = {"type": "relay", "worker": WORKER, "messages": msgspec.json.encode(messages)}
    return await _attempt(lambda layer: layer.group_send(_group(group), envelope))


class Relay:
    """One worker's channel: in its own group, and in that of each campaign that it has a room for."""

    def __init__(self, receive: Callable[[int, Message], None]) -> None:
        self._receive = receive
        self._channel: str | None = None
        self._opening = asyncio.Lock()
        self._listening: asyncio.Task[None] | None = None
        self._echoed = True
        self._outbox: dict[int | str, list[Addressed]] = {}  # by group
        self._has_messages = asyncio.Event()

    def publish(self, campaign: int, message: Message, worker: str | None = None) -> None:
        if len(messages := self._outbox.setdefault(worker or campaign, [])) < BACKLOG:
            messages.append((campaign, message))
        self._has_messages.set()

    async def send_for_ever(self) -> None:
        """All that has gathered for a worker goes in one message. A busy worker therefore sends few."""
        while await self._has_messages.wait():
            self._has_messages.clear()
            outbox, self._outbox = self._outbox, {}
            for group, messages in outbox.items():
                if not await send(group, messages):
                    break  # By the time that Redis is back, the database will have brought every room up to date.

    async def join(self, campaign: int) -> bool:
        async def join(layer: Any) -> None:
            async with self._opening:
                if self._channel is None:
                    channel = await layer.new_channel()
                    await layer.group_add(_group(WORKER), channel)
                    self._channel = channel
                    self._listening = asyncio.create_task(self._listen(layer), context=Context())
            await layer.group_add(_group(campaign), self._channel)

        return await _attempt(join)

    async def leave(self, campaign: int) -> None:
        await _attempt(lambda layer: layer.group_discard(_group(campaign), self._channel))

    async def resubscribe(self, campaigns: Iterable[int]) -> None:
        """A subscription that has died is as silent as an idle one, so the worker sends itself an echo to find out."""
        if not self._echoed:
            await _attempt(self._reset)
        for campaign in campaigns:
            if not await self.join(campaign):
                break
        self._echoed = self._channel is None
        if self._channel:
            await _attempt(lambda layer: layer.send(self._channel, {"worker": WORKER}))

    async def close(self) -> None:
        await _attempt(self._reset)

    async def _reset(self, layer: Any) -> None:
        async with self._opening:
            self._channel = None
            if self._listening:
                self._listening.cancel()
            await layer.flush()

    async def _listen(self, layer: Any) -> None:
        while True:
            envelope = await layer.receive(self._channel)
            self._echoed = True
            if envelope["worker"] != WORKER:
                for campaign, message in _decoder.decode(envelope["messages"]):
                    self._receive(campaign, message)


_redis_is_up = True


async def _attempt(call: Callable[[Any], Awaitable[None]]) -> bool:
    global _redis_is_up
    try:
        async with asyncio.timeout(PATIENCE):
            await call(get_channel_layer())
    except Exception as error:
        if _redis_is_up:
            logger.warning("Redis is not answering, so other workers' seats will lag: %s", type(error).__name__)
        _redis_is_up = False
    else:
        _redis_is_up = True
    return _redis_is_up


def _group(name: int | str) -> str:
    return f"{_deployment()}.{name}"


@cache
def _deployment() -> str:
    """Servers that share a Redis number their campaigns alike, and must not hear each other. Nor must two releases."""
    return salted_hmac("relay", f"{settings.DATABASES['default']['NAME']} {settings.RELEASE}").hexdigest()[:16]
