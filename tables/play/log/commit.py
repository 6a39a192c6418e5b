"""The one write path: a command becomes a draft, and drafts are saved."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from secrets import token_hex

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.core.table import STRANGER, Actor, actors
from rules.core.words import searchable
from rules.engine.codec import write
from rules.engine.commands import Access, Command
from rules.engine.record import Record
from rules.engine.referee import decide, finish_undo
from rules.engine.revising import Revision, Rewording
from rules.engine.undo import undone_by
from rules.shared.checks import check
from tables.campaigns.space import Full
from tables.limits import long_work
from tables.play.index import stretches
from tables.play.log import chance, load, overwriting, projections, quota
from tables.play.log.changes import changes, read_changes, sheet_changes
from tables.play.log.load import Version
from tables.play.log.projections import Transition
from tables.play.log.sql import Row, insert, update
from tables.play.models import Entry, Snapshot

# A page replays at most this many entries, which takes about a millisecond.
SNAPSHOT_EVERY = 100
# Older snapshots are kept this many times further apart, and so on back. An undo or an edit therefore replays in
# proportion to how far back it reaches, and a campaign of any length keeps about twenty.
SNAPSHOTS_THINNED_BY = 4
# Each lost race means that another move was saved, so a table this contended is not stuck, only busy.
ATTEMPTS = 20


class Submission(Struct, frozen=True):
    """A command, and who sent it."""

    command: Command
    seat: int | None  # none for the server
    id: str  # chosen by the sender, so that sending it again has no second effect
    reissues: int | None = None  # the seat's, when the sender sat down: a later count means that they have lost it


class Draft(Struct, frozen=True):
    """An entry that is decided but not yet saved. No seat may learn of it."""

    record: Record
    entry: Row
    transition: Transition
    while_full: bool = False  # it is saved even past a quota
    overwritten: Sequence[Row] = ()  # earlier entries, with their words edited or deleted
    outdated: Q | None = None  # the snapshots that an undo or an edit makes wrong
    mended: Sequence[Version] = ()  # those to write again


def from_server(command: Command) -> Submission:
    return Submission(command, None, token_hex(16))


def draft(head: Version, move: Submission, seated: dict[int, Actor] | None = None) -> Draft | Refusal:
    """Touches the database only for an undo or a revision. A caller who has the head's actors may pass them."""
    seated = seated or actors(head.table)
    actor = STRANGER if move.command.access is Access.SERVER else seated.get(move.seat or 0)
    if actor is None or (move.reissues is not None and move.reissues != head.table.seats[actor.seat].reissues):
        return Refusal("You no longer have a seat at this table.")
    events = decide(head.game, head.table, actor, move.command, chance.source)
    if isinstance(events, Refusal):
        return events
    base, now = head, timezone.now()
    if isinstance(move.command, Revision):
        try:
            return _revision(head, actor, move.command, move.id, now)
        except Refusal as refusal:
            return refusal.with_traceback(None)
    if undone := undone_by(events):
        base, voided = load.without(head, undone)
        events = finish_undo(head.game, base.table, voided, move.command, events, chance.source)
        if isinstance(events, Refusal):
            return events
    record = Record(head.seq + 1, None if move.command.anonymous else move.seat, events, at=load.milliseconds(now))
    after = base.after([record])
    if undone and (problem := _forbidden(after)):
        return Refusal(f"That cannot be undone, because the table before it breaks the rules. {problem}")
    made = replace(drafted(base, after, record, move.id, now), while_full=move.command.while_full)
    # History lists what an undo changes after voiding. The rows, though, still show the table from before it.
    return replace(made, transition=transition(head, after), outdated=Q(seq__gte=undone[0])) if undone else made


def _revision(head: Version, actor: Actor, command: Revision, command_id: str, now: datetime) -> Draft:
    records, revised, copied = overwriting.overwritten(head, actor, command)
    log = Entry.objects.filter(campaign=head.campaign)
    changed = dict(log.filter(seq__in=records).values_list("seq", "changes"))
    base = replace(head, undoable={seq: records.get(seq, record) for seq, record in head.undoable.items()})
    outdated, mended = None, list[Version]()
    if revised.replays:
        base, outdated, mended = _replay(head, records, copied, changed)
    rows = [
        {"campaign_id": head.campaign, "seq": seq, "events": write(record.events)} | told_columns(record, changed[seq])
        for seq, record in records.items()
    ]
    stretches.forget_ahead(head.campaign, records, head.seq)
    record = Record(head.seq + 1, actor.seat or None, (revised,), at=load.milliseconds(now))
    after = base.after([record])
    entry = drafted(base, after, record, command_id, now).entry
    return Draft(record, entry, transition(head, after), command.while_full, rows, outdated, mended)


def _replay(
    head: Version, records: dict[int, Record], copied: list[Rewording], changed: dict[int, str]
) -> tuple[Version, Q, list[Version]]:
    """The head with these entries in their places, the snapshots that they outdate, and one that replaces those.

    That one is where the next undo will start. Entries whose sheets held the words join `records` and `changed`.
    """
    first = min(records)
    on_sheets = overwriting.sheets_holding(head, first, copied)
    recent = load.snapshot_before(head, head.table.last_move.seq if head.table.last_move else head.seq)
    version, outdated = None, Q(seq__gte=first)
    if first <= recent.seq < min(on_sheets, default=head.seq + 1):
        version = overwriting.skipped_to(recent, records, copied)
    if version:
        outdated &= Q(seq__gte=recent.seq) | Q(seq__in=overwriting.snapshots_holding(head, copied))
    version, mended = version or load.snapshot_before(head, first), []
    for seq in long_work.steps(sorted({*on_sheets, recent.seq} if first <= recent.seq else on_sheets)):
        before = load.replayed(version, seq - 1, records)
        version = load.replayed(before, seq, records)
        if seq in on_sheets:
            records[seq] = records.get(seq) or load.named(head, [seq])[0]
            changed[seq] = _changes(transition(before, version))
        if seq == recent.seq:
            mended.append(version)
    load.drop_snapshots(head, outdated & Q(seq__lt=recent.seq))  # ahead of the move's transaction, to keep it short
    return load.replayed(version, head.seq, records), outdated, mended


def transition(before: Version, after: Version) -> Transition:
    return Transition(before, after, sheet_changes(before, after))


def drafted(before: Version, after: Version, record: Record, command_id: str, at: datetime) -> Draft:
    made = transition(before, after)
    return Draft(record, derived_columns(made, record) | stored_columns(record, command_id, at), made)


def stored_columns(record: Record, command_id: str, at: datetime) -> Row:
    return {"command_id": command_id, "seat": record.seat, "at": at, "events": write(record.events)}


def derived_columns(transition: Transition, record: Record) -> Row:
    """An entry's key, and the columns that history queries."""
    after = transition.after
    night = after.game.phases(after.table.play).night
    key = {"campaign_id": after.campaign, "seq": record.seq, "voided": record.voided, "night": night}
    return key | told_columns(record, _changes(transition))


def _changes(transition: Transition) -> str:
    changed = [change for sheet in transition.revised for change in changes(sheet)]
    return write(changed) if changed else ""


def told_columns(record: Record, changed: str) -> Row:
    """The columns that follow from what an entry tells, and from what it changed on the sheets."""
    lines = record.lines
    public = [line for line in lines if line.audience is None]
    inline = [die for line in public if line.writing for roll in line.writing.rolls for die in roll.dice]
    dice = [die for line in public for die in line.dice] + inline
    about = {character for event in record.events for character in event.about()}
    return {
        "kinds": _tags({line.kind for line in lines}),
        "about": _tags(about.union(change.character for change in (read_changes(changed) if changed else ()))),
        "words": searchable(" ".join(f"{line.speaker} {line.text}" for line in lines)),
        "faces": "".join([str(die.face) for die in dice if die.fresh and die.sides == 6]),
        "changes": changed,
    }


def save(drafts: Sequence[Draft]) -> None:
    """Commit drafts of different campaigns together. Raises `IntegrityError` if any head has moved, or `Full`."""
    for each in drafts:
        if not each.while_full:
            quota.require_room(each.entry)
    # In one order, so that two workers' batches cannot deadlock.
    drafts = sorted(drafts, key=lambda draft: draft.transition.after.campaign)
    entries = [draft.entry for draft in drafts]
    with transaction.atomic():
        if any(each.overwritten for each in drafts):
            long_work.leave_gap_after_commit()
        insert(Entry, entries)
        quota.charge(entries)
        for saved in drafts:
            _update_snapshots(saved)
            altered = *saved.record.undoes, *_move_to_earlier_night(saved), *(row["seq"] for row in saved.overwritten)
            stretches.forget(saved.entry["campaign_id"], altered, saved.record.seq)
            if saved.overwritten:
                quota.spend_on_overwriting(saved.overwritten, saved.while_full)
                update(Entry, saved.overwritten, ("campaign_id", "seq"))
                transaction.on_commit(overwriting.empty_write_ahead_log, robust=True)
        projections.write([draft.transition for draft in drafts])


def submit(head: Version, move: Submission) -> tuple[Version, Refusal | None]:
    """Decide and save against the latest version, retrying if another writer is first. A repeated id has no effect."""
    for _ in range(ATTEMPTS):
        head = load.catch_up(head)
        if Entry.objects.filter(campaign=head.campaign, command_id=move.id).exists():
            return load.catch_up(head), None
        decided = draft(head, move)
        if isinstance(decided, Refusal):
            return head, decided
        try:
            save([decided])
        except IntegrityError:
            continue
        except Full as full:
            return head, full
        return decided.transition.after, None
    return head, Refusal("The table is too busy, so that move was not saved. Try again.")


def snapshots_to_keep(seqs: Iterable[int], head: int) -> list[int]:
    """The first in each stretch of the log, where stretches are longer the further they are from the head."""
    first: dict[tuple[int, int], int] = {}
    for seq in sorted(seqs):
        stretch = SNAPSHOT_EVERY
        while stretch * SNAPSHOTS_THINNED_BY <= head - seq:
            stretch *= SNAPSHOTS_THINNED_BY
        first.setdefault((stretch, seq // stretch), seq)
    return list(first.values())


def _forbidden(head: Version) -> Refusal | None:
    """Play reaches only legal tables, but an imported log may have passed through any."""
    try:
        check(head.game, head.table)
    except Refusal as refusal:
        return refusal
    return None


def _move_to_earlier_night(saved: Draft) -> list[int]:
    """If an undo takes back the start of a night, the entries since belong to the one before. Returns those."""
    before, night = saved.transition.before, saved.entry["night"]
    if not saved.record.undoes or before.game.phases(before.table.play).night == night:
        return []
    since = range(saved.record.undoes[0], saved.record.seq)
    Entry.objects.filter(campaign=before.campaign, seq__gte=since.start).update(night=night)
    return list(since)


def _update_snapshots(saved: Draft) -> None:
    head = saved.transition.after
    if not saved.outdated and head.seq % SNAPSHOT_EVERY:
        return
    snapshots = Snapshot.objects.filter(campaign=head.campaign)
    if saved.outdated:
        Entry.objects.filter(campaign=head.campaign, seq__in=saved.record.undoes).update(voided=True)
        snapshots.filter(saved.outdated).delete()
    else:
        snapshots.exclude(seq__in=snapshots_to_keep(snapshots.values_list("seq", flat=True), head.seq)).delete()
    for version in (*saved.mended, head):
        load.snapshot(version)


def _tags(values: Collection[object]) -> str:
    return f",{','.join(sorted(map(str, values)))}," if values else ""
