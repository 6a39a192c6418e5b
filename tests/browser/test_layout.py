"""The table on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.drawers import drawer, drawer_titles
from tests.browser.screens import (
    AWKWARD_NAMES,
    PLAIN_NAMES,
    SHORTEST_PHONE,
    SMALL_LAPTOP,
    SMALLEST_PHONE,
    Party,
    assert_fits_a_phone,
    in_full_view,
    laid_out,
)
from tests.support.browser import DESKTOP, LOG_AT_ITS_END, PHONE, assert_accessible, log_entries, press, say, your_move

TWO_PARAGRAPHS = "\n\n".join(["The last tram has gone, and the depot stands open to the rain. " * 4] * 2)
KEYBOARD_UP = {"width": 360, "height": 380}
each_game = pytest.mark.parametrize("game", GAMES)


def rounds_of_a_night(party, page, own_names=False):
    for _ in range(100):
        party.catch_up(page)
        laid_out(page)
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
            for part in (
                page.locator("#slot-board"),
                page.locator("#slot-move .panel > *").first,
                page.get_by_role("log"),
            ):
                assert in_full_view(part), part


@each_game
@pytest.mark.parametrize(
    ("names", "size"), [(PLAIN_NAMES[:4], PHONE), (AWKWARD_NAMES, SMALLEST_PHONE)], ids=["plain", "awkward"]
)
def test_a_phone_keeps_the_next_move_and_the_message_box_under_the_thumb(server, visitor, game, names, size):
    with Party(server.url, game, names) as party:
        page = party.show(visitor(size, reduced_motion="reduce"), party.seats[1])
        say(page, "h" * 400)
        for _ in rounds_of_a_night(party, page, own_names=True):
            assert_fits_a_phone(page)
            buttons = your_move(page).get_by_role("button")
            first = buttons.first if buttons.count() else your_move(page)
            if names is AWKWARD_NAMES:  # They can make a form taller than the phone.
                first.scroll_into_view_if_needed()
            assert in_full_view(first)
            assert in_full_view(page.get_by_label("Message", exact=True))


@each_game
def test_every_drawer_is_accessible_and_fits_a_phone_when_unfolded(server, visitor, game):
    with Party(server.url, game, AWKWARD_NAMES[:2]) as party:
        for _ in range(3):
            party.play_round(own_names=True)
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        for title in drawer_titles(page):
            drawer(page, title)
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
        laid_out(page)
        page.keyboard.type("x")
        assert in_full_view(field)


@pytest.mark.parametrize("label", ["Message", "Character name", "What to roll"])
def test_the_table_rises_above_a_keyboard_that_shrinks_only_the_visual_viewport(server, visitor, label):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(SMALLEST_PHONE), party.gm)
        if label == "What to roll":
            drawer(page, "Dice")
        field = page.get_by_label(label, exact=True)
        field.focus()
        shrink_to = """(value) => {
          Object.defineProperty(visualViewport, "height", { value, configurable: true });
          visualViewport.dispatchEvent(new Event("resize"));
          return document.getElementById("table").getBoundingClientRect().bottom;
        }"""
        assert page.evaluate(shrink_to, KEYBOARD_UP["height"]) == KEYBOARD_UP["height"]
        laid_out(page)
        assert in_full_view(field)
        assert page.evaluate(shrink_to, SMALLEST_PHONE["height"]) == SMALLEST_PHONE["height"]


def test_a_phone_can_tuck_the_move_away_until_the_next(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        page = party.show(visitor(PHONE), party.seats[1])
        page.get_by_role("button", name="Show your move").click()
        expect(your_move(page)).to_be_hidden()
        party.play_round()
        expect(your_move(page)).to_be_visible()


def test_a_phone_reaches_the_invitation_and_the_menu_and_comes_back(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(SHORTEST_PHONE), party.gm)
        page.get_by_role("button", name="Invite your players").click()
        expect(page.get_by_label("Invite link")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Back").click()
        expect(page.get_by_label("Message", exact=True)).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Menu").click()
        expect(page.get_by_role("link", name="History")).to_be_in_viewport(ratio=1)


def test_the_menu_is_short_and_opens_no_secrets(server, visitor):
    with Party(server.url, "nightbeasts", ["Ada"]) as party:
        page = party.show(visitor(), party.gm)
        items = page.get_by_role("navigation", name="Table").locator("a, button")
        expect(items).to_have_text(["Characters", "Dice", "World", "History", "Rules", "Table", "GM"])
        page.get_by_role("button", name="GM", exact=True).click()
        page.get_by_role("button", name="Secrets").click()
        expect(page.get_by_role("dialog", name="Secrets")).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("button", name="GM", exact=True).click()
        expect(page.get_by_role("dialog", name="Corrections")).to_be_visible()


@each_game
def test_no_button_lies_over_a_field_or_a_heading_on_the_shortest_phone(server, visitor, game):
    with Party(server.url, game, ["Ada"]) as party:
        page = party.show(visitor(SHORTEST_PHONE, reduced_motion="reduce"), party.gm)
        for _ in rounds_of_a_night(party, page):
            covered = page.locator("#moves").evaluate(
                """(moves) => {
                  for (const fold of moves.querySelectorAll("details")) fold.open = true;
                  return [...moves.querySelectorAll("h3, summary, input, select, textarea")].filter((part) => {
                    if (part.closest("#beside .verdict")) return false; // On a phone it is only for screen readers.
                    part.scrollIntoView({ block: "end" });
                    const { left, right, top, bottom } = part.getBoundingClientRect();
                    return !part.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
                  }).map((part) => part.outerHTML);
                }"""
            )
            assert not covered


def test_a_phone_shows_what_a_roll_costs_and_nothing_lies_over_the_log(server, visitor):
    with Party(server.url, "nightbeasts", ["Ada", "Ben"]) as party:
        for _ in range(2):
            party.play_round()
        ben = party.seats[1]
        server.dice.force(2, 1)
        while "What does it cost" not in ben.page.text("move"):
            ben.play(ben.page.moves()[0])
        page = party.show(visitor(PHONE, reduced_motion="reduce"), ben)
        laid_out(page)
        assert in_full_view(page.get_by_role("button", name="That is the cost"))
        page.set_viewport_size(SHORTEST_PHONE)
        laid_out(page)
        for control in ("Show the board", "Show your move"):  # Each gives the log room and takes some, in one frame.
            page.get_by_role("button", name=control).click()
            laid_out(page)
            assert page.evaluate(LOG_AT_ITS_END)
        page.evaluate("log.scrollTop = 0")
        page.get_by_role("button", name="Latest").wait_for()
        log = page.get_by_role("log").bounding_box()
        board, latest = (page.locator(part).bounding_box() for part in ("#fold-board span", "#latest"))
        assert board["y"] + board["height"] <= log["y"] + 1 and log["y"] + log["height"] <= latest["y"] + 1
        assert in_full_view(your_move(page).get_by_role("button").first)


def test_a_two_paragraph_scene_is_shown_whole_or_is_one_tap_away(server, visitor):
    with Party(server.url, "nightbeasts", ["Ada", "Ben"]) as party:
        for _ in range(2):
            party.play_round()
        moves = party.gm.page.moves() + party.gm.unfold()
        party.gm.play(next(move for move in moves if move["move"] == "set_scene"), scene=TWO_PARAGRAPHS)
        page = visitor()
        for size in (DESKTOP, SMALL_LAPTOP, PHONE, SHORTEST_PHONE):
            page.set_viewport_size(size)
            laid_out(party.show(page, party.seats[1]))
            scene = page.locator("#slot-board .words")
            if size in (PHONE, SHORTEST_PHONE) and scene.is_hidden():
                page.get_by_role("button", name="Show the board").click()
                laid_out(page)
            expect(scene.locator("p")).to_have_count(2)
            assert in_full_view(scene), size


@each_game
def test_a_laptop_cuts_no_name_and_every_card_has_a_legible_rank(server, visitor, game):
    names = ("Ada", "Bartholomew Okonkwo-Reyes", "Marguerite de la Fontaine", "Christopher")
    cut = """() => [...document.querySelectorAll("#crew bdi, #company bdi, #board bdi")].filter((name) => {
      const box = name.closest("h3, p, li") ?? name;
      return [name, box].some((one) => one.scrollWidth > one.clientWidth + 1)
        || name.scrollHeight > name.clientHeight + 2;
    }).map((name) => name.textContent)"""
    ranks = "(cards) => cards.map((card) => parseFloat(getComputedStyle(card).fontSize))"
    with Party(server.url, game, names) as party:
        page = party.show(visitor(SMALL_LAPTOP, reduced_motion="reduce"), party.gm)
        for _ in range(6):
            party.play_round(own_names=True)
            party.catch_up(page)
            assert not page.evaluate(cut)
            assert all(size >= 14 for size in page.locator(".card").evaluate_all(ranks))
        expect(page.get_by_role("region", name="Characters")).to_contain_text(names[1])
