"""A file becomes a campaign: all of it is proved first, and then it is written with no way in until it is whole."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.engine.refusal import Refusal, require
from rules.engine.table import Actor, Role
from rules.engine.text import shortened
from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.drawers import drawers
from rules.shared.seating.cast import CHARACTER_LIMIT
from rules.shared.seating.seats import EVER_SEATED_LIMIT
from tables.campaigns.models import Campaign, Seat, new_token
from tables.play.log import commit, load, projections
from tables.play.log.changes import revisions
from tables.play.log.load import Version
from tables.play.log.sql import Row, insert
from tables.play.models import Entry
from tables.play.render import html
from tables.play.render.screens import Screens
from tables.templating import macro
from tables.transfers.campaign_file import MEGABYTE, UPGRADE, CampaignFile, FiledEntry

# Each is one short transaction, so that other tables' moves get SQLite's write lock in between.
CHUNK = 500
ENTRY_SIZE_LIMIT = MEGABYTE
EVENT_LIMIT = 5_000
NIGHT_LIMIT = 20_000
# Real play replays ten times faster than this. A file built so that each entry costs more than the last does not.
SECONDS_ALLOWED, SECONDS_AN_ENTRY = 20, 0.002
# An import older than this that still has no seats was cut off by a crash.
ABANDONED_AFTER = timedelta(days=1)

_ENTRY = msgspec.json.Decoder(FiledEntry)
_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")  # which Postgres cannot store, and nobody can type


def restore(
    file: CampaignFile,
    *,
    admit: Callable[[], None] = lambda: None,
    hand_over: Callable[[Seat], None] = lambda seat: None,
) -> Seat:
    """The first GM's seat in a new campaign, or a `Refusal` raised.

    `admit` may refuse a file that has proved sound, before anything is stored. `hand_over` shares the last transaction.
    """
    game = GAMES[file.game]
    voided = _undone(game, file)
    _prove(game, file, voided)
    admit()
    for abandoned in Campaign.objects.filter(seats=None, created__lt=timezone.now() - ABANDONED_AFTER):
        _discard(abandoned)
    campaign = Campaign.objects.create(game=game.slug, invite=None)
    try:
        recent = _write_log(load.empty(campaign.pk, game), file, voided)
        with transaction.atomic():
            _open(recent, file)
            seat = campaign.seats.filter(role=Role.GM, removed=False).earliest("number")
            hand_over(seat)
    except BaseException:
        _discard(campaign)
        raise
    seat.campaign.refresh_from_db()
    return seat


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    """Events trust their log, so a damaged one can fail in any way at all."""
    try:
        yield
    except (Refusal, msgspec.DecodeError) as error:
        cause = shortened(str(error), 200).rstrip(".")
        if cause.startswith("Invalid value") and cause.endswith(".event`"):
            raise Refusal(f"There is an unknown event {where}: {cause}. It may be newer. {UPGRADE}") from error
        raise Refusal(f"This file is damaged {where}: {cause}.") from error
    except Exception as error:
        raise Refusal(f"This file is damaged {where}: that cannot follow from the entries before it.") from error


def _read(game: AnyGame, file: CampaignFile, voided: set[int]) -> Iterator[tuple[Record, datetime]]:
    read_events = codec(game).read_events
    for seq, raw in enumerate(file.entries, 1):
        with _blaming(f"at entry {seq}"):
            require(len(raw) <= ENTRY_SIZE_LIMIT, f"an entry can be up to {ENTRY_SIZE_LIMIT // MEGABYTE} MB")
            entry = _ENTRY.decode(raw)
            require(entry.seq == seq, f"entry {entry.seq} stands in its place")
            read = Record(seq, entry.seat, read_events(entry.events), seq in voided), entry.at.astimezone(UTC)
        yield read


def _undone(game: AnyGame, file: CampaignFile) -> set[int]:
    voided: set[int] = set()
    for record, _ in _read(game, file, voided):
        for undone in record.undoes:
            with _blaming(f"at entry {record.seq}"):
                require(0 < undone < record.seq and undone not in voided, "it undoes an entry that is not standing")
            voided.add(undone)
    return voided


def _prove(game: AnyGame, file: CampaignFile, voided: set[int]) -> None:
    """Replay in memory, and draw everything that any seat could be shown."""
    head = load.empty(0, game)
    draw_entry = macro("play/entry.html:entry")
    started = time.thread_time()
    for record, _ in _read(game, file, voided):
        with _blaming(f"at entry {record.seq}"):
            require(len(record.events) <= EVENT_LIMIT, f"an entry holds at most {EVENT_LIMIT:,} events")
            stored = write(record.events)
            require("\\u0000" not in stored or not _NUL.search(stored), "it holds a NUL character")
            head = head.after([record])
            require(record.seat is None or record.seat in head.table.seats, "its seat does not exist")
            require(0 <= game.phases(head.table.play).night <= NIGHT_LIMIT, "there is no such night")
            require(len(head.table.seats) <= EVER_SEATED_LIMIT, f"a campaign can have had {EVER_SEATED_LIMIT:,} seats")
            draw_entry(record, record.lines)
        allowed = SECONDS_ALLOWED + SECONDS_AN_ENTRY * record.seq
        require(time.thread_time() - started < allowed, f"This file takes too long to replay, by entry {record.seq}.")
    with _blaming("in its header"):
        require(1970 <= file.created.year < 9999, "it was not created at a possible time")
    with _blaming("at its end"):
        check(game, head.table)
        require(all(0 < number <= CHARACTER_LIMIT for number in head.table.cast), "a character is misnumbered")
        screens = Screens(head)
        for actor in screens.actors.values():
            _draw_screen(screens, actor)


def _draw_screen(screens: Screens, actor: Actor) -> None:
    opened = (screens.drawer(actor, key) for key, _ in drawers(actor.role))
    for panels in (*screens.whole(actor).values(), *opened):
        html.Renderer().slot(panels)


def _write_log(head: Version, file: CampaignFile, voided: set[int]) -> list[Version]:
    """Returns the heads that deserve a snapshot, the newest last."""
    chunk: list[Row] = []
    recent: list[Version] = []
    for record, at in _read(head.game, file, voided):
        with _blaming(f"at entry {record.seq}"):
            draft = commit.drafted(head, head.after([record]), record, f"imported {record.seq}", at)
        head = draft.step.after
        chunk.append(draft.entry)
        last = record.seq == len(file.entries)
        if last or record.seq % commit.SNAPSHOT_EVERY == 0:
            recent = [*recent, head][-commit.SNAPSHOTS_KEPT :]
        if last or len(chunk) == CHUNK:
            with transaction.atomic():
                insert(Entry, chunk)
            chunk = []
    return recent


def _open(recent: list[Version], file: CampaignFile) -> None:
    head = recent[-1]
    start = load.empty(head.campaign, head.game)
    projections.write([projections.Transition(start, head, revisions(start, head))])
    for kept in recent:
        load.snapshot(kept)
    invite = new_token() if file.invitation_open else None
    Campaign.objects.filter(pk=head.campaign).update(created=file.created, invite=invite)


def _discard(campaign: Campaign) -> None:
    entries = Entry.objects.filter(campaign=campaign)
    for after in reversed(range(0, entries.count(), CHUNK * 10)):
        entries.filter(seq__gt=after).delete()
    campaign.delete()
