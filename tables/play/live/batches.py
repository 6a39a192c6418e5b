"""Database work that many sockets ask for at once, done together."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# A longer batch would save nothing more, and keep its first item waiting.
LONGEST = 200


class Batches(Generic[Item, Result]):
    """An item goes at once if a lane is free. Otherwise it goes with all the others that arrive meanwhile."""

    def __init__(self, work: Callable[[list[Item]], Awaitable[Sequence[Result]]], lanes: int) -> None:
        self._work = work
        self._free_lanes = lanes
        self._lanes: set[asyncio.Task[None]] = set()
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []

    def add(self, item: Item) -> asyncio.Future[Result]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._free_lanes:
            self._free_lanes -= 1
            lane = asyncio.create_task(self._drain())
            self._lanes.add(lane)
            lane.add_done_callback(self._lanes.discard)
        return result

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:LONGEST], self._waiting[LONGEST:]
            try:
                outcomes = await self._work([item for item, _ in batch])
            except Exception as error:
                for _, result in batch:
                    if not result.cancelled():
                        result.set_exception(error)
            else:
                for (_, result), outcome in zip(batch, outcomes, strict=True):
                    if not result.cancelled():
                        result.set_result(outcome)
        self._free_lanes += 1
