"""What browsers each do in their own way: drawing, the clipboard, files, storage and sockets."""

from contextlib import closing

import pytest
from selenium.webdriver import Keys

from tests.engines.window import DESKTOP, PHONE
from tests.faults.wire import Wire
from tests.support.browser import LOG_AT_ITS_END, TWO_FRAMES
from tests.support.seat import Seat
from tests.tables.photos import plain

DRAFT = "Zoë waits by the door"


@pytest.fixture
def gm(server):
    with closing(Seat.start(server.url)) as gm:
        yield gm


def times_logged(window, text):
    return sum(text in entry for entry in window.log)


def test_the_newest_entry_of_a_full_log_is_drawn(window, gm):
    for number in range(40):
        gm.say(f"Old line {number}")
    window.take_seat(gm.invite, "Ann")
    assert window.run("const log = document.querySelector('[role=log]'); return log.scrollHeight > log.clientHeight")
    # Talk alone is not enough: Firefox has left blank only the entries of moves, which also change other panels.
    for number in range(3):
        gm.say(line := f"New line {number}")
        window.wait_drawn(talk := window.entry(line))
        assert window.press_first()
        assert window.entry() != talk
        window.wait_drawn(window.entry())


def test_earlier_entries_arrive_without_moving_what_is_being_read(window, gm):
    for number in range(90):
        gm.say(f"Line {number}. " + "And so on. " * 20)
    window.resize(PHONE)
    window.take_seat(gm.invite, "Ann")
    window.wait_drawn(window.entry())
    first, had = window.run("return entries.firstElementChild"), len(window.log)
    place = "return arguments[0].getBoundingClientRect().bottom"  # It loses the date above its words.
    before = window.run(f"log.scrollTop = 0; {place}", first)
    window.until(lambda: len(window.log) > had, "earlier entries")
    assert window.run(place, first) == pytest.approx(before, abs=2)
    window.wait_drawn(first)
    window.scroll_back_to(len(gm.page.entries))
    assert [times_logged(window, f"Line {number}.") for number in range(90)] == [1] * 90


@pytest.fixture
def full_phone(window, gm):
    for number in range(30):
        gm.say(f"Old line {number}")
    window.resize(PHONE)
    window.take_seat(gm.invite, "Ann")
    window.wait_drawn(window.entry())
    return window


def wait_at_logs_end(window):
    window.run(f"return {TWO_FRAMES}")
    window.until(lambda: window.run(f"return ({LOG_AT_ITS_END})()"), "the log's end")


def test_the_log_stays_at_its_end_as_one_decision_replaces_another(full_phone):
    for _ in range(4):
        assert full_phone.press_first()
        wait_at_logs_end(full_phone)


def test_the_log_stays_at_its_end_while_a_long_message_is_typed(full_phone):
    for _ in range(6):
        full_phone.type("Message", "A long thought goes on and on, ")
        wait_at_logs_end(full_phone)


def test_a_drawer_keeps_its_place_while_others_play(window, server):
    link = window.start_table(server.url)
    window.press_first()
    window.click("Host")
    window.click("Corrections")
    drawer = window.until(lambda: window.run("return document.querySelector('.drawer-body:has(details)')"), "a drawer")
    with closing(Seat.join(link, "Ann")) as ann:
        for _ in range(3):
            unfold = "for (const fold of arguments[0].querySelectorAll('details')) fold.open = true"
            before = window.run(f"{unfold}; arguments[0].scrollTop = 1e6; return arguments[0].scrollTop", drawer)
            ann.play(ann.page.moves()[0])
            window.until(lambda: window.run(f"return document.querySelector('#e{ann.page.seq}')"), "her move")
            assert window.run("return arguments[0].scrollTop", drawer) >= before > 0


def test_an_entry_that_is_only_in_the_document_is_not_taken_for_drawn(window, gm):
    gm.say("Now you see it")
    window.take_seat(gm.invite, "Ann")
    window.wait_drawn(entry := window.entry("Now you see it"))
    window.run("arguments[0].style.contentVisibility = 'hidden'; arguments[0].style.height = '4rem'", entry)
    window.until(lambda: window.ink(entry) == 0, "the entry to be blank")  # The page may still be taking its fonts.


@pytest.mark.parametrize("clipboard_api", [True, False], ids=["https", "plain-http"])
def test_the_invite_link_is_copied(window, server, clipboard_api):
    link = window.start_table(server.url)
    if not clipboard_api:
        window.run("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    window.click("Copy", within=window.find("Invite link").find_element("xpath", ".."))
    window.paste("Message")
    window.until(lambda: window.value("Message") == link, "the link to be pasted")


def test_a_portrait_is_uploaded_and_its_campaign_is_downloaded_and_picked_again(window, server):
    window.start_table(server.url)
    window.press_first()
    window.say("Carry me over")
    original = window.driver.current_url
    window.visit(f"{original}history/characters/1/")
    (photo := window.downloads.with_name("me.png")).write_bytes(plain())
    window.type("Portrait", photo)
    height = "return document.querySelector('img[alt^=Portrait]')?.naturalHeight"
    window.until(lambda: window.run(height), "the portrait")
    window.click("Back to the table")
    window.click("Export campaign")
    file = window.downloaded("*.json")
    assert "Carry me over" in file.read_text()

    window.visit(server.url)
    window.type("Campaign file", file)
    window.click("Import")
    window.click("Back to the table")
    window.wait_online()
    assert window.driver.current_url != original
    assert times_logged(window, "Carry me over") == 1


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_drafts_outlast_a_reload_until_they_are_sent_and_can_then_be_edited(window, gm, size):
    window.resize(size)
    window.take_seat(gm.invite, "Ann")
    window.find("Character name").clear()
    window.type("Character name", "Marguerite")
    window.type("Message", DRAFT)
    window.click("Narrator")
    window.reload()
    assert (window.value("Character name"), window.value("Message")) == ("Marguerite", DRAFT)

    window.type("Message", Keys.ENTER)
    window.entry(DRAFT)
    window.wait_online()
    window.reload()
    assert (window.value("Message"), times_logged(window, DRAFT)) == ("", 1)

    window.click("Edit", within=window.entry(DRAFT))
    window.type("Your words", Keys.SHIFT, Keys.ENTER, Keys.ENTER)
    window.type("Your words", "It opens.", Keys.ENTER)
    paragraphs = window.entry("It opens.").find_elements("css selector", ".by-narrator p")
    assert [paragraph.get_property("textContent") for paragraph in paragraphs] == [DRAFT, "It opens."]


def test_a_dropped_connection_catches_up_and_sends_what_was_said_once(window, server, gm):
    with Wire(server.port) as wire:
        window.take_seat(gm.invite.replace(server.url, wire.url), "Ann")
        wire.down = True
        wire.cut()
        window.until(lambda: "Reconnecting" in window.text, "the page to say that it is offline")
        gm.say("Said meanwhile")
        window.type("Message", "Said while offline", Keys.ENTER)
        wire.down = False
        window.entry("Said while offline")
        window.wait_online()
        assert [times_logged(window, text) for text in ("Said meanwhile", "Said while offline")] == [1, 1]


def test_play_goes_on_after_the_server_is_killed(window, server):
    window.start_table(server.url)
    window.type("Message", DRAFT)
    server.kill()
    window.until(lambda: not window.online, "the page to notice")
    server.start()
    window.wait_online()
    window.say(", still")
    window.entry(f"{DRAFT}, still")


def test_a_phone_slides_to_the_menu_and_back_with_a_drawer_and_the_world(window, gm):
    window.resize(PHONE)
    window.take_seat(gm.invite, "Ann")
    for name in ("Menu", "Dice"):
        window.click(name)
    window.wait_drawn(window.find("Dice and cards", "dialog"))
    window.click("Close")
    for name in ("Menu", "World"):
        window.click(name)
    window.wait_drawn(window.find("New page"))
    for name in ("Close the World", "Back"):
        window.click(name)
    assert window.press_first()
