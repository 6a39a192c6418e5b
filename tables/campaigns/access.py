"""Fetches the visitor's seat and authorises them in one step, and builds the links that grant seats."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.urls import reverse

from rules.core.table import Actor, Role
from tables.campaigns.models import Seat


class NoSeat(Http404):
    """The visitor holds no seat at this address, whether or not a table is there."""

    def __init__(self, slug: str) -> None:
        self.slug = slug


def held_seat(user: int | None, slug: str) -> Seat | None:
    if user is None:
        return None
    return Seat.objects.select_related("campaign").filter(holder__user=user, campaign__slug=slug).first()


def my_seat(request: HttpRequest, slug: str) -> Seat:
    seat = held_seat(request.user.pk, slug)
    if seat is None:
        raise NoSeat(slug)
    return seat


def my_gm_seat(request: HttpRequest, slug: str) -> Seat:
    seat = my_seat(request, slug)
    if not seat.is_gm:
        raise PermissionDenied
    return seat


def reader(seat: Seat) -> Actor:
    """The actor whose view of the log this seat is shown."""
    return Actor(seat.number, seat.name, Role(seat.role))


def origin(request: HttpRequest) -> str:
    """The scheme and host at which other people reach this server."""
    return str(settings.PUBLIC_URL) or f"{request.scheme}://{request.get_host()}"


def invite_link(origin: str, token: str | None) -> str:
    return origin + reverse("join", args=[token]) if token else ""


def seat_link(origin: str, seat: Seat) -> str:
    return origin + reverse("claim_seat", args=[seat.key])
