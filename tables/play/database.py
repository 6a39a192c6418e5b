"""The database, as the event loop reaches it: on a few threads that each keep a connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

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


class Writer:
    """Saves the drafts that arrive during one commit together in the next, so that many tables share an fsync."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Draft, asyncio.Future[bool]]] = []
        self._lanes: set[asyncio.Task[None]] = set()
        # SQLite has one writer. On Postgres, one slow commit should not hold up every table.
        self._free_lanes = 1 if connection.vendor == "sqlite" else 2

    async def save(self, draft: Draft) -> bool:
        """Whether the draft is known to be durable. If not, it may or may not be in the log."""
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((draft, saved))
        if self._free_lanes:
            self._free_lanes -= 1
            lane = asyncio.create_task(self._drain())
            self._lanes.add(lane)
            lane.add_done_callback(self._lanes.discard)
        return bool(await saved)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                await run(moves.save, [draft for draft, _ in batch])
                durable = True
            except Exception:
                # Each move is tried again by itself, which is where its own failure is reported.
                durable = False
            for _, saved in batch:
                if not saved.cancelled():
                    saved.set_result(durable)
        self._free_lanes += 1
