"""Group commit: drafts that arrive during one commit are saved together in the next, so tables share an fsync."""

import logging
from functools import partial

from django.db import IntegrityError, connection

from tables.campaigns.space import Full
from tables.play.live.batches import Batches
from tables.play.live.database import OUTAGES, Threads
from tables.play.log import commit
from tables.play.log.commit import Draft

logger = logging.getLogger(__name__)

# Its result is whether a draft is known to be durable. If not, the room submits that move again by itself.
Writer = Batches[Draft, bool]


def writer() -> Writer:
    # SQLite has one writer. On Postgres, one slow commit should not hold up every table.
    lanes = 1 if connection.vendor == "sqlite" else 2
    # Threads of its own wait behind no reader, and SQLite keeps a connection's cache while no other has written.
    return Batches(partial(_save, Threads(lanes)), lanes)


async def _save(threads: Threads, drafts: list[Draft]) -> list[bool]:
    try:
        await threads.run(commit.save, drafts)
    except (IntegrityError, Full, *OUTAGES) as error:  # a lost race, a repeated move, a quota, or an outage
        logger.info("A group commit gave way to single moves: %s", type(error).__name__)
    except Exception:
        logger.exception("A group commit failed, so its moves are saved one at a time.")
    else:
        return [True] * len(drafts)
    return [False] * len(drafts)
