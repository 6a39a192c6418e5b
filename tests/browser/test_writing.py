"""What someone types or chooses stays on their device until the server has saved it or they discard it."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.drawers import add_line, drawer, open_drawer, submit, table_of
from tests.browser.screens import Party, assert_fits_a_phone
from tests.support.browser import PHONE, assert_accessible, log_entries, press, say, take_seat, wait_online, your_move


def message(page):
    return page.get_by_label("Message", exact=True)


def unsent(page):
    return page.get_by_role("region", name="Unsent writing")


def drop(page, wire):
    """Pages still load, but no socket opens."""
    wire.drops_upgrades = True
    wire.cut()
    expect(page.locator("#connection")).not_to_be_empty()


def mend(page, wire):
    wire.drops_upgrades = False
    wait_online(page)


def type_on(field, text):
    field.press("Control+End")
    field.press_sequentially(text)


@pytest.fixture
def editor(page, gail):
    """Ann, as a second host, has opened Edit on a roll table."""
    gail.play("save_roll_table", number=0, title="Clues", lines="A glove")
    with page.expect_event("load"):
        gail.play("set_role", seat=2, role="gm")
    submit(drawer(page, "Dice and cards", "Tables"), "Edit")
    return page.locator("#offer-roll-table-1")


def test_a_box_that_was_only_clicked_into_follows_anothers_save(editor, gail):
    text = editor.get_by_label("Lines")
    text.click()
    add_line(gail, "A key")
    expect(text).to_have_value("A glove\nA key")


def test_an_edit_keeps_its_base_through_anothers_save_and_a_reload(page, editor, gail):
    type_on(editor.get_by_label("Lines"), "\nA ticket")
    gail.play(table_of(gail), title="Evidence", lines="A key\nA glove")
    expect(editor.get_by_label("Name of the table")).to_have_value("Evidence")
    page.reload()
    expect(editor.get_by_label("Lines")).to_have_value("A glove\nA ticket")
    submit(editor, "Save")
    assert table_of(gail)["lines"] == "A key\nA glove\nA ticket"


@pytest.mark.parametrize("delivered", [False, True])
def test_moves_on_a_dead_line_show_as_pending_and_outlive_a_killed_tab(page, editor, wire, gail, delivered):
    type_on(editor.get_by_label("Lines"), "\nA ticket")
    wire.drops_upgrades = True
    wire.black_hole(requests_too=not delivered)
    editor.get_by_role("button", name="Save").click()
    page.keyboard.press("Escape")
    message(page).fill("anyone there?")
    page.keyboard.press("Enter")
    if delivered:
        gail.until(lambda: "anyone there?" in gail.page.log[-1])
    # A tab that the system discards is told nothing.
    page.evaluate("addEventListener('pagehide', (event) => event.stopImmediatePropagation(), true)")
    address, second = page.url, page.context.new_page()
    page.close()
    wire.cut()
    second.goto(address)
    expect(second.locator("#pending p")).to_have_text(["Save the table: A glove A ticket", "anyone there?"])
    mend(second, wire)
    expect(second.locator("#pending")).to_be_empty()
    expect(log_entries(second).filter(has_text="anyone there?")).to_have_count(1)
    assert table_of(gail)["lines"] == "A glove\nA ticket"
    assert second.evaluate("localStorage.length") == 0


def test_a_press_from_hours_ago_is_named_and_not_sent_but_a_message_is(page, wire):
    drop(page, wire)
    page.get_by_role("button", name="Pause").click()
    message(page).fill("back soon")
    page.keyboard.press("Enter")
    page.clock.fast_forward("02:00:00")
    page.reload()
    expect(page.locator("#refusal")).to_contain_text("You pressed “Pause” over an hour ago")
    mend(page, wire)
    expect(log_entries(page).last).to_contain_text("back soon")
    expect(page.get_by_role("button", name="Resume")).to_have_count(0)


def test_a_refused_message_is_not_joined_to_a_whisper_begun_since(page, wire):
    drop(page, wire)
    message(page).fill("/roll two dice")
    page.keyboard.press("Enter")
    message(page).fill("/w Gail: psst")
    mend(page, wire)
    expect(message(page)).to_have_value("/w Gail: psst")
    expect(unsent(page).get_by_role("textbox")).to_have_value("/roll two dice")


def test_an_edit_outlasts_a_closed_drawer_and_its_tables_deletion(page, editor, gail):
    type_on(editor.get_by_label("Lines"), " and a ticket")
    page.keyboard.press("Escape")
    open_drawer(page, "Dice and cards")
    expect(editor.get_by_label("Lines")).to_be_visible()
    gail.play("delete_roll_table", number=1)
    expect(unsent(page).get_by_role("textbox")).to_have_value("A glove and a ticket")
    press(page, "Save it anyway")
    assert table_of(gail, 2)["lines"] == "A glove and a ticket"
    expect(unsent(page)).to_be_empty()


def test_an_edit_is_discarded_only_once_that_is_confirmed(page, editor):
    text = editor.get_by_label("Lines")
    type_on(text, " and a ticket")
    page.once("dialog", lambda question: question.dismiss())
    editor.get_by_role("button", name="Discard changes").click()
    expect(text).to_have_value("A glove and a ticket")
    page.once("dialog", lambda question: question.accept())
    editor.get_by_role("button", name="Discard changes").click()
    expect(text).to_have_value("A glove")
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(("action", "left"), [("Use as a message", "Fog on the quay.\nA bell."), ("Discard", "")])
def test_writing_that_play_moves_on_from_is_shown_but_writing_that_was_sent_is_not(server, visitor, action, left):
    with Party(server.url, "nightbeasts", ["Gail", "Ann"]) as party:
        page = party.show(visitor(PHONE), party.gm)
        page.get_by_text("Write a scene").click()
        page.get_by_label("Opening scene").fill("Fog on the quay.\nA bell.")
        party.gm.play(party.gm.page.moves()[0])
        page.reload()
        expect(unsent(page).get_by_role("textbox")).to_have_value("Fog on the quay.\nA bell.")
        assert_fits_a_phone(page)
        assert_accessible(page)
        unsent(page).get_by_role("button", name=action).click()
        expect(message(page)).to_have_value(left)
        press(page, "End the night")
        page.get_by_text("Write a scene").click()
        page.get_by_label("Opening scene").fill("Rain.")
        press(page, "Begin the night")
        expect(page.get_by_role("log")).to_contain_text("Rain.")
        expect(unsent(page)).to_be_empty()


def test_a_reload_keeps_chosen_radios(page):
    radio = your_move(page).get_by_role("radio").last
    expect(radio).not_to_be_checked()
    radio.check(force=True)
    page.reload()
    expect(radio).to_be_checked()


def test_an_edited_list_of_a_hand_gains_a_newly_drawn_card(page):
    part = drawer(page, "Dice and cards")
    draw = part.get_by_role("button", name="Draw to my hand")
    for _ in range(2):
        draw.press("Enter")
        wait_online(page)
    card = part.get_by_label("Card", exact=True)
    [chosen] = card.select_option(index=1)
    draw.press("Enter")
    expect(card.locator("option")).to_have_count(3)
    expect(card).to_have_value(chosen)


def test_a_correction_being_written_is_accepted_after_the_sheet_has_changed(server, visitor):
    with Party(server.url, "nightbeasts", ["Gail", "Ann"]) as party:
        ann = party.seats[1]
        ann.play(ann.page.moves()[0], name="Mara")
        page = party.show(visitor(), party.gm)
        form = drawer(page, "Corrections", "Mara", "Add a condition")
        command = form.get_by_role("button").first
        form.get_by_label("Condition").fill("Singed")
        party.gm.play(command.evaluate("(button) => JSON.parse(button.value)"))
        party.catch_up(page)
        press(page, command)
        expect(page.locator("#slot-crew")).to_contain_text("Singed", ignore_case=True)


def test_two_tabs_share_their_drafts_and_send_a_message_once(page, editor):
    second = page.context.new_page()
    second.goto(page.url)
    message(second).fill("half a thought")
    type_on(editor.get_by_label("Lines"), " and a ticket")
    page.reload()
    expect(editor.get_by_label("Lines")).to_have_value("A glove and a ticket")
    expect(message(page)).to_have_value("half a thought")
    say(second, "a whole thought")
    expect(message(page)).to_have_value("")
    expect(log_entries(page).filter(has_text="a whole thought")).to_have_count(1)


def test_the_next_person_at_a_shared_computer_neither_sees_nor_sends_my_writing(page, wire, gail):
    drop(page, wire)
    message(page).fill("/w Gail: sent")
    page.keyboard.press("Enter")
    message(page).fill("/w Gail: typed")
    cookies, address = page.context.cookies(), page.url
    page.goto(wire.url)
    wire.drops_upgrades = False
    page.context.clear_cookies()
    take_seat(page, wire.url + urlsplit(gail.invite).path, "Ben")
    expect(message(page)).to_have_value("")
    say(page, "hello")
    assert "sent" not in " ".join(gail.load().log)
    page.goto("about:blank")
    page.context.add_cookies(cookies)
    page.goto(address)
    expect(message(page)).to_have_value("/w Gail: typed")
    gail.until(lambda: "Ann" in gail.page.log[-1] and "sent" in gail.page.log[-1])


def test_typing_before_the_scripts_arrive_does_not_replace_a_draft(page):
    message(page).fill("from before")
    held = []
    page.route("**/table-page*.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    message(page).fill("early words")
    held[0].continue_()
    expect(unsent(page).get_by_role("textbox")).to_have_value("from before")
    expect(message(page)).to_have_value("early words")


def test_with_full_storage_the_page_says_so_and_still_sends(page, gail):
    page.evaluate("""() => {
      for (let size = 2 ** 23, key = 0; size >= 1; ) {
        try { localStorage.setItem(key++, "x".repeat(size)) } catch { size /= 2 }
      }
    }""")
    message(page).fill("no room")
    expect(page.locator("#refusal")).to_contain_text("storage is full")
    gail.say("a push")
    expect(log_entries(page).last).to_contain_text("a push")
    message(page).press("Enter")
    expect(log_entries(page).last).to_contain_text("no room")


def test_a_complication_being_written_outlasts_the_hosts_moving_on(server, visitor):
    with Party(server.url, "nightcrawl", ["Gail", "Ann"]) as party:
        gail, ann = party.seats
        ann.play(ann.page.moves()[0])
        ann.play(next(move for move in ann.page.moves() if move["move"] == "head_out"))
        gail.reach(ann.page.seq).play("move_on", night=1, stage="sunset", regardless=True)
        server.dice.force(1, 1, 1, 1)
        while "Doubles: a complication" not in ann.reach(gail.page.seq).page.text("move"):
            ann.play(ann.page.moves()[0])
        page = party.show(visitor(), ann)
        page.get_by_text("Write your own").click()
        page.get_by_label("What goes wrong?").fill("The van is tow")
        buttons = your_move(page).get_by_role("button").all_inner_texts()
        gail.play("move_on", night=1, stage="flop", regardless=True)
        party.catch_up(page)
        page.keyboard.type("ed")
        assert your_move(page).get_by_role("button").all_inner_texts() == buttons
        press(page, "Make it so")
        expect(page.get_by_role("log")).to_contain_text("The van is towed")
