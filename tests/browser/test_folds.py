"""A folded offer under "Your move" fetches its form when it is opened, and keeps what is typed there."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.screens import Party, in_full_view, laid_out
from tests.browser.test_writing import drop, mend, unsent
from tests.support.browser import PHONE, log_entries, press, take_seat
from tests.support.seat import take_up_dice


@pytest.fixture
def party(server):
    with Party(server.url, "nightbeasts", ["Gail", "Ann"]) as party:
        take_up_dice(party.seats[1], party.seats)
        yield party


@pytest.fixture
def page(visitor, wire, party):
    visitor.expect_errors("WebSocket", "/healthz")
    page = visitor(PHONE)
    take_seat(page, wire.url + urlsplit(party.gm.invite).path, "Ben")
    return page


def test_the_form_arrives_in_view(page):
    page.get_by_text("How might").click()
    button = page.get_by_role("button", name="Failure die for")
    button.wait_for()
    laid_out(page)
    assert in_full_view(button)


def test_what_is_typed_outlives_a_lost_line_and_a_reload(page, wire, party):
    field = page.get_by_label("How it goes wrong")
    drop(page, wire)
    page.get_by_text("How might").click()
    mend(page, wire)
    field.fill("The lights")
    drop(page, wire)
    party.gm.say("Take your time")
    mend(page, wire)
    page.keyboard.type(" come on")
    page.reload()
    expect(field).to_have_value("The lights come on")
    expect(unsent(page)).to_be_empty()
    press(page, "Failure die for")
    expect(log_entries(page).last).to_contain_text("The lights come on")
