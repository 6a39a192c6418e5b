"""Where the log is scrolled to, as entries come and go."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tables.play.render.html import LOG_WINDOW
from tests.support.browser import PHONE, log_entries, take_seat
from tests.support.seat import Seat

AT_ITS_END = "() => log.scrollHeight - log.scrollTop - log.clientHeight < 2"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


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
        page.wait_for_function(AT_ITS_END)
    page.reload()
    page.wait_for_function(AT_ITS_END)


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
    page.get_by_role("link", name="Go to the log").click()
    page.wait_for_function(AT_ITS_END)
