"""Whole nights of Nightcrawl in Chromium."""

import re
from collections import Counter

from playwright.sync_api import expect

from rules.nightcrawl.game import NIGHTCRAWL
from tests.rules.rehearsing import Rehearsal
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_accessible,
    log_entries,
    phase,
    press,
    press_first,
    start_table,
    take_seat,
    wait_online,
    your_move,
)
from tests.support.seat import Seat, settle

SMALL_PHONE = {"width": 360, "height": 740}
CLICK_LIMIT = 35


def decision(page):
    """The kind of the first offer in "Your move", without the numbers that tell one from the next."""
    ids = your_move(page).locator("form").evaluate_all("forms => forms.map(form => form.id)")
    return re.sub(r"^offer-|-\d.*", "", ids[0]) if ids else "waiting"


def catch_up(page, seq):
    page.locator(f"#e{seq}").wait_for(state="attached")


def newest(page):
    return int(log_entries(page).last.get_attribute("id").removeprefix("e"))


def last_told(page):
    return [text.split() for text in log_entries(page).all_text_contents()[-40:]]


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_three_seats_play_a_night_on_first_buttons_and_start_a_second(server, visitor):
    # At rest, since axe would take a die in mid-fade for poor contrast.
    pages = [visitor(size, reduced_motion="reduce") for size in (DESKTOP, PHONE, SMALL_PHONE)]
    link = start_table(pages[0], server.url, "Ada")
    take_seat(pages[1], link, "Ben")
    take_seat(pages[2], link, "Cho")
    clicks, audited, seq = Counter(), set(), newest(pages[2])

    while not pages[0].get_by_text("Night 2", exact=True).count():
        before = clicks.total()
        for page in pages:
            catch_up(page, seq)
            state = decision(page), page is pages[0]
            if state not in audited:
                audited.add(state)
                assert_accessible(page)
                assert_no_sideways_scroll(page)
            if label := press_first(page):
                clicks[page] += 1
                seq = newest(page)
                expect(page.locator("#refusal")).to_be_empty()
                if label == "Start the next night":
                    break
        assert clicks.total() > before, "nobody has a move"

    assert max(clicks.values()) <= CLICK_LIMIT, list(clicks.values())
    met = {"make", "sunset", "head-out", "calls", "road", "reroll", "obstacle", "fallout", "complication", "buy-off"}
    assert met | {"home", "waiting"} <= {kind for kind, _ in audited}
    for page in pages:
        catch_up(page, seq)
        assert phase(page) == "Sunset"
        assert last_told(page) == last_told(pages[0])
        expect(page.get_by_role("log")).to_contain_text("counts the night's pay")
        press(page, "Prepare your car")


def test_one_person_plays_a_night_by_keyboard_alone(server, visitor):
    page = visitor()
    start_table(page, server.url)
    pressed = []
    while "Start the next night" not in pressed:
        first = your_move(page).get_by_role("button").first
        for _ in range(10 if pressed else 20):
            if first.evaluate("button => button === document.activeElement"):
                break
            page.keyboard.press("Tab")
        expect(first).to_be_focused()
        pressed.append(first.inner_text())
        seq = newest(page)
        page.keyboard.press("Enter")
        catch_up(page, seq + 1)
        wait_online(page)
        assert len(pressed) < 2 * CLICK_LIMIT
    expect(page.get_by_text("Night 2", exact=True)).to_be_visible()


def test_what_a_player_writes_over_the_suggestions_is_what_happens(server, visitor):
    page = visitor(PHONE)
    start_table(page, server.url)
    page.get_by_label("Character name").fill("<b>Zed</b>")
    press(page, "Join the night shift")
    page.get_by_text("Skip to the street").click()
    page.get_by_role("radio", name="Spades").check()
    press(page, "Head out")
    press(page, "Deal the flop")
    server.dice.force(*[1, 2] * 4)
    press_first(page)

    page.locator("summary", has_text="What do you do about it?").click()
    page.get_by_label("What do you do about it?").fill("I take the ferry.")
    page.get_by_text("Name other fallout").click()
    form = your_move(page).locator("form:has(details[open])")
    form.get_by_label("First fallout").fill("Seasick")
    form.get_by_label("The first is").select_option(label="A condition")
    form.get_by_label("Second fallout").fill("The ferryman's fee")
    form.get_by_label("The second is").select_option(label="Lost cash")
    form.get_by_label("Cash at stake").fill("1")
    server.dice.force(1, 2)
    press(page, form.get_by_role("button", name="Test Being"))

    log = page.get_by_role("log")
    expect(log).to_contain_text("<b>Zed</b> starts the night in Spades.")
    expect(log).to_contain_text("I take the ferry.")
    expect(log).to_contain_text("gains a condition: Seasick.")
    expect(log).to_contain_text("The ferryman's fee. It costs 1 cash.")


def test_six_players_with_awkward_names_fit_a_laptop_and_a_small_phone(server, visitor):
    page = visitor(reduced_motion="reduce")
    link = start_table(page, server.url)
    seats = []
    for index, name in enumerate(("W" * 80, "عبد الرحمن الليلي", "夜の運転手", "Bo", "Marguerite de la Tour-Maubourg")):
        seats.append(seat := Seat.join(link, f"Player {index}"))
        seat.play(seat.page.moves()[0], name=name)
        seat.play(seat.page.moves()[-1])
    settle(*seats)
    catch_up(page, seats[0].page.seq)
    press_first(page)
    page.get_by_text("Skip to the street").click()
    press(page, "Head out")
    press(page, "Deal the flop")

    for part in (page.locator("#slot-board"), your_move(page), page.get_by_role("log")):
        expect(part).to_be_in_viewport(ratio=0.99)
    for card in page.locator("#slot-crew article").all():  # the crew scrolls in its own column
        card.scroll_into_view_if_needed()
        expect(card).to_be_in_viewport(ratio=0.9)
        expect(your_move(page)).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size(SMALL_PHONE)
    assert_no_sideways_scroll(page)
    expect(your_move(page).get_by_role("button").first).to_be_in_viewport(ratio=0.99)
    for seat in seats:
        seat.close()


def test_the_rules_page_has_every_rule_that_an_offer_links_to_and_is_accessible(server, visitor):
    page = visitor(SMALL_PHONE)
    page.goto(f"{server.url}/rules/nightcrawl/")
    expect(page.get_by_role("article")).to_contain_text("Paul C and Tom M")
    table = Rehearsal(NIGHTCRAWL, ["Ann"])
    linked = set()
    for _ in range(300):
        table.play_randomly(1)
        linked |= {offer.rule for offer in table.offers(1, in_drawers=True) if offer.rule}
    assert len(linked) > 10
    assert [anchor for anchor in linked if not page.locator(f"#{anchor}").count()] == []
    assert_accessible(page)
    assert_no_sideways_scroll(page)
