"""Where the log is scrolled to, as entries come and go, and what it hides."""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tables.play.render.html import LOG_WINDOW
from tables.play.views import EARLIER_ENTRIES, FIRST_ENTRIES
from tests.browser.screens import Party
from tests.support.browser import (
    LOG_AT_ITS_END,
    PHONE,
    TWO_FRAMES,
    assert_accessible,
    log_entries,
    take_seat,
    wait_online,
)
from tests.support.seat import Seat


@pytest.fixture
def talk(server, visitor):
    """A phone at a table, and a function that fills its log with entries of many heights."""
    with closing(Seat.start(server.url)) as gail:
        page = visitor(PHONE)
        take_seat(page, gail.invite, "Ann")

        def say(lines):
            for line in range(lines):
                gail.say("some words " * (1 + line * 7 % 40))
            page.locator(f"#e{gail.page.seq}").wait_for(state="attached")
            page.evaluate(TWO_FRAMES)

        yield page, say


def test_the_log_follows_a_burst_of_entries_and_opens_at_its_end(talk):
    page, say = talk
    for _ in range(4):
        say(20)
        page.wait_for_function(LOG_AT_ITS_END)
    page.reload()
    page.wait_for_function(LOG_AT_ITS_END)


def test_a_reader_keeps_their_place_while_old_entries_are_dropped_until_they_ask_for_the_latest(talk):
    page, say = talk
    say(LOG_WINDOW)
    read = page.locator(f"#e{LOG_WINDOW - 4}")
    read.evaluate("entry => entry.scrollIntoView()")
    page.evaluate(TWO_FRAMES)
    page.evaluate(TWO_FRAMES)
    place = "entry => entry.getBoundingClientRect().top - log.getBoundingClientRect().top"
    before = read.evaluate(place)
    say(20)
    expect(log_entries(page)).to_have_count(LOG_WINDOW)
    assert read.evaluate(place) == pytest.approx(before, abs=2)
    page.get_by_role("button", name="20 new").click()
    page.wait_for_function(LOG_AT_ITS_END)


@pytest.fixture
def long_log(server, visitor):
    """Ada, and her phone just opened on more of her lines than the log's window holds."""
    with Party(server.url, "nightcrawl", ["Gail", "Ada"]) as party:
        gail, ada = party.seats
        for line in range(LOG_WINDOW):
            ada.say(f"Line {line}, " + "some words " * 12)
            if line == LOG_WINDOW - 30:
                gail.say("/secret 2d6 not for Ada")
        page = party.show(visitor(PHONE), ada)
        page.evaluate(TWO_FRAMES)
        yield ada, page


def shown_seqs(page):
    return log_entries(page).evaluate_all("entries => entries.map(({ id }) => Number(id.slice(1)))")


def test_earlier_entries_arrive_above_a_reader_without_moving_them_and_then_lead_to_history(long_log):
    ada, page = long_log
    expect(log_entries(page)).to_have_count(FIRST_ENTRIES)
    expect(page.locator("[data-when]")).to_have_count(1)
    bottom = "entry => entry.getBoundingClientRect().bottom"
    while len(had := shown_seqs(page)) < len(ada.page.entries):
        first = page.locator(f"#e{had[0]}")
        before = first.evaluate(f"entry => (log.scrollTop = 0, ({bottom})(entry))")
        expect(log_entries(page)).not_to_have_count(len(had))
        assert first.evaluate(bottom) == pytest.approx(before, abs=2)
    assert had == [seq for seq, _ in ada.page.entries]
    assert page.locator("[data-when]").evaluate_all("dated => dated.map(({ id }) => id)") == [f"e{had[0]}"]
    assert "not for Ada" not in page.content()
    expect(log_entries(page).first.get_by_role("button", name="Edit")).to_be_attached()
    page.get_by_role("link", name="Earlier entries").click()
    page.wait_for_url("**/log/?earlier")


def test_a_tall_window_is_filled_and_no_more(long_log):
    _, page = long_log
    page.set_viewport_size({"width": 1440, "height": 1400})
    expect(log_entries(page).nth(FIRST_ENTRIES)).to_be_attached()
    expect(page.get_by_role("link", name="Earlier entries")).not_to_be_in_viewport()
    page.wait_for_function(LOG_AT_ITS_END)
    assert log_entries(page).count() < EARLIER_ENTRIES


def test_the_browsers_search_is_given_the_whole_log(long_log):
    ada, page = long_log
    page.keyboard.press("ControlOrMeta+f")
    expect(log_entries(page)).to_have_count(len(ada.page.entries))
    page.wait_for_function(LOG_AT_ITS_END)


def test_a_page_that_has_fallen_behind_stops_asking_for_entries_that_have_left_the_window(long_log):
    ada, page = long_log
    page.route_web_socket(re.compile(""), lambda socket: None)
    page.reload()
    ada.say("The page never hears this")
    page.keyboard.press("ControlOrMeta+f")
    expect(log_entries(page)).to_have_count(len(ada.page.entries) - 1)
    page.get_by_role("link", name="Earlier entries").click()
    page.wait_for_url("**/log/?earlier")


def test_words_deleted_while_earlier_entries_are_on_their_way_are_never_shown(long_log):
    ada, page = long_log
    doomed = ada.page.seq - FIRST_ENTRIES
    words = ada.page.log[-FIRST_ENTRIES - 1].split(",")[0].removeprefix("Ada ")

    def overtake(route):
        stale = route.fetch()
        assert words in stale.text()
        ada.play("delete_words", seq=doomed, event=0, field="text")
        ada.say("Done")
        page.locator(f"#e{ada.page.seq}").wait_for(state="attached")
        route.fulfill(response=stale)

    page.route("**/earlier/*", overtake, times=1)
    page.evaluate("log.scrollTop = 0")
    expect(page.locator(f"#e{doomed - EARLIER_ENTRIES + 1}")).to_be_attached()
    assert words not in page.content()


def test_earlier_entries_that_did_not_arrive_are_fetched_by_their_link(long_log, visitor):
    _, page = long_log
    visitor.expect_errors("ERR_FAILED")
    page.route("**/earlier/*", lambda route: route.abort())
    with page.expect_event("requestfailed"):
        page.evaluate("log.scrollTop = 0")
    page.unroute("**/earlier/*")
    page.get_by_role("link", name="Earlier entries").click()
    expect(log_entries(page)).to_have_count(FIRST_ENTRIES + EARLIER_ENTRIES)


def test_earlier_entries_that_were_wanted_offline_come_with_the_connection(long_log, visitor, server):
    _, page = long_log
    visitor.expect_errors("WebSocket", "/earlier/", "/healthz")
    server.stop()
    with page.expect_event("requestfailed", lambda request: "/earlier/" in request.url):
        page.evaluate("log.scrollTop = 0")
    server.start()
    expect(log_entries(page)).to_have_count(FIRST_ENTRIES + EARLIER_ENTRIES)


def test_a_move_restyles_none_of_the_entries_before_it(long_log):
    ada, page = long_log
    page.keyboard.press("ControlOrMeta+f")
    expect(log_entries(page)).to_have_count(len(ada.page.entries))
    page.evaluate("fontsShown")
    page.evaluate(TWO_FRAMES)
    browser = page.context.browser
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    ada.play(ada.page.moves()[0])
    page.locator(f"#e{ada.page.seq}").wait_for(state="attached")
    page.evaluate(TWO_FRAMES)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [event["args"].get("elementCount", 0) for event in events if event["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < LOG_WINDOW


@pytest.mark.parametrize(
    ("text", "marked"),
    [("/w Ben it was me", "a whisper"), ("Is that you, ben?", "a mention"), ("/narrate Quill turns.", "a mention")],
)
def test_a_reader_who_has_scrolled_up_is_led_to_what_is_meant_for_them(server, visitor, text, marked):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        ada, ben = party.seats
        ben.play(ben.page.moves()[0], name="Mara Quill")
        for _ in range(25):
            ada.say("Earlier")
        page = party.show(visitor(PHONE), ben)
        page.evaluate(TWO_FRAMES)
        page.evaluate("log.scrollTop = 0")
        expect(page.get_by_role("button", name="Latest")).to_be_visible()
        ada.say("The bench is wet")
        expect(page.locator("#latest")).to_have_text("1 new")
        ada.say(text)
        meant = page.locator(f"#e{ada.page.seq}")
        for _ in range(20):
            ada.say("Later")
        page.get_by_role("button", name=f"22 new, with {marked}").click()
        expect(meant).to_be_in_viewport(ratio=0.9)
        assert_accessible(page)
        page.get_by_role("button", name="20 new").click()
        page.wait_for_function(LOG_AT_ITS_END)
        expect(page.locator("#latest")).to_be_hidden()


def test_talk_and_rolls_stay_hidden_after_a_reload_but_story_and_whispers_never_are(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        for text in ("kettle on", "/roll 2d6", "/narrate Rain falls.", "/w Ben psst"):
            party.gm.say(text)
        page = party.show(visitor(), party.seats[1])

        def shown():
            log = page.get_by_role("log").inner_text()
            return [words for words in ("kettle", "2d6", "Rain", "psst") if words in log]

        page.get_by_role("button", name="Hide talk").click()
        assert shown() == ["2d6", "Rain", "psst"]
        page.get_by_role("button", name="Hide rolls").click()
        page.reload()
        wait_online(page)
        assert shown() == ["Rain", "psst"]
        page.get_by_role("button", name="Hide talk").click()
        assert shown() == ["kettle", "Rain", "psst"]


def test_a_log_that_is_whole_offers_no_earlier_entries(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        for number in range(FIRST_ENTRIES):
            party.gm.say(f"Line {number}")
        page = party.show(visitor(), party.seats[1])
        page.keyboard.press("ControlOrMeta+f")
        expect(page.locator("#e1")).to_be_attached()
        expect(page.get_by_role("link", name="Earlier entries")).to_be_hidden()
