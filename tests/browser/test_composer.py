"""The message box, and editing from the log."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, log_entries, say, start_table, take_seat, wait_online
from tests.support.seat import Seat, press_first_buttons


def two_seats(server, visitor):
    gm, ann = visitor(), visitor()
    start_table(gm, server.url, "Gail")
    take_seat(ann, gm.get_by_label("Invite link").input_value(), "Ann")
    return gm, ann


def at_seat(visitor, server, seat):
    page = visitor()
    page.context.add_cookies([{"name": k, "value": v, "url": server.url} for k, v in seat.http.cookies.items()])
    page.goto(server.url + seat.path)
    wait_online(page)
    return page


def box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def test_the_box_takes_paragraphs_and_remembers_its_voice(server, visitor):
    gm, ann = two_seats(server, visitor)
    expect(gm.get_by_role("radio", name="Talk")).to_be_checked()
    box(ann).fill("/narrate")
    box(ann).press("Enter")
    height = box(ann).bounding_box()["height"]
    for keys in ("O", "Shift+Enter", "Shift+Enter", "K"):
        box(ann).press(keys)
    assert box(ann).bounding_box()["height"] > height
    box(ann).press("Enter")
    expect(log_entries(gm).last.locator(".by-narrator p")).to_have_text(["O", "K"])
    assert box(ann).bounding_box()["height"] == height
    ann.reload()
    expect(ann.get_by_role("radio", name="Narrator")).to_be_checked()
    box(ann).fill("/nonsense")
    box(ann).press("Enter")
    expect(ann.get_by_role("alert")).to_contain_text("Nothing was sent")
    expect(box(ann)).to_have_value("/nonsense")


def test_enter_breaks_the_line_on_a_phone(server, visitor):
    page = visitor(PHONE, has_touch=True, is_mobile=True)
    start_table(page, server.url)
    box(page).fill("One")
    box(page).press("Enter")
    expect(box(page)).to_have_value("One\n")


def test_an_edit_outlasts_a_reload_and_a_deletion_reaches_the_other_seat(server, visitor):
    gm, ann = two_seats(server, visitor)
    say(ann, "first thoughts")
    expect(log_entries(gm).last.get_by_role("button")).to_have_count(2)
    expect(log_entries(gm).last.get_by_role("button", name="Edit")).to_have_count(0)
    log_entries(ann).last.get_by_role("button", name="Edit").click()
    ann.get_by_label("Your words").fill("second thoughts")
    assert_accessible(ann)
    ann.reload()
    wait_online(ann)
    log_entries(ann).last.get_by_role("button", name="Edit").click()
    expect(ann.get_by_label("Your words")).to_have_value("second thoughts")
    ann.get_by_label("Your words").press("Enter")
    expect(log_entries(gm).last).to_contain_text("second thoughts")
    expect(box(ann)).to_be_focused()
    ann.on("dialog", lambda dialog: dialog.accept())
    for text in ("second thoughts", "to myself"):  # the GM's page never had the whisper
        if text == "to myself":
            say(ann, "/w Ann to myself")
        log_entries(ann).filter(has_text=text).get_by_role("button", name="Delete").click()
        expect(ann.get_by_text(text)).to_have_count(0)
    say(ann, "still here")
    expect(log_entries(gm).last).to_contain_text("still here")
    assert "thoughts" not in gm.content()


def test_deleting_a_line_closes_its_editor(server, visitor):
    page = visitor()
    start_table(page, server.url)
    say(page, "a line to regret")
    log_entries(page).last.get_by_role("button", name="Edit").click()
    expect(page.get_by_label("Your words")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    log_entries(page).last.get_by_role("button", name="Delete").click()
    expect(box(page)).to_be_visible()
    assert "to regret" not in page.content()


def test_deleted_words_leave_an_open_history_page_and_a_draft_stays(server, visitor):
    gm, ann = two_seats(server, visitor)
    say(ann, "/narrate zanzibar")
    say(ann, "/narrate quincunx")
    expect(log_entries(gm).last).to_contain_text("quincunx")
    gm.goto(f"{gm.url}history/log/")
    gm.get_by_role("searchbox").fill("half typed")
    ann.goto(gm.url)
    ann.locator("li", has_text="zanzibar").get_by_role("button", name="Edit").click()
    ann.get_by_label("Your words").fill("xylophone")
    ann.reload()
    expect(ann.get_by_label("Your words")).to_have_value("xylophone")
    ann.get_by_role("button", name="Save").click()
    expect(ann).to_have_url(re.compile(r"history/log/#e\d+$"))
    assert "xylophone" not in ann.evaluate("JSON.stringify(localStorage)")
    ann.locator("li", has_text="quincunx").get_by_role("button", name="Delete").click()
    ann.get_by_role("button", name="Delete").click()
    expect(ann.get_by_text("xylophone")).to_be_visible()
    gm.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(gm.get_by_text("xylophone")).to_be_visible()
    expect(gm.get_by_text(re.compile("zanzibar|quincunx"))).to_have_count(0, timeout=30_000)
    expect(gm.get_by_role("searchbox")).to_have_value("half typed")


def test_the_npc_voice_suggests_the_people_whom_the_table_knows(server, visitor, gail):
    for name, kind, more in (("Agnes", "person", {}), ("Agatha", "person", {"hidden": "on"}), ("Agora", "place", {})):
        gail.post(f"{gail.path}world/new/", name=name, kind=kind, **more)
    page = at_seat(visitor, server, gail)
    page.get_by_role("radio", name="NPC").check()
    with page.expect_response(lambda response: "q=Ag&" in response.url) as answer:
        page.get_by_label("Who speaks").fill("Ag")
    assert "Agatha" not in answer.value.text() and "Agatha" in gail.get(f"{gail.path}world/names/?q=Ag").text
    expect(page.locator("#npcs option")).to_have_attribute("value", "Agnes")


def test_deleted_words_leave_previously_on_an_open_table(server, visitor):
    with closing(Seat.start(server.url, game="nightbeasts")) as gail:
        with closing(Seat.join(gail.invite, "Ann")) as ann:
            while gail.get(f"{gail.path}history/previously/").text == "":
                press_first_buttons([gail, ann], 1)
        gail.play({"move": "write_caption", "part": "summary", "text": "zanzibar", "night": 1})
        page = at_seat(visitor, server, gail)
        expect(page.get_by_label("Previously")).to_contain_text("zanzibar")
        gail.play({"move": "delete_words", "seq": gail.page.seq, "event": 0, "field": "text"})
        expect(page.get_by_label("Previously")).not_to_contain_text("zanzibar")
