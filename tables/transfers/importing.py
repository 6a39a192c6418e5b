"""Making a campaign from a file: validate all of it, write the log in chunks, and only then give it seats."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import msgspec
from django.db import Error
from django.utils import timezone
from msgspec import Raw

from rules.core.refusal import Refusal, require
from rules.core.table import Actor, Role
from rules.core.text import shortened
from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.drawers import drawers
from rules.shared.imports import ImportedWithoutSecrets
from rules.shared.seating.cast import CHARACTER_LIMIT
from rules.shared.seating.seats import EVER_SEATED_LIMIT
from tables.campaigns import space
from tables.campaigns.models import Campaign, Seat, new_token
from tables.campaigns.space import MEGABYTE
from tables.limits.long_work import short_transaction, steps
from tables.pictures import album
from tables.play.log import commit, load, projections, rebuild
from tables.play.log.discarding import LEASE, clear_abandoned, discard
from tables.play.log.load import Version
from tables.play.log.projections import Transition
from tables.play.log.sql import Row, insert
from tables.play.models import Entry
from tables.play.render import html
from tables.play.render.screens import Screens
from tables.templating import macro
from tables.transfers import world_rows
from tables.transfers.campaign_file import UPGRADE, CampaignFile, FileEntry, read_entry

# Of the state that a log adds up to, which every worker holds whole. The limits on play keep it far smaller.
STATE_LIMIT = 10 * MEGABYTE
# How many times larger than the entries their recorded sheet changes may be. In play they are smaller.
GROWTH_LIMIT = 10
EVENT_LIMIT = 5_000
NIGHT_LIMIT = 20_000
# Real play replays ten times faster than this. A file built so that each entry costs more than the last does not.
SECONDS_ALLOWED, SECONDS_AN_ENTRY = 20, 0.002

CANNOT_FOLLOW = "that cannot follow from the entries before it."
_NO_EVENTS = re.compile(rb'"events"\s*:\s*\[\s*\]')
_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")  # which Postgres cannot store, and nobody can type


def restore(
    file: CampaignFile,
    admit: Callable[[], None] = lambda: None,
    hand_over: Callable[[Seat], None] = lambda seat: None,
) -> Seat:
    """The first GM's seat in a new campaign, or a `Refusal` raised.

    `admit` may refuse a valid file before anything is stored. `hand_over` runs in the last transaction.
    """
    game, file = GAMES[file.header.game], _with_notice(file)
    voided = _undone(game, file.entries)
    _validate(game, file, voided)
    with _damage_at("in its World"):
        world_rows.check(file.world)
    world_size = sum(len(msgspec.json.encode(row)) for row in steps(file.world))
    space.require_room(None, sum(map(len, steps(file.entries))) + world_size)
    admit()
    pictures = album.unpack(file.pictures)
    clear_abandoned()
    campaign = Campaign.objects.create(game=game.slug, invite=None)
    try:
        recent = _write_log(load.empty(campaign.pk, game), file, voided)
        _write_world(campaign, file, pictures)
        _renew_lease(campaign.pk)
        seating = rebuild.write_rows(recent)
        space.charge(campaign.pk, world_size)
        with short_transaction():
            _open(seating, file)
            seat = campaign.seats.filter(role=Role.GM, removed=False).earliest("number")
            hand_over(seat)
    except BaseException:
        discard(campaign.pk)
        raise
    seat.campaign.refresh_from_db()
    return seat


def _with_notice(file: CampaignFile) -> CampaignFile:
    """With a last entry that says what the export withheld, if it withheld anything."""
    whispers, cards = file.header.whispers_left_out, file.header.cards_dealt_afresh
    if file.header.version < 3:  # Their headers do not say, but a whisper that was left out leaves an empty entry.
        whispers = cards = any(_NO_EVENTS.search(entry) for entry in steps(file.entries))
    if not whispers and not cards:
        return file
    notice = FileEntry(
        len(file.entries) + 1, timezone.now(), None, Raw(write([ImportedWithoutSecrets(whispers, cards)]))
    )
    return msgspec.structs.replace(file, entries=[*steps(file.entries), msgspec.json.encode(notice)])


@contextmanager
def _damage_at(where: str) -> Iterator[None]:
    """Turn any error into a refusal that names the place. Events do not check their input, so any can occur."""
    try:
        yield
    except (Refusal, msgspec.DecodeError) as error:
        cause = shortened(str(error), 200).rstrip(".")
        if cause.startswith("Invalid value") and cause.endswith(".event`"):
            raise Refusal(f"There is an unknown event {where}: {cause}. It may be newer. {UPGRADE}") from error
        raise Refusal(f"This file is damaged {where}: {cause}.") from error
    except Exception as error:
        raise Refusal(f"This file is damaged {where}: {CANNOT_FOLLOW}") from error


def _read(game: AnyGame, entries: Iterable[tuple[int, bytes]], voided: set[int]) -> Iterator[tuple[Record, datetime]]:
    read_events = codec(game).read_events
    started = time.thread_time()
    for seq, raw in entries:
        allowed = SECONDS_ALLOWED + SECONDS_AN_ENTRY * seq
        require(time.thread_time() - started < allowed, f"This file takes too long to replay, by entry {seq}.")
        with _damage_at(f"at entry {seq}"):
            entry = read_entry(raw)
            require(entry.seq == seq, f"entry {entry.seq} stands in its place")
            read = Record(seq, entry.seat, read_events(entry.events), seq in voided), entry.at.astimezone(UTC)
        yield read


def _undone(game: AnyGame, entries: list[bytes]) -> set[int]:
    voided: set[int] = set()
    # JSON can spell any letter as an escape.
    undos = ((seq, raw) for seq, raw in enumerate(steps(entries), 1) if b'"undone"' in raw or b"\\u00" in raw)
    for record, _ in _read(game, undos, voided):
        for undone in record.undoes:
            with _damage_at(f"at entry {record.seq}"):
                require(0 < undone < record.seq and undone not in voided, "it undoes an entry that is not standing")
            voided.add(undone)
    return voided


def _validate(game: AnyGame, file: CampaignFile, voided: set[int]) -> None:
    """Replay in memory, and render everything that any seat could be shown."""
    head = load.empty(0, game)
    render_entry = macro("play/entry.html:entry")
    unmeasured = 0
    for record, _ in _read(game, enumerate(steps(file.entries, "Checking it"), 1), voided):
        with _damage_at(f"at entry {record.seq}"):
            require(len(record.events) <= EVENT_LIMIT, f"an entry holds at most {EVENT_LIMIT:,} events")
            stored = write(record.events)
            require("\\u0000" not in stored or not _NUL.search(stored), "it holds a NUL character")
            head = head.after([record])
            require(record.seat is None or record.seat in head.table.seats, "its seat does not exist")
            require(0 <= game.phases(head.table.play).night <= NIGHT_LIMIT, "there is no such night")
            require(len(head.table.seats) <= EVER_SEATED_LIMIT, f"a campaign can have had {EVER_SEATED_LIMIT:,} seats")
            render_entry(record, record.lines)
        if (unmeasured := unmeasured + len(stored)) > MEGABYTE or record.seq == len(file.entries):
            size, unmeasured = len(msgspec.json.encode(head.table)), 0
            require(size <= STATE_LIMIT, f"A campaign's sheets and tables can be up to {STATE_LIMIT // MEGABYTE} MB.")
    with _damage_at("in its header"):
        require(1970 <= file.header.created.year < 9999, "it was not created at a possible time")
    with _damage_at("at its end"):
        check(game, head.table)
        require(all(0 < number <= CHARACTER_LIMIT for number in head.table.cast), "a character is misnumbered")
        screens = Screens(head)
        for actor in steps(screens.actors.values()):
            _render_screen(screens, actor)


def _render_screen(screens: Screens, actor: Actor) -> None:
    opened = (screens.drawer(actor, key) for key, _ in drawers(actor.role))
    for panels in (*screens.whole(actor).values(), *opened):
        html.Renderer().slot(panels)


def _write_log(start: Version, file: CampaignFile, voided: set[int]) -> list[Version]:
    stored: dict[int, Row] = {}
    room = STATE_LIMIT + GROWTH_LIMIT * sum(map(len, steps(file.entries)))

    def records() -> Iterator[Record]:
        for record, at in _read(start.game, enumerate(steps(file.entries, "Storing it"), 1), voided):
            stored[record.seq] = commit.stored_columns(record, f"imported {record.seq}", at)
            yield record

    def store(rows: list[Row]) -> None:
        nonlocal room
        room -= sum(len(row["changes"]) for row in rows)
        require(room > 0, "This file's history would take far more room than any that was played.")
        _renew_lease(start.campaign)
        insert(Entry, [row | stored.pop(row["seq"]) for row in rows])

    try:
        return rebuild.derive(start, records(), store)
    except (Refusal, Error):
        raise
    except Exception as error:
        raise Refusal(f"This file is damaged at entry {max(stored)}: {CANNOT_FOLLOW}") from error


def _write_world(campaign: Campaign, file: CampaignFile, pictures: dict[str, album.Converted]) -> None:
    """Before the log's rows are written, so that play's people and threads find the pages that they have."""
    world_rows.store(campaign.pk, file.world, lambda: _renew_lease(campaign.pk))
    for owner, converted in pictures.items():
        with short_transaction():
            _renew_lease(campaign.pk)
            version = album.keep(campaign.pk, owner, converted).version
            campaign.pages.filter(key=owner.removeprefix("page-")).update(picture=version)


def _renew_lease(campaign: int) -> None:
    now = timezone.now()
    renewed = Campaign.objects.filter(pk=campaign, created__gt=now - LEASE).update(created=now)
    require(renewed, "The server stalled during the import. Try again.")


def _open(seating: Transition, file: CampaignFile) -> None:
    campaign = seating.after.campaign
    _renew_lease(campaign)
    projections.write([seating])
    invite = new_token() if file.header.invitation_open else None
    Campaign.objects.filter(pk=campaign).update(created=file.header.created, invite=invite)
