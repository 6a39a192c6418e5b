"""Reading a campaign's log, and the table that it adds up to."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Subquery
from msgspec import Struct
from msgspec.structs import replace

from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record, replay
from rules.engine.table import Table
from tables.play.log.sql import insert
from tables.play.models import Entry, Snapshot

# A checksum of all that is derived from the stored test campaigns. A test says when it has to change, and the next
# start then rebuilds every campaign. Snapshots of another shape are ignored.
SHAPE = "unset"


class Version(Struct, frozen=True):
    """A campaign's table as it stood after entry `seq`."""

    campaign: int
    game: AnyGame
    seq: int
    table: Table[Any]
    at: int = 0  # when that entry was saved
    undoable: dict[int, Record] = {}  # the entries that some seat's Undo would take, so that its button can say so

    def after(self, records: Sequence[Record]) -> "Version":
        if not records:
            return self
        table, known = replay(self.table, records), self.undoable | {record.seq: record for record in records}
        undoable = {seq: known[seq] for seq in _undoable(table)}
        return Version(self.campaign, self.game, records[-1].seq, table, records[-1].at, undoable)


def empty(campaign: int, game: AnyGame) -> Version:
    return Version(campaign, game, 0, Table(game.start()))


def records(
    campaign: int, game: AnyGame, after: int, up_to: int | None = None, also: Sequence[int] = ()
) -> list[Record]:
    """A run of entries, and any others named in `also`, in order and in one query."""
    log = Entry.objects.filter(campaign=campaign)
    run = log.filter(seq__gt=after) if up_to is None else log.filter(seq__range=(after + 1, up_to))
    entries = (run.union(log.filter(seq__in=also), all=True) if also else run).order_by("seq")
    read = codec(game).read_events
    return [
        Record(seq, seat, read(events), voided, milliseconds(at))
        for seq, seat, events, voided, at in entries.values_list("seq", "seat", "events", "voided", "at")
    ]


def milliseconds(at: datetime) -> int:
    return int(at.timestamp() * 1000)


def latest_seq(campaign: int) -> int:
    return Entry.objects.filter(campaign=campaign).order_by("-seq").values_list("seq", flat=True).first() or 0


def saved_at(campaign: int, seq: int) -> int | None:
    """With its number, this tells an entry from one that took its place after a backup was restored."""
    at = Entry.objects.filter(campaign=campaign, seq=seq).values_list("at", flat=True).first()
    return milliseconds(at) if at else None


def latest(campaign: int, game: AnyGame) -> Version:
    start, tail = _snapshot_and_tail(campaign, game)
    return start.after(tail)


def catch_up(head: Version) -> Version:
    if head.seq:
        tail = records(head.campaign, head.game, head.seq)
        if not any(seq <= head.seq for record in tail for seq in record.alters):
            return head.after(tail)
    return latest(head.campaign, head.game)


def without(head: Version, undone: Sequence[int]) -> tuple[Version, Record]:
    """The same head with these entries voided, and the first of them."""
    start, tail = _snapshot_and_tail(head.campaign, head.game, before=undone[0], up_to=head.seq)
    voided = [replace(record, voided=True) if record.seq in undone else record for record in tail]
    return start.after(voided), voided[undone[0] - start.seq - 1]


def with_overwritten(head: Version, overwritten: dict[int, Record]) -> tuple[Version, list[Record]]:
    """A version from before these entries, and the entries from there to the head, with these in their places."""
    start, tail = _snapshot_and_tail(head.campaign, head.game, before=min(overwritten), up_to=head.seq)
    return start, [overwritten.get(record.seq, record) for record in tail]


def snapshot(head: Version) -> None:
    row = {"campaign_id": head.campaign, "seq": head.seq, "table": write((SHAPE, head.table))}
    insert(Snapshot, [row], replacing=("campaign_id", "seq"))


def _stale_from(head: Version, tail: list[Record]) -> int | None:
    """The earliest move that the head holds and that has since been undone or reworded."""
    return min((seq for record in tail for seq in record.replays if 0 < seq <= head.seq), default=None)


def _undoable(table: Table[Any]) -> list[int]:
    return [move.seq for move in (table.last_move, *table.retractable.values()) if move]


def _snapshot_and_tail(
    campaign: int, game: AnyGame, before: int | None = None, up_to: int | None = None
) -> tuple[Version, list[Record]]:
    while True:
        start = _snapshot(campaign, game, before)
        read = records(campaign, game, start.seq, up_to, also=_undoable(start.table))
        tail = [record for record in read if record.seq > start.seq]
        if not (before := _stale_from(start, tail)):
            return replace(start, undoable={record.seq: record for record in read if record.seq <= start.seq}), tail


def _snapshot(campaign: int, game: AnyGame, before: int | None) -> Version:
    snapshots = Snapshot.objects.filter(campaign=campaign).order_by("-seq")
    if before is not None:
        snapshots = snapshots.filter(seq__lt=before)
    time = Entry.objects.filter(campaign=campaign, seq=OuterRef("seq")).values("at")
    for seq, stored, at in snapshots.values_list("seq", "table", Subquery(time))[:1]:
        if stored.startswith(prefix := f'["{SHAPE}",'):
            return Version(campaign, game, seq, codec(game).read_table(stored[len(prefix) : -1]), milliseconds(at))
    return empty(campaign, game)
