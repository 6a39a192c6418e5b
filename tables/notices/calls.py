"""Discord's "Your move": whom it calls, and in what words."""

from collections.abc import Iterable, Iterator

from django.urls import reverse

from rules.core.text import listed
from rules.shared.together.waiting import waited_for
from tables.chronicle import markdown
from tables.notices import attention
from tables.notices.models import Ping, Receiver
from tables.play.log import load
from tables.play.log.load import Version


def untold(receiver: Receiver, head: Version) -> Iterator[Ping]:
    for ping in _pings(receiver, waited_for(head.game, head.table)):
        seat = ping.seat
        records = attention.unseen(head, seat, seat.seen)
        since = [record for record in records if not ping.sent or record.at > load.milliseconds(ping.sent)]
        nudged = any(address.how == "nudge" for address in attention.addresses(head, seat, since))
        if nudged or attention.has_news_of_move(seat, records, ping.sent):
            yield ping


def text(receiver: Receiver, seats: Iterable[int]) -> str:
    names = (
        f"<@{ping.discord_id}>" if ping.discord_id else markdown.for_discord(markdown.plain(ping.seat.name))
        for ping in _pings(receiver, seats)
    )
    link = receiver.origin + reverse("table", args=[receiver.campaign.slug])
    return markdown.messages(f"Your move, {listed(names)}. {link}")[0]


def _pings(receiver: Receiver, seats: Iterable[int]) -> Iterator[Ping]:
    for seat in receiver.campaign.seats.filter(number__in=seats).order_by("number"):
        yield Ping.objects.filter(seat=seat).first() or Ping(seat=seat)
