"""A campaign as a file: whole for the operator, or without what the GM who asks may not see."""

from collections.abc import Iterator
from datetime import datetime
from random import Random

from msgspec import Raw

from rules.engine.codec import codec, write
from rules.engine.record import Record
from rules.engine.table import Actor
from tables.campaigns.models import Campaign
from tables.play.models import Entry
from tables.transfers import campaign_file, withholding
from tables.transfers.campaign_file import FiledEntry, Header

Row = tuple[int, datetime, int | None, str, bool]


def export(campaign: Campaign, gm: Actor | None = None) -> Iterator[bytes]:
    # One statement, so the cut is consistent whatever is played or undone meanwhile.
    log = Entry.objects.filter(campaign=campaign).order_by("seq")
    rows = list(log.values_list("seq", "at", "seat", "events", "voided"))
    header = Header(
        campaign_file.FORMAT, campaign_file.VERSION, campaign.game, campaign.created, bool(campaign.invite), len(rows)
    )
    whole = (FiledEntry(seq, at, seat, Raw(events)) for seq, at, seat, events, _ in rows)
    return campaign_file.encode(header, whole if gm is None else _as_seen_by(gm, campaign, rows))


def _as_seen_by(gm: Actor, campaign: Campaign, rows: list[Row]) -> Iterator[FiledEntry]:
    read = codec(campaign.rules).read_events

    def records() -> Iterator[Record]:
        return (Record(seq, seat, read(events), voided) for seq, _, seat, events, voided in rows)

    # Seeded by nothing secret, so that exporting again gives the same file and no new clue.
    chance = Random(campaign.created.isoformat())
    swaps = withholding.plan_swaps(campaign.rules, records(), gm, chance)
    at = campaign.created
    for row, record in zip(rows, withholding.withheld(records(), gm, swaps), strict=True):
        # An entry left empty says neither who whispered nor when.
        at = row[1] if record.events else at
        yield FiledEntry(record.seq, at, record.seat if record.events else None, Raw(write(record.events)))
