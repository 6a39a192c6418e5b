"""Store campaigns in mid-play with a session for each seat, far faster than joining by the pages would.

It runs as a process of its own, under the server's settings, and prints the bookings as JSON.
"""

import sys
from datetime import timedelta
from io import BytesIO
from secrets import token_hex

from msgspec import json

from config.cli.startup import with_database
from rules.registry import GAMES
from tests.bench.table import SEATS, Booking

NAMES = ("Ada", "Bram", "Cleo", "Dev", "Esme")


def cookies(campaign):
    from django.conf import settings
    from django.contrib import auth
    from django.contrib.sessions.backends.db import SessionStore
    from django.utils import timezone

    from tables.accounts.models import User
    from tables.campaigns.models import Holder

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
    return [f"{settings.SESSION_COOKIE_NAME}={session.session_key}" for session in sessions]


def _routes(patterns, outer=()):
    """Each with the names of its parameters."""
    for route in patterns:
        names = (*outer, *route.pattern.converters)
        yield from _routes(route.url_patterns, names) if hasattr(route, "url_patterns") else [(route, names)]


def addresses(campaign):
    """The site's routes, by name, filled in for a campaign that has pages and pictures."""
    from django.urls import get_resolver, reverse

    from tables.chronicle.models import SharedLink

    shared = SharedLink.objects.get_or_create(campaign=campaign)[0].token
    tokens = {"join": campaign.invite, "claim_seat": campaign.seats.get(number=2).key}
    sitter = campaign.characters.exclude(portrait="").earliest("number")
    last_whole_night = campaign.night - 1 if campaign.night > 1 else campaign.night
    found, page = {}, campaign.pages.exclude(picture="").get()
    for route, names in _routes(get_resolver().url_patterns):
        of_night = "nights/" in str(route.pattern)
        values = {
            "slug": campaign.game if route.name == "rules" else campaign.slug,
            "token": tokens.get(route.name, shared),
            "which": last_whole_night if of_night else sitter.number,
            "number": 2,
            "key": page.key,
            "size": "large",
        }
        if "seq" not in names:  # Those are forms for one seat's own words.
            found[route.name] = reverse(route.name, kwargs={name: values[name] for name in names})
    return found


@with_database
def main(with_addresses):
    from django.db import transaction

    from tables.transfers import campaign_file, importing
    from tests.bench.storied import storied
    from tests.support.autoplay import build

    bookings = []
    with transaction.atomic():
        for game, entries, seed in json.decode(sys.stdin.read()):
            # Names differ between tables, or the server's caches would serve one table with another's panels.
            players = [f"{name} {seed % 10_000}" for name in NAMES]
            if with_addresses:
                file = storied(GAMES[game], players, seed, lambda player, most=entries: len(player.nights) >= most)
                campaign = importing.restore(campaign_file.read(BytesIO(file))).campaign
            else:
                campaign = build(GAMES[game], max(entries, SEATS), players, seed).campaign
            seq = campaign.entries.count()  # It may be a few more than were asked for.
            pages = addresses(campaign) if with_addresses else {}
            bookings.append(Booking(campaign.slug, game, seq, cookies(campaign), pages))
    print(json.encode(bookings).decode())


if __name__ == "__main__":
    main(sys.argv[1], with_addresses="--addresses" in sys.argv)
