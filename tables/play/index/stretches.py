"""Keeps the index true to the log, a stretch of entries at a time.

A move only marks a stretch as pending, when it completes or alters one. The next reader makes its rows.
"""

from collections.abc import Collection, Iterable

from django.db import transaction

from rules.engine.game import AnyGame
from tables.limits import long_work
from tables.play.index.indexing import rows_for
from tables.play.log.sql import insert
from tables.play.models import Entry, IndexRow

# Pages read the entries after the last whole stretch one by one, and a row or two for each stretch before.
LENGTH = 1_000
PENDING = "pending"


def last_whole(seq: int) -> int:
    """A stretch goes by the number of its last entry."""
    return seq - seq % LENGTH


def advance(campaign: int, game: AnyGame, before: int, after: int) -> None:
    """The head has moved. Call it in that transaction. From 0, as in an import, no reader is left the whole log."""
    _mark(campaign, range(last_whole(before) + LENGTH, after + 1, LENGTH))
    if not before and after >= LENGTH:
        transaction.on_commit(lambda: read(campaign, game, ()))


def forget(campaign: int, altered: Iterable[int], head: int) -> None:
    """Stored entries have been voided or overwritten. Call it in that transaction, so that no old word outlasts it."""
    _mark(campaign, _holding(altered, head))


def forget_ahead(campaign: int, altered: Iterable[int], head: int) -> None:
    """Call it before the transaction that will `forget` them, which then has one stretch's rows to delete at most."""
    for stretch in sorted(_holding(altered, head))[1:]:
        with long_work.short_transaction():
            _mark(campaign, [stretch])


def read(campaign: int, game: AnyGame, keys: Collection[str], **stretches: object) -> list[tuple[int, str, str]]:
    """The stretch, key and value of each row with one of these keys, oldest first."""
    rows = IndexRow.objects.filter(campaign=campaign, key__in=[*keys, PENDING], **stretches)
    stored = list(rows.values_list("pk", "stretch", "key", "value"))
    found = [(stretch, key, value) for _, stretch, key, value in stored if key != PENDING]
    for mark, stretch in long_work.steps([(pk, stretch) for pk, stretch, key, _ in stored if key == PENDING]):
        values = _indexed(campaign, game, stretch, mark)
        found += [(stretch, key, values[key]) for key in values.keys() & keys]
    return sorted(found, key=lambda row: row[0])


def _holding(seqs: Iterable[int], head: int) -> set[int]:
    return {stretch for seq in seqs if (stretch := last_whole(seq - 1) + LENGTH) <= head}


def _mark(campaign: int, stretches: Collection[int]) -> None:
    if not stretches:
        return
    with transaction.atomic(savepoint=False):  # A rebuild has none, and would commit row after row with no gap.
        rows = IndexRow.objects.filter(campaign=campaign, stretch__in=stretches)
        # By itself first: this waits for a reader who is storing, whose rows only a later statement can see.
        rows.filter(key=PENDING).delete()
        rows.delete()
        _insert(campaign, [(stretch, PENDING, "") for stretch in stretches])


def _indexed(campaign: int, game: AnyGame, stretch: int, mark: int) -> dict[str, str]:
    entries = Entry.objects.filter(campaign=campaign, seq__range=(stretch - LENGTH + 1, stretch))
    values = rows_for(game, entries, stretch - LENGTH)

    @long_work.short_transaction()
    def store() -> None:
        """Unless the mark has gone: then another reader was first, or the entries have changed since they were read."""
        if IndexRow.objects.filter(pk=mark).delete()[0]:
            _insert(campaign, [(stretch, key, value) for key, value in values.items()])

    transaction.on_commit(store, robust=True)  # On a full disk, the page is shown all the same.
    return values


def _insert(campaign: int, rows: list[tuple[int, str, str]]) -> None:
    insert(IndexRow, [{"campaign_id": campaign, "stretch": at, "key": key, "value": value} for at, key, value in rows])
