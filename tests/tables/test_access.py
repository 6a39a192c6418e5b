"""Every route against every role. `tests/rules` does the same for every move."""

from copy import deepcopy
from io import BytesIO

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from rules.core.table import Role
from rules.shared.seating.roles import RemoveSeat
from rules.shared.together.evening import SetEvening
from rules.shared.writing.talk import Say
from tables.accounts.models import User
from tables.chronicle.models import SharedLink
from tables.lobby import seats
from tables.pictures import album
from tables.pictures.converter import convert
from tables.profiles.editing import set_portrait
from tests.tables import photos
from tests.tables.photos import plain
from tests.tables.stored import Stored
from tests.tables.writers import write_page

ANYONE = {"visitor", "outsider", "removed", "spectator", "player", "gm"}
SEATED = {"spectator", "player", "gm"}
GM = {"gm"}
HISTORY_PAGES = {
    "": [],
    "_web": [],
    "_log": [],
    "_character": [1],
    "_sheet": [1],
    "_night": [1],
    "_markdown": [1],
    "_book": [],
    "_vault": [],
}

# By route: its methods, and who is let in. Holding a link's token is itself the permission.
ROUTES = {
    "home": ("GET POST", ANYONE),
    "rules": ("GET", ANYONE),
    "account": ("GET POST", ANYONE),
    "login": ("GET POST", ANYONE),
    "logout": ("POST", ANYONE),
    "join": ("GET POST", ANYONE),
    "claim_seat": ("GET POST", ANYONE),
    "table": ("GET", SEATED),
    "earlier_entries": ("GET", SEATED),
    "words": ("GET POST", {"player", "gm"}),
    "narrate": ("GET POST", {"player", "gm"}),
    "erase": ("GET POST", SEATED),
    "service_worker": ("GET", ANYONE),
    "manifest": ("GET", SEATED),
    "notices": ("GET POST", SEATED),
    "subscription": ("GET POST", SEATED),
    "since": ("GET", SEATED),
    "evening": ("GET POST", GM),
    "calendar": ("GET", SEATED),
    "set_webhook": ("POST", GM),
    "rules_of_table": ("GET", SEATED),
    "seat_link": ("GET POST", SEATED),
    "manage": ("GET POST", GM),
    "archive": ("POST", GM),
    "invitation": ("POST", GM),
    "reissue": ("GET POST", GM),
    "reissued": ("GET", GM),
    "delete": ("GET POST", GM),
    **{f"history{page}": ("GET", SEATED) for page in HISTORY_PAGES},
    **{f"chronicle{page}": ("GET", ANYONE) for page in HISTORY_PAGES},
    **dict.fromkeys(("profile", "set_portrait"), ("POST", {"player", "gm"})),
    "private_notes": ("POST", {"player"}),
    "portrait": ("GET", SEATED),
    "shared_portrait": ("GET", ANYONE),
    "undone_characters": ("GET POST", SEATED),
    "stale": ("GET", SEATED),
    "shared_stale": ("GET", ANYONE),
    "previously": ("GET POST", SEATED),
    "caption": ("GET POST", {"player", "gm"}),
    "share": ("POST", GM),
    **dict.fromkeys(("world", "page_names", "on_table", "page", "page_mentions"), ("GET", SEATED)),
    **dict.fromkeys(("page_versions", "page_picture"), ("GET", SEATED)),
    **dict.fromkeys(("new_page", "edit_page"), ("GET POST", {"player", "gm"})),
    **dict.fromkeys(("page_action", "set_page_picture"), ("POST", {"player", "gm"})),
    **dict.fromkeys(("gm_screen", "packs", "export_pack"), ("GET", GM)),
    "add_pack": ("POST", GM),
    "export": ("GET", GM),
    "import": ("GET POST", ANYONE),
    "progress": ("GET", ANYONE),
}


def arguments(route, campaign):
    said = campaign.entries.get(words__contains="the player talks").seq
    page = [campaign.slug, campaign.pages.get(name="Clues").key]
    shared = SharedLink.objects.get_or_create(campaign=campaign)[0].token
    own = campaign.characters.filter(owner=2).first().number
    return {
        **{f"history{page}": [campaign.slug, *more] for page, more in HISTORY_PAGES.items()},
        **{f"chronicle{page}": [shared, *more] for page, more in HISTORY_PAGES.items()},
        **dict.fromkeys(("page", "page_mentions", "page_versions", "edit_page"), page),
        **dict.fromkeys(("page_action", "set_page_picture"), page),
        "page_picture": [*page, "small"],
        "rules": [campaign.game],
        "words": [campaign.slug, said, 0, "text"],
        "narrate": [campaign.slug, campaign.entries.filter(seat=2, about__contains=own).earliest("seq").seq],
        **dict.fromkeys(("profile", "private_notes", "set_portrait"), (campaign.slug, own)),
        "portrait": [campaign.slug, own, "small"],
        "shared_portrait": [shared, own, "small"],
        "shared_stale": [shared],
        "join": [campaign.invite],
        "claim_seat": [campaign.seats.get(number=3).key],
        "reissue": [campaign.slug, 3],
        "reissued": [campaign.slug, 3],
    }.get(route, [campaign.slug] if get_resolver().reverse_dict[route][0][0][1] else [])


def client_for(role, stored):
    client = Client()
    if role == "visitor":
        return client
    user = User.objects.create(username=role)
    client.force_login(user)
    if role == "outsider":
        seat = Stored().campaign.seats.get(number=1)
    elif role == "spectator":
        seat = seats.take(stored.campaign, "Wes", Role.SPECTATOR)
    else:
        seat = stored.campaign.seats.get(number=1 if role == "gm" else 2)
    seats.hold(seat, user)
    if role == "removed":
        stored.move(1, RemoveSeat(2))
    return client


def test_every_route_is_listed():
    def names(patterns):
        for pattern in patterns:
            yield from names(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]

    assert sorted(names(get_resolver().url_patterns), key=str) == sorted(ROUTES)


def furnished():
    """A campaign with something behind every route."""
    stored = Stored().press(8)
    stored.move(2, Say("The player talks."))
    set_portrait(stored.campaign.characters.filter(owner=2).first(), convert(plain()))
    stored.move(1, SetEvening(2_000_000_000))
    album.keep(stored.campaign.pk, write_page(stored.campaign, "Clues").owner, album.convert(BytesIO(photos.plain())))
    return stored


@pytest.mark.django_db
@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_route_lets_in_only_its_roles(role, loaded_dice):
    stored = furnished()
    client = client_for(role, stored)
    cookies = client.cookies
    for route, (methods, allowed) in ROUTES.items():
        path = reverse(route, args=arguments(route, stored.campaign))
        for method in ("GET", "POST"):
            with transaction.atomic():
                client.cookies = deepcopy(cookies)
                status = client.generic(method, path).status_code
                transaction.set_rollback(True)
            if method not in methods:
                expected = {405}
            elif role in allowed:
                expected = {200, 204, 302}
            else:
                expected = {403 if role in SEATED else 404}
            assert status in expected, f"{method} {route}"
