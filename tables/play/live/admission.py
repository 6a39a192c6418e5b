"""Authorises sockets: when they open, and again for as long as they stay open."""

from collections.abc import Collection, Sequence

from django.contrib.sessions.models import Session
from django.utils import timezone
from msgspec import Struct

from tables.accounts.sessions import user_of
from tables.campaigns.models import Holder, Seat


class Caller(Struct, frozen=True):
    session: str  # the key from its cookie
    slug: str


class Ticket(Struct, frozen=True):
    """The stored values that a socket was admitted on. If any of them changes, it must be admitted again."""

    session: str
    holder: int
    seat: int
    # A change in either signs the user's other sessions out, but leaves their rows.
    password: str
    sign_outs: int


def admit(callers: Sequence[Caller]) -> list[tuple[Seat, Ticket] | None]:
    """Each caller's seat and ticket, or None for one who holds no seat at that table."""
    users = {key: user for key in {caller.session for caller in callers} if (user := user_of(key))}
    holders = Holder.objects.select_related("seat__campaign").filter(
        user__in=users.values(), campaign__slug__in={caller.slug for caller in callers}
    )
    held = {(holder.user_id, holder.seat.campaign.slug): holder for holder in holders}

    def admitted(caller: Caller) -> tuple[Seat, Ticket] | None:
        if (user := users.get(caller.session)) and (holder := held.get((user.pk, caller.slug))):
            return holder.seat, Ticket(caller.session, holder.pk, holder.seat_id, user.password, user.sign_outs)
        return None

    return [admitted(caller) for caller in callers]


def lapsed(tickets: Collection[Ticket]) -> set[Ticket]:
    """Those that no longer match the database, in two queries."""
    sessions = Session.objects.filter(pk__in=[ticket.session for ticket in tickets], expire_date__gt=timezone.now())
    holders = Holder.objects.filter(pk__in=[ticket.holder for ticket in tickets])
    live = set(sessions.values_list("pk", flat=True))
    held = set(holders.values_list("pk", "seat", "user__password", "user__sign_outs"))
    return {
        ticket
        for ticket in tickets
        if ticket.session not in live or (ticket.holder, ticket.seat, ticket.password, ticket.sign_outs) not in held
    }
