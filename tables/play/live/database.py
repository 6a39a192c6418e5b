"""Runs database work for the event loop, on a few threads that each keep a connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, InternalError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

# Errors that pass: a lost connection, a full disk, or a standby that is not yet writable.
OUTAGES = (OperationalError, InterfaceError, InternalError)


class Threads:
    def __init__(self, count: int) -> None:
        self._executor = ThreadPoolExecutor(count, "database")

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        """`work` is tried twice if its connection has dropped, so it must be safe to repeat."""
        return asyncio.get_running_loop().run_in_executor(self._executor, _attempts, partial(work, *args, **kwargs))


run = Threads(4).run
# For work that may replay or search a whole log. Seats that join or catch up never queue behind it.
run_long = Threads(4).run


def _attempts(work: Callable[[], T]) -> T:
    connection.ensure_connection()  # A wait for one that comes to nothing is not worth repeating.
    try:
        return _attempt(work)
    except (InterfaceError, OperationalError):
        # When one connection has dropped, so have those waiting in the pool.
        if pool := getattr(connection, "pool", None):
            pool.check()
        return _attempt(work)


def _attempt(work: Callable[[], T]) -> T:
    try:
        return work()
    except (InterfaceError, OperationalError):
        # SQLite's never drops, and on a full disk a new one could not even read.
        if connection.vendor != "sqlite":
            connection.close()
        raise
