"""Deletes a campaign that has no seats, in short transactions. If that is cut short, `clear_abandoned` finishes it."""

from collections.abc import Iterator
from datetime import timedelta
from operator import itemgetter
from typing import Any

from django.db import models, transaction
from django.db.models import Value
from django.db.models.functions import Length
from django.utils import timezone

from tables.campaigns.models import Campaign
from tables.limits import long_work
from tables.play.log.overwriting import empty_write_ahead_log

# Until it has seats, a campaign's `created` is when its import last wrote. One that stalls for longer than the lease
# gives up, so one that is silent for twice as long can be deleted safely.
LEASE = timedelta(minutes=10)
ROWS_A_QUERY = 5_000


def discard(campaign: int) -> None:
    for model, path in _dependants(Campaign, "pk"):
        _delete(model, path, campaign)
    with transaction.atomic():
        # Locked first, or a move that was on its way could be saved meanwhile and make this fail.
        for row in Campaign.objects.select_for_update().filter(pk=campaign):
            row.delete()
        transaction.on_commit(empty_write_ahead_log, robust=True)


def is_withdrawn(campaign: int) -> bool:
    """Whether a deletion has taken its seats. One that a late move gave it would keep it from being cleared.

    Call it in that move's transaction. It locks the row, so a deletion that comes after finds the move's seats.
    """
    locked = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign).first()
    return not (locked and locked.seats.exists())


def clear_abandoned() -> None:
    """Delete what killed imports and deletions have left."""
    for campaign in Campaign.objects.filter(seats=None, created__lte=timezone.now() - 2 * LEASE):
        discard(campaign.pk)


def _dependants(model: Any, path: str) -> Iterator[tuple[Any, str]]:
    """Each model whose rows go with this one's, after its own dependants, and its lookup of the campaign."""
    for relation in model._meta.related_objects:
        if relation.on_delete is models.CASCADE:
            dependant = relation.related_model, f"{relation.field.name}__{path}"
            yield from _dependants(*dependant)
            yield dependant


def _delete(model: Any, path: str, campaign: int) -> None:
    """SQLite zeroes what it deletes, so a batch takes as long as its rows are large."""
    rows = model.objects.filter(**{path: campaign})
    lengths = (Length(field.name) for field in model._meta.fields if isinstance(field, models.TextField))
    sized, total = rows.values_list("pk", sum(lengths, Value(0))), rows.count()

    def delete(some: list[tuple[int, int]]) -> None:
        model.objects.filter(pk__in=[pk for pk, _ in some]).delete()

    for done in range(0, total, ROWS_A_QUERY):
        with long_work.as_part(done, total):
            long_work.in_batches(long_work.steps(list(sized[:ROWS_A_QUERY]), "Deleting"), delete, itemgetter(1))
