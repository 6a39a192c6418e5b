"""Reading a campaign's log, and the table that it adds up to."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Subquery
from msgspec import Struct
from msgspec.structs import replace

from rules.core.table import Table
from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record, replay
from tables.play.log.sql import insert
from tables.play.models import Entry, Snapshot

# A checksum of all that is derived from the stored test campaigns. A test says when it has to change, and the next
# start then rebuilds every campaign. Snapshots of another shape are ignored.
SHAPE = "188b9b5005d2"
CHUNK = 500  # entries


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


def of_latest_entry(column: str, campaign_field: str) -> Subquery:
    """A column of the latest entry, to annotate rows that name a campaign in this field."""
    return Subquery(Entry.objects.filter(campaign=OuterRef(campaign_field)).order_by("-seq").values(column)[:1])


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


def stream(start: Version, up_to: int) -> Iterator[Record]:
    """The entries after a version, of which only a chunk is in memory at a time."""
    for seq in range(start.seq, up_to, CHUNK):
        yield from records(start.campaign, start.game, seq, min(seq + CHUNK, up_to))


def without(head: Version, undone: Sequence[int]) -> tuple[Version, Record]:
    """The same head with these entries voided, and the first of them."""
    voided = [replace(record, voided=True) for record in _named(head, undone)]
    return replayed(head, {record.seq: record for record in voided}), voided[0]


def replayed(
    head: Version, instead: dict[int, Record], visit: Callable[[Version, Record, Version], None] = lambda *step: None
) -> Version:
    """The same head with these entries in their places. `visit` is shown each step, and may see one twice."""
    before: int | None = min(instead)
    while before:
        start = _snapshot(head.campaign, head.game, before)
        version = replace(start, undoable={record.seq: record for record in _named(start, _undoable(start.table))})
        for stored in stream(start, head.seq):
            if before := _stale_from(start, [stored]):
                break
            record = instead.get(stored.seq, stored)
            previous, version = version, version.after([record])
            visit(previous, record, version)
    return version


def snapshot(head: Version) -> None:
    row = {"campaign_id": head.campaign, "seq": head.seq, "table": write((SHAPE, head.table))}
    insert(Snapshot, [row], replacing=("campaign_id", "seq"))


def _stale_from(head: Version, tail: list[Record]) -> int | None:
    """The earliest move that the head holds and that has since been undone or reworded."""
    return min((seq for record in tail for seq in record.replays if 0 < seq <= head.seq), default=None)


def _named(head: Version, seqs: Sequence[int]) -> list[Record]:
    return records(head.campaign, head.game, head.seq, head.seq, also=seqs) if seqs else []


def _undoable(table: Table[Any]) -> list[int]:
    return [move.seq for move in (table.last_move, *table.retractable.values()) if move]


def _snapshot_and_tail(campaign: int, game: AnyGame) -> tuple[Version, list[Record]]:
    before = None
    while True:
        start = _snapshot(campaign, game, before)
        read = records(campaign, game, start.seq, also=_undoable(start.table))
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
