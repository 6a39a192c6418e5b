"""Whether a browser may sit at a table, when its socket opens and for as long as it stays open."""

from collections.abc import Collection, Sequence

from django.contrib.sessions.models import Session
from django.utils import timezone
from msgspec import Struct

from tables.accounts.logins import logins_of
from tables.campaigns.models import Holder, Seat


class Caller(Struct, frozen=True):
    session: str  # as its cookie has it
    slug: str


class Ticket(Struct, frozen=True):
    """All that a socket's admission rests on. While the database still says this, it stands."""

    session: str
    holder: int
    seat: int
    password: str  # its hash: a new one signs the user's other sessions out, but leaves their rows


def admit(callers: Sequence[Caller]) -> list[tuple[Seat, Ticket] | None]:
    """Two queries, however many call at once, as all of a worker's seats do after a restart."""
    logins = logins_of({caller.session for caller in callers})
    holders = Holder.objects.select_related("user", "seat__campaign").filter(
        user__in={login.user for login in logins.values()}, campaign__slug__in={caller.slug for caller in callers}
    )
    held = {(holder.user_id, holder.seat.campaign.slug): holder for holder in holders}

    def admitted(caller: Caller) -> tuple[Seat, Ticket] | None:
        login = logins.get(caller.session)
        if not (login and (holder := held.get((login.user, caller.slug))) and login.stands_for(holder.user)):
            return None
        return holder.seat, Ticket(caller.session, holder.pk, holder.seat_id, holder.user.password)

    return [admitted(caller) for caller in callers]


def lapsed(tickets: Collection[Ticket]) -> set[Ticket]:
    sessions = Session.objects.filter(pk__in=[ticket.session for ticket in tickets], expire_date__gt=timezone.now())
    holders = Holder.objects.filter(pk__in=[ticket.holder for ticket in tickets])
    live, held = set(sessions.values_list("pk", flat=True)), set(holders.values_list("pk", "seat", "user__password"))
    return {
        ticket
        for ticket in tickets
        if ticket.session not in live or (ticket.holder, ticket.seat, ticket.password) not in held
    }
