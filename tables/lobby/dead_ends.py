"""The 404 page. It tells someone who had a seat why they lost it, and a stranger nothing about any table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from rules.shared.seating.roles import SeatRemoved
from tables.campaigns.access import NoSeat
from tables.campaigns.models import LastSeat, Seat
from tables.play.log import load


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, NoSeat):
        response = render(request, "campaigns/no_seat.html", {"cause": _cause(request, exception.slug)}, status=404)
    else:
        response = render(request, "404.html", status=404)
    add_never_cache_headers(response)
    return response


def _cause(request: HttpRequest, slug: str) -> str:
    if not request.user.is_authenticated:
        return "signed out"
    last = LastSeat.objects.filter(user=request.user.pk, slug=slug).first()
    if last is None:
        return "stranger"
    if last.seat is None:
        return "deleted"
    if not last.seat.removed:
        return "reissued"
    return "left" if _left(last.seat) else "removed"


def _left(seat: Seat) -> bool:
    """Someone who leaves removes their own seat, and that is the last move that it makes."""
    campaign = seat.campaign
    last = campaign.entries.filter(seat=seat.number).order_by("seq").last()
    events = load.records(campaign.pk, campaign.rules, last.seq - 1, last.seq)[0].events if last else ()
    return any(isinstance(event, SeatRemoved) and event.seat == seat.number for event in events)
