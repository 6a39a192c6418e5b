"""Drafts that arrive during one commit are saved together in the next, so that many tables share an fsync."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import connection
from msgspec import Struct

from tables.play.live.batches import Batches
from tables.play.live.database import Threads
from tables.play.log import commit
from tables.play.log.commit import Draft


class Saving(Struct, frozen=True):
    draft: Draft
    meanwhile: Callable[[], None]  # called while the commit waits for the disk: any earlier would hold it up


# Whether each draft is known to be durable. If not, it may or may not be in the log.
Writer = Batches[Saving, bool]


def writer() -> Writer:
    # SQLite has one writer. On Postgres, one slow commit should not hold up every table.
    lanes = 1 if connection.vendor == "sqlite" else 2
    # Threads of its own wait behind no reader, and SQLite keeps a connection's cache while no other has written.
    return Batches(partial(_save, Threads(lanes)), lanes)


async def _save(threads: Threads, batch: list[Saving]) -> list[bool]:
    committing = partial(asyncio.get_running_loop().call_soon_threadsafe, _use_the_wait, batch)
    try:
        await threads.run(commit.save, [saving.draft for saving in batch], committing)
    except Exception:
        # Each move is tried again by itself, which is where its own failure is reported.
        return [False] * len(batch)
    return [True] * len(batch)


def _use_the_wait(batch: list[Saving]) -> None:
    for saving in batch:
        with suppress(Exception):  # It is only a head start: whoever needs its work will fail again, and say so.
            saving.meanwhile()
