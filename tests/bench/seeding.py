"""Store campaigns in mid-play with a session for each seat, far faster than joining by the pages would.

It runs as a process of its own, under the server's settings, and prints the bookings as JSON.
"""

import sys
from datetime import timedelta
from random import Random
from secrets import token_hex

from msgspec import json

from config.commands.startup import with_database
from rules.registry import GAMES
from rules.table.rehearsal import Rehearsal
from tests.bench.table import SEATS, Booking, Ticket

NAMES = ("Ada", "Bram", "Cleo", "Dev", "Esme", "Femi")


def rehearsed(game, entries, seed):
    # Names differ between tables, or the server's caches would serve one table with another's panels.
    gm, *players = (f"{name} {Random(seed).randrange(10_000)}" for name in NAMES[:SEATS])
    rehearsal = Rehearsal(GAMES[game], players, gm=gm, name=f"{gm}’s table", seed=seed)
    while len(rehearsal.log) < entries:
        assert rehearsal.press_first()
    return rehearsal


def stored(rehearsal):
    from django.utils import timezone

    from tables.campaigns.models import Campaign
    from tables.play import log, moves, rows
    from tables.play.changes import revisions
    from tables.play.models import Entry

    campaign = Campaign.objects.create(game=rehearsal.game.slug)
    first = head = log.empty(campaign.pk, rehearsal.game)
    entries = []
    for entry in rehearsal.log:
        record = log.Record(entry.seq, entry.seat, entry.events)
        before, head = head, head.after([record])
        entries.append(moves.drafted(before, head, record, token_hex(16), timezone.now()).entry)
        if head.seq == len(rehearsal.log) // 100 * 100:
            moves.snapshot(head)
    Entry.objects.bulk_create(entries)
    rows.write([rows.Step(first, head, revisions(first, head))])
    return campaign


def tickets(campaign):
    from django.conf import settings
    from django.contrib import auth
    from django.contrib.sessions.backends.db import SessionStore
    from django.utils import timezone

    from tables.accounts.models import User
    from tables.campaigns.models import Holder
    from tables.play.consumer import page_version

    seats = list(campaign.seats.order_by("number"))
    guests = User.objects.bulk_create(
        User(username=f"guest {token_hex(16)}", name=seat.name, password=f"!{token_hex(20)}") for seat in seats
    )
    Holder.objects.bulk_create(
        Holder(user=guest, campaign=campaign, seat=seat) for guest, seat in zip(guests, seats, strict=True)
    )
    store = SessionStore()
    sessions = store.model.objects.bulk_create(
        store.model(
            session_key=token_hex(16),
            expire_date=timezone.now() + timedelta(days=1),
            session_data=store.encode(
                {
                    auth.SESSION_KEY: str(guest.pk),
                    auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
                    auth.HASH_SESSION_KEY: guest.get_session_auth_hash(),
                }
            ),
        )
        for guest in guests
    )
    return [
        Ticket(f"{settings.SESSION_COOKIE_NAME}={session.session_key}", page_version(seat.role))
        for session, seat in zip(sessions, seats, strict=True)
    ]


@with_database
def main():
    from django.db import transaction

    bookings = []
    with transaction.atomic():
        for game, entries, seed in json.decode(sys.stdin.read()):
            rehearsal = rehearsed(game, entries, seed)
            campaign = stored(rehearsal)
            bookings.append(Booking(campaign.slug, game, len(rehearsal.log), tickets(campaign)))
    print(json.encode(bookings).decode())


if __name__ == "__main__":
    main(sys.argv[1])
