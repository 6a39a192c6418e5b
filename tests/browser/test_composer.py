"""The message box, and editing from the log."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, log_entries, say, start_table, take_seat, wait_online


def two_seats(server, visitor):
    gm, ann = visitor(), visitor()
    start_table(gm, server.url, "Gail")
    take_seat(ann, gm.get_by_label("Invite link").input_value(), "Ann")
    return gm, ann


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
