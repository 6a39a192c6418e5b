import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_accessible, press, take_seat
from tests.tables.photos import phone_photo


def open_profile(visitor, gail, viewport):
    page = visitor(viewport)
    take_seat(page, gail.invite, "Ann")
    page.get_by_text("Who are you?").click()
    page.get_by_label("Pronouns").fill("she/her")
    page.get_by_label("What do people notice first?").fill("A borrowed press jacket, and no sleep since Tuesday.")
    press(page, "Join the night shift")
    page.goto(f"{gail.url}{gail.path}history/characters/1/")
    return page


def save(page, button="Save"):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "laptop"])
def test_a_profile_is_written_given_a_photo_and_printed(visitor, gail, viewport):
    page = open_profile(visitor, gail, viewport)
    expect(page.get_by_role("definition").filter(has_text="press jacket")).to_be_visible()
    with page.expect_navigation():
        page.get_by_label("Portrait").set_input_files(
            {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": phone_photo()}
        )
    expect(page.get_by_role("img", name="Portrait of")).to_have_js_property("naturalHeight", 640)
    page.get_by_text("Edit profile").click()
    page.get_by_label("Backstory").fill("She shot weddings until the *fire*.\n\nThe tape paid the rent.")
    page.get_by_label("Car", exact=True).fill("A 1994 Volvo estate with one blue door.")
    page.get_by_text("My notes").click()
    page.get_by_label("Private notes").fill("I was there before the call.")
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    assert_accessible(page)
    save(page)
    expect(page.get_by_label("Private notes")).to_have_value("I was there before the call.")
    save(page, "Save notes")
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('page draft'))")
    page.get_by_role("link", name="Printable sheet").click()
    page.emulate_media(media="print")
    for text in ("she/her", "Volvo", "shot weddings", "before the call"):
        expect(page.get_by_text(text)).to_be_visible()


def test_a_draft_outlasts_a_reload_a_refusal_and_another_edit(visitor, gail):
    page = open_profile(visitor, gail, PHONE)
    backstory = page.get_by_label("Backstory")
    page.get_by_text("Edit profile").click()
    backstory.fill("Ann's line.")
    page.get_by_label("Pronouns").fill("x" * 81)
    gail.post(f"{gail.path}history/characters/1/profile/", backstory="Gail's line.")
    page.reload()
    expect(backstory).to_have_value("Ann's line.")
    save(page)
    expect(page.get_by_role("alert").first).to_contain_text("up to 80 characters")
    page.get_by_role("link", name="Back to the character").click()
    page.get_by_label("Pronouns").fill("they")
    save(page)
    expect(page.get_by_text("Both changes are kept")).to_be_visible()
    expect(backstory).to_have_value("Gail's line.\nAnn's line.")
