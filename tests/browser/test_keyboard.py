"""Playing with no pointer, with a screen reader, and through an input method."""

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.screens import Party, in_full_view
from tests.support.browser import log_entries, press_first, say, wait_online, your_move


def is_focused(target):
    return target.evaluate("(element) => element === document.activeElement")


def tab_to(page, target):
    for _ in range(40):
        if is_focused(target):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reached {target}.")


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_night_by_keyboard(server, visitor, game):
    with Party(server.url, game, ["Ada"]) as party:
        page = visitor(reduced_motion="reduce")
        page.goto(party.gm.invite)
        tab_to(page, page.get_by_label("Your name"))
        page.keyboard.type("Ben\n")
        wait_online(page)
        tab_to(page, page.get_by_role("link", name="Skip to your move"))
        page.keyboard.press("Enter")
        first = your_move(page).get_by_role("button").first
        for _ in range(200):
            if first.count():
                tab_to(page, first)
                assert in_full_view(first)
                page.keyboard.press("Enter")
                wait_online(page)
                assert not first.count() or is_focused(first)
            party.gm.reload()
            party.play_round()
            party.catch_up(page)
            assert your_move(page).evaluate("(move) => move.contains(document.activeElement)")
            if party.night > 1:
                break
        assert party.night == 2


def test_a_roll_is_announced_once_in_words(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(), party.gm)
        server.dice.force(3, 5)
        say(page, "/roll 2d6")
        entry = log_entries(page).last
        expect(entry.locator(".die")).to_have_count(2)
        spoken = entry.locator(".line").aria_snapshot()
        assert "img" not in spoken
        assert (spoken.count("3"), spoken.count("5")) == (1, 1)
        live = page.locator("[aria-live], [role=log], [role=status], [role=alert]").all_inner_texts()
        assert sum("2d6" in text for text in live) == 1


def test_a_screen_reader_is_told_when_the_wait_is_over(server, visitor):
    with Party(server.url, "nightbeasts", ["Ada", "Ben"]) as party:
        page = party.show(visitor(), party.seats[1])
        press_first(page)
        expect(your_move(page).get_by_role("button")).to_have_count(0)
        expect(page.locator("#turn[aria-live]")).to_be_empty()
        party.gm.reload().play(party.gm.page.moves()[0])
        expect(page.locator("#turn[aria-live]")).to_have_text("It is your turn.")


def test_enter_during_composition_sends_nothing(server, visitor):
    with Party(server.url, "nightcrawl", ["Ada"]) as party:
        page = party.show(visitor(), party.gm)
        before = log_entries(page).count()
        field = page.get_by_label("Message", exact=True)
        field.focus()
        input_method = page.context.new_cdp_session(page)
        input_method.send("Input.imeSetComposition", {"text": "やまだ", "selectionStart": 3, "selectionEnd": 3})
        page.keyboard.press("Enter")
        input_method.send("Input.insertText", {"text": "山田"})
        # A real input method swallows that Enter. The debugger's passes it on, to break the line.
        assert field.input_value().strip() == "山田"
        page.keyboard.press("Enter")
        expect(log_entries(page).last).to_contain_text("山田")
        assert log_entries(page).count() == before + 1
