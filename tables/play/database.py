"""The database, as the event loop reaches it: on a few threads that each keep a connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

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
