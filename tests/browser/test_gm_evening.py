"""A GM's evening, through every tool that is there for running a campaign."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.drawers import drawer, drawer_titles, submit
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_accessible,
    log_entries,
    press,
    press_first,
    say,
    start_table,
    take_seat,
    wait_online,
    your_move,
)


@pytest.fixture
def guest(visitor):
    """A visitor who answers yes to "Are you sure?"."""

    def arrive(viewport=DESKTOP):
        page = visitor(viewport)
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    return arrive


def told(page, text):
    expect(page.get_by_role("log")).to_contain_text(text)


def refused(page, text):
    expect(page.locator("#refusal")).to_contain_text(text)


def follow(page, link):
    if title := {"My seat link": "Seats", "Manage campaign": "Corrections"}.get(link):
        drawer(page, title)
    page.get_by_role("link", name=link).first.click()


def every_drawer_is_accessible(page):
    for title in drawer_titles(page):
        drawer(page, title).locator("details").evaluate_all("all => all.forEach((fold) => (fold.open = true))")
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title
    page.keyboard.press("Escape")


def own_table(gm, title):
    part = drawer(gm, "Dice", "Tables")
    submit(part, "Edit", {"Table": title})
    return part


def make_character(page, name):
    page.keyboard.press("Escape")
    submit(your_move(page), "Join the night shift", {"Character name": name})


def head_out(page):
    your_move(page).get_by_text("Skip to the street").click()
    press(page, "Head out")


def agree_the_rules(gm, ann):
    submit(drawer(gm, "Seats"), "Rename", {"Campaign name": "Tuesdays & <Rain>"})
    expect(ann.get_by_role("heading", level=1)).to_have_text("Tuesdays & <Rain>")
    submit(drawer(gm, "House rules"), "Set the starting cash", {"Starting cash": "5"})
    city = "Our city\n\n♥ Old Town\n♠ The Docks\n♣ Midtown\n♦ The Hills\n"
    submit(own_table(gm, "Districts"), "Name the districts", {"District names": city})
    expect(ann.get_by_role("region", name="Board")).to_contain_text("The Docks")
    events = [f"{rank}\tParcel {rank}" for rank in ("A", *range(2, 11), "J", "Q", "K")]
    types = own_table(gm, "A new type")
    submit(types, "Add the type", {"Name of the type": "Courier", "Its 13 events": "\n".join(events[:-1])})
    refused(gm, "Nothing is labelled K.")
    submit(types, "Add the type", {"Its 13 events": "\n".join(events)})
    told(ann, "Courier")
    submit(drawer(ann, "Safety"), "Add a veil", {"Subject": "Overdoses"})
    expect(drawer(gm, "Safety")).to_contain_text("Veil: Overdoses")


def overrule_the_table(gm, ann):
    submit(drawer(gm, "Corrections", "Physical dice"), "Enter the dice", {"Who rolls": "Ann", "Faces": "1, 6"})
    press(ann, "Prepare your car")
    told(gm, "Rolled with physical dice.")
    expect(ann.get_by_role("button", name="Undo")).to_have_count(0)
    say(ann, "Wrong button, sorry")
    for _ in range(2):
        press(gm, "Undo")
    expect(ann.locator("li.voided")).to_have_count(2)
    expect(ann.locator("li.voided .die")).to_have_count(2)
    expect(log_entries(ann).filter(has_text="Wrong button")).not_to_have_class("voided")
    head_out(ann)
    press(ann, "Undo")
    expect(your_move(ann)).to_contain_text("Prepare your car")

    submit(drawer(gm, "Corrections", "Vic", "Cash"), "Set the cash", {"Cash": "9", "Reason": "a tip"})
    told(ann, "Gwen changed Vic's cash from 5 to 9. Reason: a tip")
    submit(drawer(gm, "Corrections", "Vic", "Add a condition"), "Add a condition", {"Condition": "bruised"})
    expect(ann.get_by_role("region", name="Characters")).to_contain_text("bruised")
    submit(drawer(gm, "Corrections", "Vic", "Remove a condition"), "Remove a condition")
    expect(ann.get_by_role("region", name="Characters")).not_to_contain_text("bruised")
    submit(drawer(gm, "Corrections", "Vic", "Add gear"), "Add gear", {"Gear": "crowbar"})
    told(ann, "crowbar")


def run_the_night(gm, ann):
    head_out(ann)
    gm.keyboard.press("Escape")
    press(gm, "Deal the flop")
    submit(drawer(ann, "Safety"), "Redraw")
    expect(log_entries(gm).last).to_contain_text("Someone")
    ann.keyboard.press("Escape")
    call = {"What has happened": "Lights in the mill", "Someone at the scene": "Odile"}
    submit(drawer(gm, "Corrections", "Write a call"), "Put it on the scanner", call)
    obstacles = drawer(gm, "Corrections", "Obstacles: Lights in the mill")
    for button in ("Add an obstacle", "Remove the"):
        entries = log_entries(gm).count()
        submit(obstacles, button)
        expect(log_entries(ann)).to_have_count(entries + 1)
    car = drawer(gm, "Corrections", "Vic", "Move the car")
    car.get_by_role("radio", name="The Hills").check(force=True)
    submit(car, "Move the car")
    expect(log_entries(ann).last).to_contain_text("The Hills")
    press(ann, your_move(ann).get_by_role("button", name="Lights in the mill"))
    submit(drawer(gm, "Corrections", "Vic", "Waive"), "Waive")
    told(ann, re.compile("waive", re.IGNORECASE))


def pause(gm, ann):
    press(ann, "Pause")
    expect(gm.get_by_text("Someone has paused the table").first).to_be_visible()
    submit(drawer(gm, "Dice and cards"), "Draw face up")
    refused(gm, "The table is paused.")
    press(gm, "Resume")
    told(ann, "Play goes on.")


def roll_and_draw(server, gm, ann, ben):
    server.dice.force(3, 4, 17)
    say(ann, "/r 2D6 + 1 sneak past")
    told(ben, "Ann rolls 2d6 + 1 for “sneak past”: 8")
    say(ann, "/roll 2d6 + dex")
    refused(ann, "nothing was rolled")
    expect(ann.get_by_label("Message", exact=True)).to_have_value("/roll 2d6 + dex")
    say(ann, "/secret d20 poison")
    told(gm, "d20 for “poison”: 17")
    say(ann, "/w ben meet me outside")
    told(ben, "meet me outside")
    cards = drawer(ann, "Dice and cards")
    submit(cards, "Draw to my hand")
    card = re.search(r"It is the (.+)\.", log_entries(ann).last.inner_text())[1]
    for page in (gm, ben):
        told(page, "Ann draws a card from the free deck, face down.")
        assert card not in log_entries(page).last.inner_html()
    assert "poison" not in ben.content()
    assert "meet me outside" not in gm.content()
    submit(cards, "Show")
    told(ben, f"Ann shows the {card}.")
    submit(cards, "Clear away")
    expect(cards).to_contain_text("51 cards left, 1 discarded.")
    submit(cards, "Reshuffle")
    submit(cards, "Draw face up")
    submit(cards, "Draw to my hand")
    expect(cards).to_contain_text("50 cards left, 0 discarded.")


def pass_characters_around(gm, ann, ben):
    submit(drawer(ben, "My characters", "Make another"), "Join the night shift", {"Character name": "Spare"})
    submit(drawer(gm, "Seats", "Spare"), "Retire")
    expect(drawer(gm, "Seats")).to_contain_text("Spare, retired")
    submit(drawer(ann, "My characters", "Lend Vic"), "Lend", {"Lend to": "Ben"})
    expect(drawer(ben, "My characters")).to_contain_text("Lent by Ann to Ben.")
    mine = drawer(ann, "My characters")
    for button in ("End the loan", "Sit out", "Come back"):
        submit(mine, button)
    expect(drawer(gm, "Seats")).to_contain_text("Vic, played by Ann")


def sit_by_link(page, link):
    page.goto(link)
    page.get_by_role("button", name="Take this seat").click()
    wait_online(page)


def change_devices(server, guest, gm, ann):
    follow(ann, "My seat link")
    expect(ann.get_by_role("img", name="QR code")).to_be_visible()
    laptop = guest()
    sit_by_link(laptop, ann.get_by_label("Seat link", exact=True).input_value())
    follow(gm, "Manage campaign")
    gm.get_by_role("button", name="New link for Ann").click()
    gm.get_by_role("button", name="Make a new link").click()
    expect(laptop.get_by_role("log")).to_have_count(0)
    sit_by_link(ann, gm.get_by_label("Seat link", exact=True).input_value())
    follow(gm, "Back to the table")
    table = ann.url
    ann.goto(server.url)
    follow(ann, "Sign in")
    follow(ann, "Add one")
    credentials = {"Username": "ann", "Password": "eleven wet streets"}
    for label, value in credentials.items():
        ann.get_by_label(label).fill(value)
    ann.get_by_role("button", name="Add the account").click()
    expect(ann.get_by_role("region", name="My tables")).to_contain_text("Vic")
    ann.goto(table)


def close_the_evening(guest, invite, gm, ann, ben):
    submit(drawer(gm, "Seats", "Ben (player)"), "Make a spectator")
    expect(ben.get_by_role("button", name="Characters")).to_have_count(0)
    submit(drawer(gm, "Seats", "Ben (spectator)"), "Remove")
    expect(ben.get_by_role("log")).to_have_count(0)
    follow(gm, "Manage campaign")
    gm.get_by_role("button", name="Close the invitation").click()
    gm.get_by_role("button", name="Open it with a new link").click()
    expect(gm.get_by_label("Invite link")).not_to_have_value(invite)
    assert not guest().request.get(invite).ok
    follow(gm, "Back to the table")

    expect(drawer(gm, "Seats", "My seat").get_by_role("button", name="Leave")).to_have_count(0)
    drawer(gm, "Seats", "Ann (player)").get_by_role("button", name="Hand over").click()
    expect(gm.get_by_role("button", name="Host", exact=True)).to_have_count(0)
    expect(ann.get_by_role("button", name="Host", exact=True)).to_have_count(1)
    submit(drawer(ann, "Seats", "Gwen (player)"), "Make a co-host")
    expect(gm.get_by_role("button", name="Host", exact=True)).to_have_count(1)
    submit(drawer(gm, "Seats"), "Archive the campaign")
    expect(ann.get_by_text("This campaign is archived").first).to_be_visible()
    table = gm.url
    follow(gm, "Manage campaign")
    follow(gm, "Delete this campaign")
    gm.get_by_role("button", name="Delete it for good").click()
    expect(ann.get_by_role("log")).to_have_count(0)
    assert gm.request.get(table).status == 404


def test_a_hosts_evening_of_nightcrawl(server, visitor, guest):
    visitor.expect_errors("404", "403", "WebSocket")
    gm, ann, ben = guest(), guest(PHONE), guest()
    invite = start_table(gm, server.url, "Gwen")
    take_seat(ann, invite, "Ann")
    agree_the_rules(gm, ann)
    make_character(ann, "Vic")
    overrule_the_table(gm, ann)
    run_the_night(gm, ann)
    take_seat(ben, invite, "Ben")
    make_character(ben, "Marlowe")
    pause(gm, ann)
    roll_and_draw(server, gm, ann, ben)
    pass_characters_around(gm, ann, ben)
    every_drawer_is_accessible(gm)
    change_devices(server, guest, gm, ann)
    close_the_evening(guest, invite, gm, ann, ben)


def test_a_gm_bends_nightbeasts_from_a_phone(server, guest):
    gm, ann = guest(PHONE), guest()
    take_seat(ann, start_table(gm, server.url, "Gwen", "Nightbeasts"), "Ann")
    powers = "Roll\tPower\n" + "\n".join(f"{a}{b}\tGift {a}{b}" for a in "123456" for b in "123456")
    submit(own_table(gm, "Powers"), "Use this table", {"Powers table": powers})
    server.dice.force(2, 5)
    your_move(ann).get_by_label("Beast's name").fill("Ilse")
    press_first(ann)
    sheets = ann.get_by_role("region", name="Characters")
    expect(sheets).to_contain_text("Gift 25")
    submit(drawer(gm, "Corrections", "Ilse", "Add a Power"), "Add a Power", {"Power": "Mist"})
    expect(sheets).to_contain_text("Mist")
    submit(drawer(gm, "Corrections", "Ilse", "Remove a Power"), "Remove a Power", {"Power": "Gift 25"})
    expect(sheets).not_to_contain_text("Gift 25")
    every_drawer_is_accessible(gm)
