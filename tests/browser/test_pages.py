"""Every page but the table: accessible, and fit for the smallest phone."""

import tomllib
from mimetypes import guess_type
from urllib.parse import urlsplit

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.screens import AWKWARD_NAMES, SMALLEST_PHONE, Party, assert_fits_a_phone
from tests.support.browser import DESKTOP, assert_accessible, wait_online
from tests.support.processes import ROOT
from tests.support.seat import field_value

HISTORY = ("", "nights/1/", "characters/1/", "characters/1/sheet/", "web/", "log/")


def check(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.set_viewport_size(SMALLEST_PHONE)
    assert_fits_a_phone(page)
    page.set_viewport_size(DESKTOP)
    assert_accessible(page)


def serve_static(route):
    name = urlsplit(route.request.url).path.removeprefix("/static/")
    parts = tomllib.loads((ROOT / "static/bundles.toml").read_text()).get(name, [name])
    route.fulfill(
        body=b"".join((ROOT / "static" / part).read_bytes() for part in parts), content_type=guess_type(name)[0]
    )


@pytest.mark.parametrize("path", ["/", "/login/", "/account/", *(f"/rules/{slug}/" for slug in GAMES)])
def test_a_strangers_page(server, visitor, path):
    page = visitor()
    assert page.goto(server.url + path).ok
    check(page)


@pytest.mark.parametrize("game", GAMES)
def test_the_pages_of_a_campaign(server, visitor, game):
    with Party(server.url, game, AWKWARD_NAMES[:3]) as party:
        party.play_round(own_names=True)
        gm, stranger = party.show(visitor(), party.gm), visitor()
        table = server.url + party.gm.path
        seat_link = field_value(party.gm.get(party.gm.path + "my-seat/").text, "seat-link")
        for page, address in (
            (stranger, party.gm.invite),
            (stranger, seat_link),
            (gm, server.url),
            *((gm, table + path) for path in ("my-seat/", "manage/", "delete/")),
        ):
            assert page.goto(address).ok
            check(page)


@pytest.mark.parametrize("game", GAMES)
def test_history_fits_a_phone_whatever_people_are_called(server, visitor, game):
    with Party(server.url, game, AWKWARD_NAMES[:3]) as party:
        for _ in range(6):
            party.play_round(own_names=True)
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        for path in HISTORY:
            assert page.goto(f"{server.url}{party.gm.path}history/{path}").ok
            assert_fits_a_phone(page)


def test_an_account_and_its_refusals(server, visitor):
    page = visitor()
    page.goto(server.url + "/account/")
    page.get_by_label("Username").fill("w" * 60)
    for password, outcome in (("short", "alert"), ("a long walk after midnight", "status")):
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Add the account").click()
        expect(page.get_by_role(outcome).first).to_be_visible()
        check(page)
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    check(page)


@pytest.mark.parametrize(
    ("host", "path", "status"),
    [("127.0.0.1", "/nowhere", 404), ("127.0.0.1", "/join/lost/", 404), ("unknown.test", "/", 400)],
)
def test_an_error_that_a_link_leads_to(server, visitor, host, path, status):
    visitor.expect_errors(str(status))
    page = visitor()
    assert page.goto(f"http://{host}:{server.port}{path}").status == status
    check(page)


@pytest.mark.parametrize(("status", "context"), [(400, {}), (403, {}), (413, {"megabytes": 1}), (429, {}), (500, {})])
def test_an_error_page_needs_no_request(visitor, status, context):
    page = visitor()
    page.route("**/static/**", serve_static)
    page.route(
        "**/error",
        lambda route: route.fulfill(body=render_to_string(f"{status}.html", context), content_type="text/html"),
    )
    page.goto("http://errors.test/error")
    expect(page.get_by_role("link", name="Go to the home page")).to_be_visible()
    check(page)


def test_the_home_page_seats_me_in_three_clicks(server, visitor):
    page = visitor()
    page.goto(server.url)
    page.get_by_role("radio", name="Nightbeasts", exact=True).click()
    page.get_by_label("Your name").click()
    page.keyboard.type("Ada")
    page.get_by_role("button", name="Start a table").click()
    wait_online(page)
    expect(page.locator("body")).to_have_attribute("data-game", "nightbeasts")


def test_a_date_is_shown_in_the_readers_zone_and_language(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        days = []
        for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # 25 hours apart, so never on the same date
            page = party.show(visitor(timezone_id=zone, locale="de-DE"), party.gm)
            page.goto(server.url)
            days.append(page.locator("time").inner_text())
    assert days[0] != days[1]
    assert all(day.count(".") == 2 for day in days)
