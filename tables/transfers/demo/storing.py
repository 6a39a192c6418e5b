"""Stores a campaign that was played in memory, by importing it as a file."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any

from django.utils import timezone
from msgspec import Raw

from rules.engine.codec import write
from rules.shared.rehearsal import Rehearsal
from tables.campaigns.models import Seat
from tables.transfers import campaign_file, importing
from tables.transfers.campaign_file import FileEntry, Header

BETWEEN_MOVES = timedelta(seconds=75)


def store(rehearsal: Rehearsal[Any], nights: Sequence[int]) -> Seat:
    """Returns its GM's seat."""
    return importing.restore(campaign_file.read(BytesIO(b"".join(as_file(rehearsal, nights, timezone.now())))))


def as_file(rehearsal: Rehearsal[Any], nights: Sequence[int], end: datetime) -> Iterator[bytes]:
    """`nights` gives the night of each entry. Nights are a week apart, and the last entry is made at `end`."""
    times = [
        end - timedelta(weeks=nights[-1] - night) - BETWEEN_MOVES * (len(nights) - seq)
        for seq, night in enumerate(nights, 1)
    ]
    header = Header(campaign_file.FORMAT, campaign_file.VERSION, rehearsal.game.slug, times[0], True, len(times))
    log = zip(rehearsal.log, times, strict=True)
    return campaign_file.encode(header, (FileEntry(e.seq, at, e.seat, Raw(write(e.events))) for e, at in log))
