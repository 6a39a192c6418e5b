"""How far each seat has read, and whether it is at the table now."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone
from msgspec import Struct

from tables.campaigns.models import Seat

# A page that is visible and in use reports well within this time. A forgotten tab reports nothing.
PRESENT_FOR = timedelta(minutes=2)
LONG_ABSENCE = timedelta(hours=1)


class Report(Struct, frozen=True):
    seat: int  # its row's id
    seen: int = 0
    advised: bool = False


@transaction.atomic
def save(reports: Sequence[Report]) -> list[None]:
    # Rounded up, because an exact time would tell who had just pressed a safety tool.
    active = timezone.now().replace(second=0, microsecond=0) + timedelta(minutes=1)
    for report in sorted(reports, key=lambda report: report.seat):
        seen, advised = Greatest(F("seen"), report.seen), report.advised or F("advised")
        Seat.objects.filter(pk=report.seat).update(active=active, seen=seen, advised=advised)
    return [None] * len(reports)


def present_until(seat: Seat) -> datetime | None:
    """When the seat will count as away, if it does not yet."""
    until = seat.active + PRESENT_FOR if seat.active else None
    return until if until and until > timezone.now() else None


def absence(seat: Seat) -> timedelta:
    return timezone.now() - seat.active if seat.active else timedelta(0)
