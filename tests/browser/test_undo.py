"""Rewriting an obstacle, redoing its roll and undoing it, on a phone."""

from playwright.sync_api import expect

from tests.browser.drawers import drawer, submit
from tests.support.browser import PHONE, assert_accessible, press, press_first, start_table, your_move


def test_a_gm_sets_the_dice_of_a_rewritten_obstacle_and_then_undoes_it(server, visitor):
    page = visitor(PHONE)
    start_table(page, server.url)
    press(page, "Join the night shift")
    page.get_by_text("Skip to the street").click()
    press(page, "Head out")
    press(page, "Deal the flop")
    server.dice.force(*[1, 2] * 4)
    press_first(page)

    page.get_by_text("Name other fallout").click()
    page.get_by_label("Something else in your way").fill("The ferry has left")
    page.get_by_label("First fallout").fill("Seasick")
    page.get_by_label("The first is").select_option(label="A condition")
    press(page, your_move(page).get_by_role("button", name="Test Drive"))
    log = page.get_by_role("log")
    expect(log).to_contain_text("At stake: “Seasick”")

    form = drawer(page, "Corrections", "Redo a roll")
    assert_accessible(page)
    submit(form, "Throw again", {"Set the faces": "5 6"})
    page.keyboard.press("Escape")
    expect(log).to_contain_text("sets the dice by hand")
    expect(log.locator(".line:not(.struck)", has_text="gains a condition: seasick")).to_have_count(1)
    expect(page.locator("#undo")).to_contain_text("runs into")

    press(page, "Undo")
    expect(log.locator(".line:not(.struck)", has_text="seasick")).to_have_count(0)
    expect(log.locator(".line:not(.struck)", has_text="The ferry has left")).to_have_count(1)
