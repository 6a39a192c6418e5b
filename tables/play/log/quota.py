"""Counts a log against its quota, without a query for each move.

Small entries are paid for in advance, a block at a time. A larger one pays for its excess as it is saved.
"""

from collections.abc import Sequence
from functools import lru_cache

from django.db.models import Sum, Value
from django.db.models.functions import Greatest, Length

from tables.campaigns import space
from tables.campaigns.models import Campaign
from tables.play.log.sql import Row, execute_for_each
from tables.play.models import Entry

BLOCK = 100  # entries
SMALL, LARGE = 1_000, 5_000  # bytes
_MEASURED = ("events", "words", "changes")
_CHARGE = f"UPDATE {Campaign._meta.db_table} SET log_size = log_size + %s WHERE id = %s"


def require_room(entry: Row) -> None:
    """Raises `space.Full`. The room is looked up once a block, and again for a large entry or when it is short."""
    room = _room_for_block(entry["campaign_id"], (entry["seq"] - 1) // BLOCK)
    if (excess := _excess(entry)) > min(LARGE - SMALL, room / BLOCK):
        space.require_room(entry["campaign_id"], excess)


def charge(entries: Sequence[Row]) -> None:
    sizes = [(_excess(entry) + BLOCK * SMALL * (entry["seq"] % BLOCK == 1), entry["campaign_id"]) for entry in entries]
    execute_for_each(_CHARGE, [(size, campaign) for size, campaign in sizes if size])


def spend_on_overwriting(entries: Sequence[Row], while_full: bool) -> None:
    """Before they are stored. What they lose in size is given back. Raises `space.Full`."""
    campaign = entries[0]["campaign_id"]
    stored = Entry.objects.filter(campaign=campaign, seq__in=[entry["seq"] for entry in entries])
    growth = sum(map(_excess, entries)) - sum(map(_excess, stored.values(*_MEASURED)))
    if growth > 0 and not while_full:
        space.require_room(campaign, growth)
    space.charge(campaign, growth)


def charge_whole_log(campaign: int) -> None:
    """For a log that was imported, or stored by a release that kept no count. SQL measures characters, not bytes."""
    first, *others = map(Length, _MEASURED)
    size = Entry.objects.filter(campaign=campaign).aggregate(size=Sum(Greatest(sum(others, first), Value(SMALL))))
    Campaign.objects.filter(pk=campaign).update(log_size=Greatest("log_size", Value(size["size"] or 0)))


@lru_cache(maxsize=10_000)
def _room_for_block(campaign: int, block: int) -> float:
    """A refusal is not cached, so a full campaign plays on as soon as there is room."""
    return space.require_room(campaign, 0)


def _excess(entry: Row) -> int:
    return max(sum([len(entry[column].encode()) for column in _MEASURED]) - SMALL, 0)
