"""A worker leases a receiver by putting off its `due`, and holds the lease for as long as that value stands.

One that is frozen for longer may wake to find that another has taken over. It then stores nothing of what it knew.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Greatest
from django.utils import timezone

from tables.notices.models import Receiver

# Longer than any one request can take. After a crash, the receiver waits this long.
LEASE = timedelta(minutes=1)


class LeaseLost(Exception):
    """Another worker has had the receiver since this one took it, or it has been removed."""


def take(pk: int) -> Receiver | None:
    """Of two workers that chose the same receiver, only one updates its row."""
    row, now = Receiver.objects.filter(pk=pk), timezone.now()
    if not row.filter(due__lte=now).update(due=now + LEASE):
        return None
    return row.filter(due=now + LEASE).select_related("campaign", "holder__seat").first()


def is_held(receiver: Receiver) -> bool:
    """Call it in a transaction, until the end of which the lease then cannot change hands."""
    return Receiver.objects.select_for_update(no_key=True).filter(pk=receiver.pk, due=receiver.due).exists()


@contextmanager
def holding(receiver: Receiver) -> Iterator[None]:
    """A transaction under the lease, or `LeaseLost` raised."""
    with transaction.atomic():
        if not is_held(receiver):
            raise LeaseLost
        yield


def revoke(receiver: Receiver) -> None:
    """Take the lease from whoever has it, and have the receiver looked at again once they have had their time."""
    due = Greatest("due", Value(timezone.now() + LEASE))
    Receiver.objects.filter(pk=receiver.pk).update(due=due, unfinished=True)
