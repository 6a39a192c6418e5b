"""A volume of more nights than are sent at once."""

import re

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tables.chronicle.book import OPENING
from tests.bench.seeding import NAMES
from tests.bench.storied import storied
from tests.support.browser import PHONE, assert_accessible
from tests.support.seat import Seat

NIGHTS = OPENING + 2


@pytest.fixture(scope="module")
def book(module_server):
    """Its address under the read-only link."""
    gm = Seat(module_server.url)
    file = storied(GAMES["nightbeasts"], NAMES, 1, lambda player: player.nights[-9:-8] == [NIGHTS])
    table = gm.post("/import/", files={"file": file}).url.path.removesuffix("manage/")
    shared = re.search(r"/chronicle/\w+/", gm.post(f"{table}share/").text)[0]
    gm.http.close()
    return f"{module_server.url}{shared}book/"


@pytest.fixture
def opened(visitor, book):
    """A page that waits for the rest of its volume, and the request for it."""

    def open(fragment=""):
        page, held = visitor(PHONE), []
        page.add_init_script("window.print = () => (window.printed = document.querySelectorAll('[id^=night-]').length)")
        page.route("**/*whole=1", lambda route: held.append(route), times=1)
        page.goto(book + fragment)
        expect(page.get_by_role("progressbar", name=f"Retelling nights {OPENING + 1}–{NIGHTS}…")).to_be_visible()
        expect(page.locator("[id^=night-]")).to_have_count(OPENING)
        return page, held[0]

    return open


def test_the_rest_arrives_without_moving_what_is_being_read_and_a_reload_keeps_it(opened):
    page, rest = opened()
    assert_accessible(page)
    night = page.locator("#night-2")
    night.evaluate("night => night.scrollIntoView({ behavior: 'instant' })")
    before = night.bounding_box()["y"]
    rest.continue_()
    expect(page.get_by_role("navigation", name="Contents").get_by_role("link")).to_have_count(NIGHTS)
    assert night.bounding_box()["y"] == pytest.approx(before, abs=2)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert f'id="night-{NIGHTS}"' in page.reload().text()


def test_a_link_to_a_late_night_leads_there(opened):
    page, rest = opened(f"#night-{NIGHTS - 1}")
    rest.continue_()
    expect(page.locator(f"#night-{NIGHTS - 1} > h2")).to_be_in_viewport()


def test_printing_waits_for_the_whole_volume(opened):
    page, rest = opened()
    page.get_by_role("button", name="Print").click()
    rest.continue_()
    assert page.wait_for_function("() => window.printed").json_value() == NIGHTS


def test_if_the_rest_is_cut_off_a_link_leads_to_it(opened, visitor):
    visitor.expect_errors("ERR_FAILED")
    page, rest = opened()
    rest.abort()
    page.get_by_role("link", name="Read on").click()
    expect(page.locator("[id^=night-]")).to_have_count(NIGHTS)
