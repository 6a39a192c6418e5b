"""Erasing a name, from the table."""

from playwright.sync_api import expect

from tests.browser.drawers import drawer, submit
from tests.support.browser import PHONE, log_entries, start_table, take_seat


def test_a_player_erases_their_former_name_and_an_open_table_follows(server, visitor):
    gm, player = visitor(), visitor(PHONE)
    take_seat(player, start_table(gm, server.url, "Gail", "Nightcrawl"), "Xanthe")
    own = drawer(player, "Seats", "My seat")
    submit(own, "Change my name", {"My name": "Alex"})
    expect(log_entries(gm).last).to_contain_text("Xanthe is now called Alex")
    own.get_by_role("link", name="Erase an old name").click()
    player.get_by_label("Name to erase").fill("Xanthe")
    player.get_by_role("button", name="Erase").click()
    expect(player.get_by_text("It is erased.")).to_be_visible()
    expect(gm.locator("body")).not_to_contain_text("Xanthe")
    expect(log_entries(gm).filter(has_text="Alex takes a seat")).to_have_count(1)
