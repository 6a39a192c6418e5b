"""A GM's tables, oracle and ideas, and the themes that limit them."""

from playwright.sync_api import expect

from tests.browser.drawers import drawer, submit
from tests.support.browser import DESKTOP, PHONE, assert_accessible, press, start_table, take_seat

FERRY = "On the quay (d6)\n1-5 A stray dog, waiting for the\nlast boat\n6 The harbour master"


def test_a_gm_pastes_a_table_and_rolls_on_it_within_the_groups_lines(server, visitor):
    gm, ann = visitor(PHONE), visitor(DESKTOP)
    take_seat(ann, start_table(gm, server.url, "Gwen", "Nightbeasts"), "Ann")
    tables = drawer(gm, "Dice", "Tables")
    submit(tables, "New table")
    submit(tables, "Save the table", {"Lines": FERRY})
    submit(tables, "Roll on it in secret")
    expect(ann.get_by_role("log")).to_contain_text("Gwen rolls in secret.")
    assert "quay" not in ann.content()

    safety = drawer(ann, "Safety")
    safety.get_by_text("Tick common themes").click()
    safety.get_by_label("Harm to animals").check()
    submit(safety, "Add a line")
    submit(tables, "Roll on it")
    expect(ann.get_by_role("log")).to_contain_text("Gwen rolls on “On the quay”: The harbour master.")
    submit(tables, "Edit")
    expect(tables.get_by_label("Lines")).to_have_value(
        "1-5. A stray dog, waiting for the last boat\n6. The harbour master"
    )
    assert_accessible(gm)

    server.dice.force(3, 1)
    submit(drawer(gm, "Dice", "Oracle"), "Ask", {"Question": "Is the gate locked?", "Chance": "Likely (67%)"})
    expect(ann.get_by_role("log")).to_contain_text("“Is the gate locked?” (likely): Yes, but there is a catch.")

    person = drawer(gm, "Dice", "Ideas").locator("#offer-idea-person")
    first = person.locator(".fiction").inner_text()
    press(gm, person.get_by_role("button", name="Another person"))
    expect(person.locator(".fiction")).not_to_have_text(first)
    name = person.locator(".fiction").inner_text().partition(":")[0]
    person.get_by_role("link", name="Keep as a page").click()
    expect(gm.get_by_role("textbox", name="Name", exact=True)).to_have_value(name)
