"""Writing a campaign file: all of it for the operator, or only what the GM who asks may see."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from random import Random

from msgspec import Raw

from rules.core.table import Actor
from rules.engine.codec import codec, write
from rules.engine.record import Record
from tables.campaigns.models import Campaign
from tables.limits.long_work import draining, steps
from tables.pictures import album
from tables.play.models import Entry
from tables.transfers import withholding, world_rows
from tables.transfers.campaign_file import FORMAT, VERSION, FileEntry, Header, encode


def export(campaign: Campaign, gm: Actor | None = None) -> Iterator[bytes]:
    # Before the log, so that every page that play made has its move in the file.
    world, pictures = list(world_rows.rows_of(campaign)), album.packed(campaign.pk)
    # One statement, so the file shows one moment whatever is played or undone meanwhile.
    log = Entry.objects.filter(campaign=campaign).order_by("seq")
    stored = log.values_list("seq", "at", "seat", "events", "voided").iterator()
    rows = list(steps(stored, "Reading the log", log.count()))
    header = Header(FORMAT, VERSION, campaign.game, campaign.created, bool(campaign.invite), len(rows))
    entries = [FileEntry(seq, at, seat, Raw(events)) for seq, at, seat, events, _ in steps(rows)]
    if gm is None:
        return encode(header, draining(entries, "Writing the file"), world, pictures)
    read = codec(campaign.rules).read_events

    def records(some: Iterable[tuple[int, datetime, int | None, str, bool]]) -> Iterator[Record]:
        return (Record(seq, seat, read(events), voided) for seq, _, seat, events, voided in some)

    # Seeded by nothing secret, so that exporting again gives the same file and no new clue.
    chance = Random(campaign.created.isoformat())
    swaps = withholding.plan_swaps(campaign.rules, records(steps(rows, "Finding its secrets")), gm, chance)
    header.cards_dealt_afresh = bool(swaps)
    at, told = campaign.created, withholding.withheld(records(draining(rows, "Leaving them out")), gm, swaps)
    for entry, record in zip(entries, told, strict=True):
        header.whispers_left_out |= len(record.events) < len(read(entry.events))
        if not record.events:  # An entry left empty says neither who whispered nor when.
            entry.at, entry.seat = at, None
        at, entry.events = entry.at, Raw(write(record.events))
    return encode(header, draining(entries, "Writing the file"), world, pictures)
