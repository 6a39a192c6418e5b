"""Reading a campaign's log, and the table that it adds up to."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec import Struct, ValidationError

from rules.codec import codec
from rules.game import AnyGame
from rules.moves import Event
from rules.story import Line
from rules.table.referee import advance
from rules.table.state import Actor, Table
from rules.table.undo import undone_by
from tables.play.models import Entry, Snapshot


class Record(Struct, frozen=True):
    """An entry, decoded."""

    seq: int
    seat: int | None
    events: tuple[Event, ...]
    voided: bool = False

    def told_to(self, reader: Actor) -> tuple[Line, ...]:
        """The one filter between the log and any reader."""
        return tuple(line for event in self.events for line in event.tell() if reader.may_read(line.audience))


class Head(Struct, frozen=True):
    """A campaign's table as it stood after entry `seq`."""

    campaign: int
    game: AnyGame
    seq: int
    table: Table[Any]

    def after(self, records: Iterable[Record]) -> "Head":
        seq, table = self.seq, self.table
        for record in records:
            seq, table = record.seq, advance(table, record.seq, record.seat, record.events, record.voided)
        return Head(self.campaign, self.game, seq, table)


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
    return _replay(_snapshot(campaign, game))


def catch_up(head: Head) -> Head:
    return _replay(head) if head.seq else load(head.campaign, head.game)


def without(head: Head, undone: int) -> Head:
    """The same head, had one more of its entries been voided."""
    start = _snapshot(head.campaign, head.game, before=undone)
    return start.after(
        Record(record.seq, record.seat, record.events, record.voided or record.seq == undone)
        for record in records(head.campaign, head.game, start.seq, head.seq)
    )


def _replay(head: Head) -> Head:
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
