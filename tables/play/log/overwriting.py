"""Finds every entry that an edit or a deletion has to overwrite, and clears the old words from SQLite's files."""

import time

from django.db import connection
from django.db.models import Q
from msgspec.structs import replace

from rules.core.dice import Dice
from rules.core.refusal import found
from rules.core.table import Actor
from rules.engine.commands import Turn
from rules.engine.record import Record, Revised
from rules.engine.revising import Revision, bears_on_play, replaced_words, with_copies_reworded
from rules.engine.undo import Undone
from tables.play.log import chance, load
from tables.play.log.load import Version
from tables.play.models import Entry

# Every move waits while the write-ahead log is being emptied, so it is tried briefly, with pauses for them between.
# A reader that outlasts all the tries, such as a backup, is not waited for.
TRIES, MILLISECONDS_A_TRY, SECONDS_BETWEEN_TRIES = 15, 20, 0.05


def overwritten(head: Version, actor: Actor, command: Revision) -> tuple[dict[int, Record], Revised, list[str]]:
    """The entries as they are to be stored, the event that says so, and the old texts that play may have copied."""
    before = found(next(iter(_read(head, [command.seq])), None), "There is no such entry.")
    turn = Turn(head.game, head.table, actor, Dice(chance.source, ()))
    after = replace(before, events=command.rewrite(turn, before))
    stored, records, copied = {before.seq: before}, {after.seq: after}, []
    for index, change in replaced_words(before, after):
        copied.append(change.old)
        stored |= {record.seq: record for record in _read(head, _holding(head, *change.endings()))}
        in_order = [records.get(seq, stored[seq]) for seq in sorted(stored)]
        reworded = with_copies_reworded(in_order, (before.seq, index), change)
        records = {record.seq: record for record in reworded if record != stored[record.seq]}
    changed = (pair for seq in records for pair in zip(stored[seq].events, records[seq].events, strict=False))
    replays = any(old != new and bears_on_play(old) for old, new in changed)
    for voided in [record for record in records.values() if record.voided]:
        for undo in _read(head, _holding(head, f'"event":"undone","seq":{voided.seq},')):
            undo = records.get(undo.seq, undo)
            events = (replace(one, summary=voided.summary) if isinstance(one, Undone) else one for one in undo.events)
            records[undo.seq] = replace(undo, events=tuple(events))
    return records, Revised(tuple(sorted(records)), replays), copied


def empty_write_ahead_log() -> None:
    """SQLite zeroes what is overwritten (`secure_delete`), but earlier versions of those pages stay in its log."""
    if connection.vendor != "sqlite":
        return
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


def _holding(head: Version, *stored: str) -> list[int]:
    held = Q(*(Q(events__contains=each) for each in stored), _connector=Q.OR)
    return list(Entry.objects.filter(held, campaign=head.campaign).values_list("seq", flat=True))


def _read(head: Version, seqs: list[int]) -> list[Record]:
    return load.records(head.campaign, head.game, head.seq, head.seq, also=[seq for seq in seqs if seq <= head.seq])
