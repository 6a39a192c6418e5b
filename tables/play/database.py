"""The database, as the event loop reaches it: on a few threads that each keep a connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection
from msgspec import Struct

from tables.play import moves
from tables.play.moves import Draft

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 4

_threads = ThreadPoolExecutor(THREADS, "database")


async def run(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work` is tried twice if its connection has dropped, so it must be safe to repeat."""

    def attempt() -> T:
        try:
            return work(*args, **kwargs)
        except (InterfaceError, OperationalError):
            # SQLite's never drops, and on a full disk a new one could not even read.
            if connection.vendor != "sqlite":
                connection.close()
            raise

    def attempts() -> T:
        connection.ensure_connection()  # A wait for one that comes to nothing is not worth repeating.
        try:
            return attempt()
        except (InterfaceError, OperationalError):
            # When one connection has dropped, so have those waiting in the pool.
            if pool := getattr(connection, "pool", None):
                pool.check()
            return attempt()

    return await asyncio.get_running_loop().run_in_executor(_threads, attempts)


class Waiting(Struct):
    draft: Draft
    meanwhile: Callable[[], None]
    saved: asyncio.Future[bool]


class Writer:
    """Saves the drafts that arrive during one commit together in the next, so that many tables share an fsync."""

    def __init__(self) -> None:
        self._waiting: list[Waiting] = []
        self._lanes: set[asyncio.Task[None]] = set()
        # SQLite has one writer. On Postgres, one slow commit should not hold up every table.
        self._free_lanes = 1 if connection.vendor == "sqlite" else 2

    def save(self, draft: Draft, meanwhile: Callable[[], None]) -> asyncio.Future[bool]:
        """Whether the draft is known to be durable. If not, it may or may not be in the log.

        `meanwhile` is called while the commit waits for the disk. Any earlier, and it would hold the commit up.
        """
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append(Waiting(draft, meanwhile, saved))
        if self._free_lanes:
            self._free_lanes -= 1
            lane = asyncio.create_task(self._drain())
            self._lanes.add(lane)
            lane.add_done_callback(self._lanes.discard)
        return saved

    async def _drain(self) -> None:
        soon = asyncio.get_running_loop().call_soon_threadsafe
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                await run(moves.save, [waiting.draft for waiting in batch], partial(soon, _use_the_wait, batch))
                durable = True
            except Exception:
                # Each move is tried again by itself, which is where its own failure is reported.
                durable = False
            for waiting in batch:
                if not waiting.saved.cancelled():
                    waiting.saved.set_result(durable)
        self._free_lanes += 1


def _use_the_wait(batch: list[Waiting]) -> None:
    for waiting in batch:
        with suppress(Exception):  # It is only a head start: whoever needs its work will fail again, and say so.
            waiting.meanwhile()
