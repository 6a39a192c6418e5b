"""A press does what its button said, and a refusal stays only while it applies."""

from playwright.sync_api import expect

from tests.browser.screens import SMALLEST_PHONE, Party, in_full_view
from tests.support.browser import press, say


def test_a_refusal_is_clear_of_pause_and_goes_once_play_has_moved_on(page, gail):
    refusal = page.locator("#refusal")
    say(page, "/roll two dice")
    assert in_full_view(page.get_by_role("button", name="Pause"))
    gail.say("talk changes nothing")
    expect(page.get_by_role("log")).to_contain_text("talk changes nothing")
    page.clock.run_for(5_000)
    expect(refusal).not_to_be_empty()
    gail.play(gail.page.moves()[0])
    gail.play("move_on", night=1, stage="sunset", regardless=True)
    expect(refusal).to_be_empty()


def test_a_refusal_goes_with_the_text_that_was_refused(page):
    say(page, "/roll two dice")
    expect(page.locator("#refusal")).not_to_be_empty()
    page.get_by_label("Message", exact=True).clear()
    expect(page.locator("#refusal")).to_be_empty()


def test_undo_shows_what_it_will_take_and_ignores_a_press_as_that_changes(server, visitor):
    with Party(server.url, "nightcrawl", ["Gail", "Ann", "Ben"]) as party:
        gail, ann, ben = party.seats
        ann.play(ann.page.moves()[0], name="Vic")
        page = party.show(visitor(SMALLEST_PHONE), gail)
        undo, summary = page.get_by_role("button", name="Undo"), page.locator("#undo-summary")
        undo.hover()
        expect(summary).to_contain_text("Vic")
        assert in_full_view(summary)
        page.mouse.down()
        ben.reach(ann.page.seq).play(ben.page.moves()[0], name="Mo")
        expect(summary).to_contain_text("Mo")
        page.mouse.up()
        expect(page.locator("#refusal")).to_contain_text("just changed")
        expect(page.get_by_role("log")).not_to_contain_text("undid")
        undo.hover()
        press(page, undo)
        expect(page.get_by_role("log")).to_contain_text("undid: Mo")
