"""Reading a campaign's log, and the table that it adds up to."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct, ValidationError
from msgspec.structs import replace

from rules.codec import codec
from rules.game import AnyGame
from rules.table.record import Record, replay
from rules.table.state import Table
from rules.table.undo import undone_by
from tables.play.models import Entry, Snapshot


class Head(Struct, frozen=True):
    """A campaign's table as it stood after entry `seq`."""

    campaign: int
    game: AnyGame
    seq: int
    table: Table[Any]

    def after(self, records: Sequence[Record]) -> "Head":
        return Head(self.campaign, self.game, records[-1].seq, replay(self.table, records)) if records else self


def empty(campaign: int, game: AnyGame) -> Head:
    return Head(campaign, game, 0, Table(game.start()))


def records(campaign: int, game: AnyGame, after: int, up_to: int | None = None) -> list[Record]:
    entries = Entry.objects.filter(campaign=campaign, seq__gt=after).order_by("seq")
    if up_to is not None:
        entries = entries.filter(seq__lte=up_to)
    read = codec(game).read_events
    return [
        Record(seq, seat, read(events), voided)
        for seq, seat, events, voided in entries.values_list("seq", "seat", "events", "voided")
    ]


def load(campaign: int, game: AnyGame) -> Head:
    return _to_the_end(_snapshot(campaign, game))


def catch_up(head: Head) -> Head:
    return _to_the_end(head) if head.seq else load(head.campaign, head.game)


def without(head: Head, undone: int) -> Head:
    """The same head, had one more of its entries been voided."""
    start = _snapshot(head.campaign, head.game, before=undone)
    tail = records(head.campaign, head.game, start.seq, head.seq)
    return start.after([replace(record, voided=True) if record.seq == undone else record for record in tail])


def _to_the_end(head: Head) -> Head:
    tail = records(head.campaign, head.game, head.seq)
    if any((undone_by(record.events) or record.seq) <= head.seq for record in tail):
        # This head holds a move that has since been undone. The undo deleted every snapshot that did.
        return load(head.campaign, head.game)
    return head.after(tail)


def _snapshot(campaign: int, game: AnyGame, before: int | None = None) -> Head:
    snapshots = Snapshot.objects.filter(campaign=campaign).order_by("-seq")
    if before is not None:
        snapshots = snapshots.filter(seq__lt=before)
    if latest := snapshots.values_list("seq", "table").first():
        with suppress(ValidationError):  # It is of a release whose state had another shape, and only a cache.
            return Head(campaign, game, latest[0], codec(game).read_table(latest[1]))
    return empty(campaign, game)
