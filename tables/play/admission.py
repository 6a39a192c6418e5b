"""Whether a browser may sit at a table, when its socket opens and for as long as it stays open."""

from collections.abc import Collection

from django.contrib.sessions.models import Session
from django.utils import timezone
from msgspec import Struct

from tables.accounts.guests import signed_in
from tables.campaigns.models import Holder, Seat


class Ticket(Struct, frozen=True):
    """All that a socket's admission rests on. While the database still says this, it stands."""

    session: str
    holder: int
    seat: int
    password: str  # its hash: a new one signs the user's other sessions out, but leaves their rows


def admit(session: str, slug: str) -> tuple[Seat, Ticket] | None:
    user = signed_in(session)
    if user is None:
        return None
    holder = Holder.objects.select_related("seat__campaign").filter(user=user, campaign__slug=slug).first()
    return (holder.seat, Ticket(session, holder.pk, holder.seat_id, user.password)) if holder else None


def lapsed(tickets: Collection[Ticket]) -> set[Ticket]:
    sessions = Session.objects.filter(pk__in=[ticket.session for ticket in tickets], expire_date__gt=timezone.now())
    holders = Holder.objects.filter(pk__in=[ticket.holder for ticket in tickets])
    live, held = set(sessions.values_list("pk", flat=True)), set(holders.values_list("pk", "seat", "user__password"))
    return {
        ticket
        for ticket in tickets
        if ticket.session not in live or (ticket.holder, ticket.seat, ticket.password) not in held
    }
