"""The card that tells a seat what it missed during a long absence."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rules.core.story import Kind
from rules.core.table import actors
from tables.campaigns import access
from tables.notices import attention
from tables.play.log import load

MOST_SHOWN = 5


@require_safe
@never_cache
def since(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    head, reader = load.latest(seat.campaign_id, seat.campaign.rules), access.reader(seat)
    records = attention.unseen(head, seat, _seq(request.GET.get("after", "")))
    actor = actors(head.table).get(seat.number, reader)
    mine = {*actor.characters, *actor.lent}
    happened = [
        line
        for record in records
        for event in filter(record.stands, record.events)
        if mine.intersection(event.about())
        for line in event.tell()
        if line.kind in (Kind.STORY, Kind.DETAIL, Kind.CORRECTION)
        and reader.may_read(line.audience)
        and not line.writing
    ]
    # A loss, such as a forfeited call, is not crowded out by the bookkeeping that follows it.
    places = sorted(range(len(happened)), key=lambda n: (happened[n].tone == "bad", happened[n].kind is Kind.STORY))
    # The latest of each kind from each person.
    addresses = {(address.how, address.by): address for address in attention.addresses(head, seat, records)}
    context = {
        "campaign": seat.campaign,
        "happened": [happened[place].text for place in sorted(places[-MOST_SHOWN:])],
        "more": max(len(happened) - MOST_SHOWN, 0),
        "character": min(mine, default=0),
        "addresses": list(addresses.values())[-2 * MOST_SHOWN :],
    }
    return render(request, "notices/since.html", context)


def _seq(typed: str) -> int:
    return int(typed) if re.fullmatch(r"\d{1,9}", typed, re.A) else 0
