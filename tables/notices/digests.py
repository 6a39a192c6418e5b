"""What the home page says of each of a user's tables. It is worked out when asked for, so a move pays nothing."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from django.db import Error, IntegrityError

from rules.shared.together.waiting import waited_for
from tables.campaigns import access
from tables.campaigns.models import Seat
from tables.notices import attention
from tables.notices.models import Digest
from tables.play.log import load

logger = logging.getLogger(__name__)

# On one visit. The tables that were played longest ago wait for the next.
MOST_REFRESHED = 30


def of(seats: Sequence[tuple[Seat, int]]) -> dict[int, Digest]:
    """By seat id, given each seat with its log's latest seq, the most recently played first. None is out of date."""
    now = {seat.pk: (seq, seat.seen) for seat, seq in seats}
    stored = Digest.objects.in_bulk(now)
    digests = {pk: digest for pk, digest in stored.items() if (digest.seq, digest.seen) == now[pk]}
    stale = [(seat, seq) for seat, seq in seats if seat.pk not in digests and not seat.campaign.archived]
    fresh = [_or_blank(seat, seq) for seat, seq in stale[:MOST_REFRESHED]]
    fields = ["seq", "seen", "my_move", "unread", "addressed", "evening"]
    with suppress(IntegrityError):  # One of the campaigns has just been deleted.
        Digest.objects.bulk_create(fresh, update_conflicts=True, update_fields=fields, unique_fields=["seat"])
    return digests | {digest.pk: digest for digest in fresh}


def _or_blank(seat: Seat, seq: int) -> Digest:
    """One log that cannot be replayed must not keep a user from their other tables."""
    try:
        return _digest(seat)
    except Error:
        raise
    except Exception:
        logger.exception("The log of campaign %s cannot be read.", seat.campaign.slug)
        return Digest(seat=seat, seq=seq, seen=seat.seen)


def _digest(seat: Seat) -> Digest:
    head, reader = load.latest(seat.campaign_id, seat.campaign.rules), access.reader(seat)
    records = attention.unseen(head, seat, seat.seen)
    return Digest(
        seat=seat,
        seq=head.seq,
        seen=seat.seen,
        my_move=seat.number in waited_for(head.game, head.table),
        unread=sum(bool(record.told_to(reader)) for record in records),
        addressed=len(attention.addresses(head, seat, records)),
        evening=head.table.evening.start,
    )
