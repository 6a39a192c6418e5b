"""What the page does whichever game is on it: typing, reloads, second tabs, double taps and going offline."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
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
def pair(server, visitor):
    gail, ann = visitor(), visitor()
    take_seat(ann, start_table(gail, server.url, "Gail"), "Ann")
    return gail, ann


def entry_ids(page):
    return log_entries(page).evaluate_all("entries => entries.map(entry => entry.id)")


def hear(speaker, *listeners):
    """Say something new, and wait until it has arrived."""
    words = f"marker {log_entries(speaker).count()}"
    say(speaker, words)
    for page in listeners:
        expect(log_entries(page).last).to_contain_text(words)


def test_anothers_moves_leave_my_typing_choices_and_focus_alone(pair):
    gail, ann = pair
    name = your_move(ann).get_by_label("Character name")
    choice = your_move(ann).get_by_role("radio").last
    ann.get_by_label("Message", exact=True).fill("half a thought")
    choice.check(force=True)
    name.fill("Vic Mar")
    for _ in range(3):
        press_first(gail)
    hear(gail, ann)
    ann.keyboard.type("row")
    expect(name).to_have_value("Vic Marrow")
    expect(choice).to_be_checked()
    expect(ann.get_by_label("Message", exact=True)).to_have_value("half a thought")


def test_a_reload_and_a_second_tab_show_each_entry_once_and_my_open_choice(pair):
    gail, ann = pair
    for _ in range(6):
        press_first(gail)
        press_first(ann)
    hear(gail, ann)
    entries, choice = entry_ids(ann), your_move(ann).text_content().split()
    second = ann.context.new_page()
    second.goto(ann.url)
    ann.reload()
    for page in (ann, second):
        wait_online(page)
        page.keyboard.press("ControlOrMeta+f")  # fetches the earlier entries
        page.locator("#e1").wait_for(state="attached")
        assert entry_ids(page) == entries
        assert your_move(page).text_content().split() == choice
    hear(second, ann)
    assert entry_ids(ann) == entry_ids(second)
    assert len(set(entry_ids(ann))) == len(entries) + 1


def test_a_double_click_moves_once(pair):
    gail, ann = pair
    press_first(ann)
    before = log_entries(ann).count()
    your_move(ann).get_by_role("button").first.dblclick()
    wait_online(ann)
    hear(ann, gail)
    assert log_entries(ann).count() == before + 2


def test_a_second_tap_that_lands_on_the_next_decision_is_ignored(server, visitor):
    phone = visitor(PHONE, has_touch=True)
    start_table(phone, server.url)
    before = log_entries(phone).count()
    # Both taps carry the same moment, however long the first takes to be answered.
    phone.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 1000 })")
    for _ in range(2):
        your_move(phone).get_by_role("button").first.tap()
        wait_online(phone)
    assert log_entries(phone).count() == before + 1


def test_a_move_made_offline_is_played_once_when_the_server_is_back(start_server, visitor):
    server = start_server()
    visitor.expect_errors("WebSocket", "ERR_CONNECTION", "ERR_EMPTY_RESPONSE")
    gail, ann = visitor(), visitor()
    take_seat(ann, start_table(gail, server.url, "Gail"), "Ann")
    before = log_entries(ann).count()
    server.kill()
    expect(ann.get_by_role("status").filter(has_text="offline")).to_be_visible()
    your_move(ann).get_by_role("button").first.click()
    server.start()
    wait_online(ann)
    expect(ann.get_by_role("status").filter(has_text="offline")).to_have_count(0)
    hear(gail, ann)
    assert entry_ids(ann) == entry_ids(gail)
    assert log_entries(ann).count() == before + 2


def test_a_refused_message_is_explained_and_kept(pair):
    _, ann = pair
    say(ann, "/roll two dice")
    expect(ann.locator("#refusal")).not_to_be_empty()
    expect(ann.get_by_label("Message", exact=True)).to_have_value("/roll two dice")


def test_an_undone_move_is_struck_out_at_every_seat(pair):
    gail, ann = pair
    press_first(ann)
    hear(ann, gail)
    press(gail, "Undo")
    for page in pair:
        expect(page.locator("#entries > .voided")).to_have_count(1)


def test_the_title_says_when_it_is_my_move(pair):
    _, ann = pair
    assert "Your move" in ann.title()
    while press_first(ann):
        pass
    assert "Your move" not in ann.title()


@pytest.mark.parametrize("game", ["Nightcrawl", "Nightbeasts"])
def test_a_page_that_was_pushed_to_equals_a_fresh_one(server, visitor, game):
    gail, ann = visitor(), visitor()
    take_seat(ann, start_table(gail, server.url, "Gail", game), "Ann")
    for _ in range(4):
        for page in (gail, ann) * 4:
            press_first(page)
        hear(ann, gail)
        for page in (gail, ann):
            assert page.evaluate(PANELS, False) == page.evaluate(PANELS, True)


PANELS = """async (fresh) => {
  const page = fresh ? new DOMParser().parseFromString(await (await fetch(location)).text(), "text/html") : document;
  const panels = page.querySelectorAll(":is(#slot-board, #slot-crew, #slot-move, #slot-extras) > .panel");
  return [...panels].map((panel) => [panel.parentNode.id, panel.id, panel.textContent.replace(/\\s+/g, " ").trim()]);
}"""


def test_what_i_typed_outlasts_a_new_suggestion_and_a_new_place_on_the_page(pair):
    gail, ann = pair
    your_move(gail).get_by_label("Character name").fill("Vic Marrow")
    form = gail.locator("#" + your_move(gail).locator("form").first.get_attribute("id"))
    while press_first(ann):
        pass
    hear(ann, gail)
    press(gail, your_move(gail).get_by_role("button", name="Deal the flop"))
    expect(your_move(gail).get_by_label("Character name")).to_have_count(0)
    expect(form.get_by_label("Character name")).to_have_value("Vic Marrow")
