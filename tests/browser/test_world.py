"""The World beside the table, as a GM on a laptop and a player on a phone use it."""

from playwright.sync_api import expect

from tables.play.views import FIRST_ENTRIES
from tests.browser.screens import Party, assert_fits_a_phone, laid_out
from tests.support.browser import PHONE, assert_accessible, take_seat, wait_online
from tests.tables import photos


def world(page):
    return page.get_by_role("complementary", name="World")


def open_world(page):
    page.get_by_role("navigation", name="Table").get_by_role("link", name="World").click()
    expect(world(page).get_by_role("heading", name="World")).to_be_visible()
    return world(page)


def seat_two(server, visitor):
    gm, ann = visitor(), visitor(PHONE)
    gm.goto(server.url)
    gm.get_by_role("radio", name="Nightbeasts").check(force=True)
    gm.get_by_label("Your name").fill("Gail")
    gm.get_by_label("Begin with a ready-made story").check()
    gm.get_by_role("button", name="Start a table").click()
    wait_online(gm)
    take_seat(ann, gm.get_by_label("Invite link").first.input_value(), "Ann")
    return gm, ann


def test_a_gm_runs_the_starter_without_leaving_the_table(server, visitor):
    gm, ann = seat_two(server, visitor)
    gm.get_by_role("link", name="Prepared scenes (3)").click()
    world(gm).get_by_role("button", name="Start The deep end").click()
    expect(ann.get_by_role("log").get_by_role("link", name="Mother Anselm")).to_be_visible()
    expect(world(gm).get_by_text("Who is here")).to_be_visible()
    expect(world(gm).get_by_text("a name, any name")).to_be_hidden()
    world(gm).get_by_role("button", name="Advance The spring tide").click()
    expect(ann.get_by_role("img", name="1 of 6")).to_be_attached()
    assert_accessible(gm)

    world(gm).get_by_role("link", name="All pages").click()
    expect(world(gm).get_by_role("link", name="New page")).to_be_visible()
    world(gm).get_by_role("link", name="The Rule").click()
    world(gm).get_by_text("Add a picture").click()
    world(gm).get_by_label("Picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": photos.plain(size=(600, 300))}
    )
    world(gm).get_by_role("button", name="Upload").click()
    expect(world(gm).get_by_role("img", name="The picture of The Rule")).to_be_visible()
    world(gm).get_by_role("button", name="Show to the table").click()
    expect(ann.get_by_text("Never the crew.")).to_be_visible()
    ann.get_by_role("img", name="The picture of The Rule").click()
    ann.get_by_role("button", name="Close the picture").click()

    ann.get_by_role("log").get_by_role("link", name="Mother Anselm").click()
    expect(world(ann).get_by_role("heading", name="Night 1")).to_be_visible()
    assert_fits_a_phone(ann)
    assert_accessible(ann)
    assert "Tomas" not in ann.content()


def test_a_mention_among_earlier_entries_is_linked_once_it_is_scrolled_to(server, visitor):
    with Party(server.url, "nightcrawl", ["Gail", "Ann"]) as party:
        gail, ann = party.seats
        ann.play(ann.page.moves()[0], name="Mara Quill")
        gail.say("Ask @[Mara Quill]")
        for _ in range(FIRST_ENTRIES):
            gail.say("And so on. " * 30)
        page = party.show(visitor(PHONE), ann)
        laid_out(page)
        page.evaluate("log.scrollTop = 0")
        expect(page.get_by_role("log").get_by_role("link", name="Mara Quill")).to_be_attached()


def test_mentions_are_suggested_and_followed_and_two_edits_outlast_a_reload(server, visitor):
    gm, ann = seat_two(server, visitor)
    message = ann.get_by_label("Message", exact=True)
    message.press_sequentially("I ask @ines")
    expect(ann.get_by_role("option").first).to_contain_text("Captain Ines Reyl")
    message.press("Enter")
    message.press_sequentially(" about @Old Sal")
    ann.get_by_role("option", name="Old Sal new person").click()
    expect(message).to_have_value("I ask @[Captain Ines Reyl] about @[Old Sal]")
    ann.get_by_role("button", name="Send", exact=True).click()
    for page in (gm, ann):
        page.get_by_role("log").get_by_role("link", name="Old Sal").click()
        world(page).get_by_role("link", name="Edit").click()
    ann.get_by_label("For the table").fill("Limps")
    gm.get_by_label("Name", exact=True).fill("Salomé")
    gm.get_by_label("For the table").fill("A fence")
    assert_accessible(gm)
    gm.get_by_role("button", name="Save the page").click()
    expect(ann.locator("#entries")).to_contain_text("about Salomé")
    ann.reload()
    expect(ann.get_by_label("For the table")).to_have_value("Limps")
    ann.get_by_role("button", name="Save the page").click()
    for page in (ann, gm):
        expect(world(page).locator(".prose")).to_have_text("A fence Limps")
    assert not any(key.startswith("page draft") for key in ann.evaluate("Object.keys(localStorage)"))
    gm.get_by_role("button", name="Close the World").click()
    expect(open_world(gm).get_by_role("link", name="Salomé")).to_be_visible()
    gm.goto(gm.url + "history/web/")
    gm.get_by_role("link", name="World").click()
    gm.get_by_role("link", name="Mother Anselm Person").click()
    expect(gm.get_by_role("heading", name="Mentioned on")).to_be_visible()
