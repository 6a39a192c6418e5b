"""What has happened at a table while a seat was away."""

from datetime import datetime

from rules.engine.record import Record
from rules.shared.together.addressed import Address, addressed_to
from tables.campaigns import access
from tables.campaigns.models import Seat
from tables.play.log import load
from tables.play.log.load import Version

# Entries. Notices and catching up look no further back.
RECENT = 1_000


def unseen(head: Version, seat: Seat, after: int) -> list[Record]:
    """The recent entries after this one, and after the seat's own last."""
    records = load.records(head.campaign, head.game, max(after, head.seq - RECENT), head.seq)
    own = max((record.seq for record in records if record.seat == seat.number), default=0)
    return [record for record in records if record.seq > own]


def addresses(head: Version, seat: Seat, records: list[Record]) -> list[Address]:
    return list(addressed_to(access.reader(seat), head.game, head.table, records))


def has_news_of_move(seat: Seat, records: list[Record], told: datetime | None) -> bool:
    """Whether play has moved on unseen, and the seat has not been told so since it was last here."""
    already = told is not None and (seat.active is None or seat.active < told)
    return not already and any(not event.lasting for record in records for event in record.events)
