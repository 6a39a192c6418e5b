"""Finds every entry that an edit or a deletion has to overwrite, and clears the old words from SQLite's files."""

import time
from collections.abc import Iterable

from django.db import connection
from django.db.models import Q, QuerySet
from msgspec.structs import replace

from rules.core.dice import Dice
from rules.core.refusal import found, require
from rules.core.table import Actor, actors
from rules.core.words import searchable
from rules.engine.codec import write
from rules.engine.commands import Turn
from rules.engine.record import Record, Revised
from rules.engine.revising import Revision, Rewording, bears_on_play, replaced_words, with_copies_reworded
from rules.engine.undo import Undone
from rules.kit.phrases import phrases
from rules.shared.checks import check
from rules.shared.safety import BoundarySet
from rules.shared.seating.seats import SeatRenamed, SeatTaken
from rules.shared.writing.erasing import ERASED, Erase, Erasure, require_same_play
from rules.shared.writing.threads import ThreadOpened
from tables.limits import long_work
from tables.play.log import chance, load
from tables.play.log.changes import read_changes
from tables.play.log.load import Version
from tables.play.models import Entry, Snapshot, holding_any, with_event

# Every move waits while the write-ahead log is being emptied, so it is tried briefly, with pauses for them between.
# A reader that outlasts all the tries, such as a backup, is not waited for.
TRIES, MILLISECONDS_A_TRY, SECONDS_BETWEEN_TRIES = 15, 20, 0.05

# The entries that were read, those that have changed, and the texts that play may have copied.
_Change = tuple[dict[int, Record], dict[int, Record], list[Rewording]]


def overwritten(head: Version, actor: Actor, command: Revision) -> tuple[dict[int, Record], Revised, list[Rewording]]:
    """The entries as they are to be stored, the event that says so, and the texts that play may have copied."""
    stored, records, copied = erased(head, command) if isinstance(command, Erase) else _revised(head, actor, command)
    changed = (pair for seq in records for pair in zip(stored[seq].events, records[seq].events, strict=False))
    replays = any(old != new and bears_on_play(old) for old, new in changed)
    replays &= not (isinstance(command, Erase) and command.up_to)  # its last step replays for them all
    for voided in [record for record in records.values() if record.voided]:
        later = Entry.objects.filter(campaign=head.campaign, seq__gt=voided.seq).order_by("seq")
        undos = later.filter(events__contains=f'"event":"undone","seq":{voided.seq},')
        for undo in _read(head, undos.values_list("seq", flat=True)[:1]):
            undo = records.get(undo.seq, undo)
            events = (replace(one, summary=voided.summary) if isinstance(one, Undone) else one for one in undo.events)
            records[undo.seq] = replace(undo, events=tuple(events))
    return records, Revised(tuple(sorted(records)), replays), copied


def _revised(head: Version, actor: Actor, command: Revision) -> _Change:
    before = found(next(iter(_read(head, [command.seq])), None), "There is no such entry.")
    turn = Turn(head.game, head.table, actor, Dice(chance.source, ()))
    after = replace(before, events=command.rewrite(turn, before))
    stored, records, copied = {before.seq: before}, {after.seq: after}, []
    for index, change in replaced_words(before, after):
        copied.append(change)
        stored |= {record.seq: record for record in _read(head, _holding(head, change))}
        in_order = [records.get(seq, stored[seq]) for seq in sorted(stored)]
        reworded = with_copies_reworded(in_order, (before.seq, index), change)
        records = {record.seq: record for record in reworded if record != stored[record.seq]}
    return stored, records, copied


def erased(head: Version, command: Erase) -> _Change:
    """Stores nothing. Raises the `Refusal` if play would change."""
    name = erasure(head, command)
    if command.up_to:
        stored = _read(head, labelled(head, command, name))
        after: Iterable[Record] = map(name.relabelled, stored)
    else:
        seqs = list(_spelling(head, name).values_list("seq", flat=True))
        runs = long_work.steps(range(0, len(seqs), load.CHUNK))
        stored = [record for start in runs for record in _read(head, seqs[start : start + load.CHUNK])]
        after = long_work.steps(name.erased(stored))
    records = {new.seq: new for old, new in zip(stored, after, strict=True) if new != old}
    require(records, "Only people's own writing holds that. Search the log for it.")
    if not command.up_to and name.bears_on_play:
        table = load.replayed(load.snapshot_before(head, min(records)), head.seq, records).table
        require_same_play(head.game, head.table, table)
        check(head.game, table)
    return {record.seq: record for record in stored}, records, [Rewording(old, ERASED) for old in name.spellings]


def erasure(head: Version, command: Erase) -> Erasure:
    actor = found(actors(head.table).get(command.seat), "You no longer have a seat at this table.")
    subjects, items = list[str](), list[str]()
    if actor.is_gm and not command.up_to:
        told = Entry.objects.filter(campaign=head.campaign, words__contains=searchable(command.text))
        for record in _read(head, told.filter(with_event(BoundarySet)).values_list("seq", flat=True)):
            subjects += [event.text for event in record.events if isinstance(event, BoundarySet)]
        for changes in told.exclude(changes="").values_list("changes", flat=True).iterator():
            lists = (side for change in read_changes(changes) for side in (change.before, change.after))
            items += [item for side in lists if isinstance(side, dict) for item in side]
    turn = Turn(head.game, head.table, actor, Dice(chance.source))
    return Erasure(turn, command.text, subjects, set(items), phrases(head.game))


def labelled(head: Version, command: Erase, name: Erasure) -> list[int]:
    """The entries that may name a seat or a character by its former name, but for those that the table has it from."""
    entries = _spelling(head, name).filter(seq__range=(command.seq, command.up_to or head.seq))
    naming = with_event(SeatTaken, SeatRenamed) | Q(changes__contains='"heading","name"')
    return list(entries.exclude(naming).values_list("seq", flat=True)) if name.seats or name.characters else []


def _spelling(head: Version, name: Erasure) -> QuerySet[Entry]:
    # A veil's mark has it without its full stop.
    spelt = holding_any("events", (write(spelling.rstrip("."))[1:-1] for spelling in name.spellings))
    return Entry.objects.filter(spelt, campaign=head.campaign).order_by("seq")


def sheets_holding(head: Version, first: int, copied: list[Rewording]) -> list[int]:
    """The entries whose lists of what changed on a sheet may hold the old words."""
    entries = Entry.objects.filter(campaign=head.campaign, seq__gte=first)
    held = (entries.filter(changes__contains=write(change.old)[1:-1]) for change in copied)
    return sorted({seq for some in held for seq in some.values_list("seq", flat=True)})


def skipped_to(recent: Version, records: dict[int, Record], copied: list[Rewording]) -> Version | None:
    """A snapshot as a replay of these entries would make it, if that can be told without one.

    Play copies words into the state unchanged, and most are gone within a night. Only a thread keeps them for good.
    """
    threads = dict(recent.table.threads)
    for record in records.values():
        for event in record.events:
            if isinstance(event, ThreadOpened) and record.stands(event) and event.number in threads:
                threads[event.number] = replace(threads[event.number], text=event.text)
    table = replace(recent.table, threads=threads)
    stored = write(table)
    if not copied or any(ending in stored for change in copied for ending in change.endings()):
        return None
    return replace(recent, table=table, undoable={seq: records.get(seq, one) for seq, one in recent.undoable.items()})


def snapshots_holding(head: Version, copied: list[Rewording]) -> list[int]:
    held = holding_any("table", map(Rewording.stem, copied))
    return list(Snapshot.objects.filter(held, campaign=head.campaign).values_list("seq", flat=True))


def empty_write_ahead_log() -> None:
    """SQLite zeroes what is overwritten (`secure_delete`), but earlier versions of those pages stay in its log."""
    if connection.vendor != "sqlite":
        return
    long_work.checkpoint()
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={MILLISECONDS_A_TRY}")
        try:
            for _ in range(TRIES):
                busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not busy:
                    break
                time.sleep(SECONDS_BETWEEN_TRIES)
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")


def _holding(head: Version, change: Rewording) -> list[int]:
    # The stem rules out nearly every entry in one search, where the endings would take seven.
    entries = Entry.objects.filter(campaign=head.campaign, events__contains=change.stem())
    return list(entries.filter(holding_any("events", change.endings())).values_list("seq", flat=True))


def _read(head: Version, seqs: Iterable[int]) -> list[Record]:
    return load.named(head, [seq for seq in seqs if seq <= head.seq])
