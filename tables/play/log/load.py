"""Reading a campaign's log, and the table that it adds up to."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Left
from msgspec import Struct
from msgspec.structs import replace

from rules.core.table import Table
from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record, replay
from tables.limits import long_work
from tables.play.log.sql import insert
from tables.play.models import Entry, Snapshot

# A checksum of all that is derived from the stored test campaigns. A test says when it has to change, and the next
# start then rebuilds every campaign. Snapshots of another shape are ignored.
SHAPE = "7789e7c163e7"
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
    start = _stored(campaign, game)
    read = records(campaign, game, start.seq, start.seq + CHUNK, also=_undoable(start.table))
    tail = [record for record in read if record.seq > start.seq]
    if len(tail) < CHUNK and not any(seq <= start.seq for record in tail for seq in record.replays):
        return replace(start, undoable={record.seq: record for record in read if record.seq <= start.seq}).after(tail)
    # There is no recent snapshot, or an undo or an edit has replaced it since it was read.
    last = latest_seq(campaign)
    return catch_up(replayed(snapshot_before(start, last + 1), last))


def catch_up(head: Version) -> Version:
    if head.seq:
        tail = records(head.campaign, head.game, head.seq)
        if not any(seq <= head.seq for record in tail for seq in record.alters):
            return head.after(tail)
    return latest(head.campaign, head.game)


def chunks(start: Version, up_to: int) -> Iterator[list[Record]]:
    """The entries after a version, of which only so many are in memory at a time."""
    for seq in long_work.steps(range(start.seq, up_to, CHUNK)):
        yield records(start.campaign, start.game, seq, min(seq + CHUNK, up_to))


def without(head: Version, undone: Sequence[int]) -> tuple[Version, Record]:
    """The same head with these entries voided, and the first of them."""
    voided = {record.seq: replace(record, voided=True) for record in named(head, undone)}
    return replayed(snapshot_before(head, undone[0]), head.seq, voided), voided[undone[0]]


def replayed(start: Version, up_to: int, instead: Mapping[int, Record] = {}) -> Version:
    """The version after a later entry, with these entries in the places of those that are stored."""
    for chunk in chunks(start, up_to):
        start = start.after([instead.get(record.seq, record) for record in chunk])
    return start


def snapshot_before(head: Version, seq: int) -> Version:
    """An undo or an edit deletes the snapshots that it outdates, so this agrees with every entry saved so far."""
    start = _stored(head.campaign, head.game, seq__lt=seq)
    return replace(start, undoable={record.seq: record for record in named(start, _undoable(start.table))})


def snapshot(head: Version) -> None:
    row = {"campaign_id": head.campaign, "seq": head.seq, "table": write((SHAPE, head.table))}
    insert(Snapshot, [row], replacing=("campaign_id", "seq"))


def drop_snapshots(head: Version, which: Q) -> None:
    """One at a time: SQLite zeroes what it deletes, and a long campaign's snapshots come to megabytes."""
    for pk in list(Snapshot.objects.filter(which, campaign=head.campaign).values_list("pk", flat=True)):
        with long_work.short_transaction():
            Snapshot.objects.filter(pk=pk).delete()


def named(head: Version, seqs: Sequence[int]) -> list[Record]:
    return records(head.campaign, head.game, head.seq, head.seq, also=seqs) if seqs else []


def _undoable(table: Table[Any]) -> list[int]:
    return [move.seq for move in (table.last_move, *table.retractable.values()) if move]


def _stored(campaign: int, game: AnyGame, **where: int) -> Version:
    """The latest such snapshot, without its undoable entries."""
    prefix = f'["{SHAPE}",'
    # For `startswith`, Postgres would decompress the whole of every snapshot.
    shaped = Snapshot.objects.alias(shape=Left("table", len(prefix))).filter(shape=prefix)
    snapshots = shaped.filter(campaign=campaign, **where).order_by("-seq")
    time = Entry.objects.filter(campaign=campaign, seq=OuterRef("seq")).values("at")
    for seq, stored, at in snapshots.values_list("seq", "table", Subquery(time))[:1]:
        return Version(campaign, game, seq, codec(game).read_table(stored[len(prefix) : -1]), milliseconds(at))
    return empty(campaign, game)
