"""The table on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.screens import AWKWARD_NAMES, PLAIN_NAMES, SMALLEST_PHONE, Party, assert_fits_a_phone, in_full_view
from tests.support.browser import PHONE, assert_accessible, log_entries, press, say, wait_online, your_move

KEYBOARD_UP = {"width": 360, "height": 380}
each_game = pytest.mark.parametrize("game", GAMES)


def rounds_of_a_night(party, page, own_names=False):
    for _ in range(100):
        party.catch_up(page)
        yield
        if party.night > 1:
            return
        party.play_round(own_names=own_names)
    pytest.fail("The night never ended.")


@each_game
def test_a_laptop_shows_the_board_my_move_and_the_log_with_six_players(server, visitor, game):
    with Party(server.url, game, PLAIN_NAMES) as party:
        page = party.show(visitor(reduced_motion="reduce"), party.seats[1])
        for _ in rounds_of_a_night(party, page):
            assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
            for part in (page.get_by_role("region", name="Board"), your_move(page), page.get_by_role("log")):
                assert in_full_view(part), part
            assert your_move(page).evaluate("(move) => move.scrollHeight <= move.clientHeight")


@each_game
def test_a_phone_keeps_the_next_move_under_the_thumb_whatever_people_are_called(server, visitor, game):
    with Party(server.url, game, AWKWARD_NAMES) as party:
        page = party.show(visitor(SMALLEST_PHONE, reduced_motion="reduce"), party.seats[1])
        say(page, "h" * 400)
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        for _ in rounds_of_a_night(party, page, own_names=True):
            assert_fits_a_phone(page)
            buttons = your_move(page).get_by_role("button")
            assert in_full_view(buttons.first if buttons.count() else your_move(page))


@each_game
def test_every_drawer_is_accessible_and_fits_a_phone_when_unfolded(server, visitor, game):
    with Party(server.url, game, AWKWARD_NAMES[:2]) as party:
        for _ in range(3):
            party.play_round(own_names=True)
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        for opener in page.get_by_role("navigation").locator("[data-drawer]").all():
            opener.click()
            expect(page.locator("#slot-drawer .section").first).to_be_visible()
            page.locator("details").evaluate_all("(folds) => folds.forEach((fold) => (fold.open = true))")
            assert_fits_a_phone(page)
            assert_accessible(page)
            page.get_by_role("button", name="Close", exact=True).first.click()


def test_a_long_log_opens_at_its_end_and_stays_there_when_the_window_narrows(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        for number in range(60):
            party.gm.say(f"Line {number}. " * 12)
        page = party.show(visitor(), party.gm)
        expect(log_entries(page).last).to_be_in_viewport(ratio=0.95)
        page.set_viewport_size({"width": 1100, "height": 700})
        expect(log_entries(page).last).to_be_in_viewport(ratio=0.95)


def test_a_paused_table_and_a_refusal_are_accessible(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(), party.gm)
        press(page, "Pause")
        press(page, your_move(page).get_by_role("button").first)
        expect(page.locator("#refusal")).to_have_text("The table is paused.")
        assert in_full_view(page.locator("#refusal"))
        assert_accessible(page)


@pytest.mark.parametrize("label", ["Message", "Character name"])
def test_the_keyboard_never_hides_the_field(server, visitor, label):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        field = page.get_by_label(label, exact=True)
        field.focus()
        page.set_viewport_size(KEYBOARD_UP)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        page.keyboard.type("x")
        assert in_full_view(field)


@pytest.mark.parametrize("label", ["Character name", "What to roll"])
def test_the_dock_rises_above_a_keyboard_that_shrinks_only_the_visual_viewport(server, visitor, label):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        if label == "What to roll":
            page.get_by_role("button", name="Dice and cards").click()
        field = page.get_by_label(label, exact=True)
        field.focus()
        shrink_to = """(value) => {
          Object.defineProperty(visualViewport, "height", { value, configurable: true });
          visualViewport.dispatchEvent(new Event("resize"));
          return document.getElementById("dock").getBoundingClientRect().toJSON();
        }"""
        dock = page.evaluate(shrink_to, KEYBOARD_UP["height"])
        assert dock["top"] >= 0
        assert dock["bottom"] == pytest.approx(KEYBOARD_UP["height"], abs=1)
        assert in_full_view(field)
        assert page.evaluate(shrink_to, SMALLEST_PHONE["height"])["bottom"] > KEYBOARD_UP["height"] + 200


def test_a_phone_echoes_the_newest_entry_and_can_tuck_the_move_away_until_the_next(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        page = party.show(visitor(PHONE), party.seats[1])
        party.gm.say("Ready?")
        latest = page.get_by_role("link", name="Go to the log")
        expect(latest).to_have_attribute("data-text", "Ada: Ready?")
        latest.click()
        expect(your_move(page)).to_be_hidden()
        assert in_full_view(page.get_by_role("log"))
        party.play_round()
        expect(your_move(page)).to_be_visible()


@each_game
def test_playing_and_tabbing_in_the_dock_leave_a_phone_where_it_was_scrolled(server, visitor, game):
    with Party(server.url, game, ["Ada"]) as party:
        page = party.show(visitor(PHONE, reduced_motion="reduce"), party.gm)
        your_move(page).focus()
        page.keyboard.press("Tab")
        your_move(page).get_by_role("button").first.focus()
        for _ in range(4):
            page.keyboard.press("Enter")
            wait_online(page)
            assert page.evaluate("scrollY") == 0


def test_a_beast_with_four_powers_can_feed_without_scrolling_on_the_smallest_phone(server, visitor):
    with Party(server.url, "nightbeasts", ["Ada", "Ben"]) as party:
        page = party.show(visitor(SMALLEST_PHONE, reduced_motion="reduce"), party.seats[1])
        page.get_by_role("radio", name="Rotten").check()
        server.dice.force(5, 1, 2, 4, 1, 5, 4, 3)
        press(page, "Roll Powers and wake")
        party.gm.play(party.gm.page.moves()[0])
        server.dice.force(1)
        press(page, "Invisibility")
        expect(your_move(page)).to_contain_text("Cause Hallucinations")
        assert your_move(page).evaluate("(move) => move.scrollHeight <= move.clientHeight")
        assert_fits_a_phone(page)
