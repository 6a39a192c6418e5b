import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_accessible, phase, press_first, say, start_table, wait_online


@pytest.fixture(scope="module")
def demo(module_server):
    """The GM's seat link of each game."""
    links = re.findall(r"(/seat/\w+/)  Gwen", module_server.run("demo").stdout)
    return dict(zip(("nightcrawl", "nightbeasts"), (module_server.url + link for link in links), strict=True))


def sit(page, link):
    page.goto(link)
    page.locator("main").get_by_role("button").first.click()
    wait_online(page)
    return page


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


@pytest.mark.parametrize(
    ("game", "viewport"), [("nightcrawl", PHONE), ("nightbeasts", DESKTOP)], ids=["phone", "laptop"]
)
def test_every_page_is_reached_by_its_links_fits_and_is_accessible(visitor, demo, game, viewport):
    page = sit(visitor(viewport), demo[game])

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        assert_accessible(page)

    follow(page, "History")
    check()
    page.locator(".cast a").first.click()
    page.get_by_text("Changes to the sheet").first.click()
    page.get_by_text("Dice", exact=True).first.click()
    check()
    for link in ("Printable sheet", "Read the story", "Everyone’s night", "Book", "Relationships"):
        follow(page, link)
        check()
    follow(page, re.compile("· night"))
    expect(page.locator("li:target")).to_be_in_viewport()
    page.get_by_label("Search for").fill("KETTLE")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("mark").first).to_have_text("kettle")
    check()


def test_a_recap_is_copied_as_it_downloads_and_times_are_in_the_readers_zone(visitor, demo):
    permissions = ["clipboard-read", "clipboard-write"]
    page = sit(visitor(timezone_id="Asia/Kathmandu", locale="en-GB", permissions=permissions), demo["nightcrawl"])
    follow(page, "History")
    follow(page, "Night 2")
    moment = page.locator("time")
    local = datetime.fromisoformat(moment.get_attribute("datetime")).astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(moment).to_contain_text(f"{local:%H:%M}")
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert page.evaluate("navigator.clipboard.readText()") == download.value.path().read_text(encoding="utf-8")


def test_a_summary_outlives_a_reload_until_it_is_saved(visitor, server):
    page = visitor()
    start_table(page, server.url)
    press_first(page)
    page.goto(f"{page.url}history/nights/1/")
    page.get_by_text("Add a title and a summary").click()
    page.get_by_label("Summary").fill("It rained.")
    page.reload()
    expect(page.get_by_label("Summary")).to_have_value("It rained.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".framing")).to_contain_text("It rained.")
    page.wait_for_load_state()
    assert "It rained." not in page.evaluate("JSON.stringify(localStorage)")


def test_a_sheet_prints_in_black_with_no_controls(visitor, demo):
    page = sit(visitor(), demo["nightbeasts"])
    page.goto(f"{page.url}history/characters/1/sheet/")
    page.emulate_media(media="print")
    for text in (page.get_by_role("heading", level=1), page.locator("dd").first):
        expect(text).to_have_css("color", "rgb(0, 0, 0)")
    links = page.get_by_role("link").and_(page.locator(":not(.mention)"))  # a mention is part of what was written
    expect(page.get_by_role("button").or_(links)).to_have_count(0)


def test_previously_arrives_with_the_next_night_and_stays_dismissed(visitor, server):
    page = visitor()
    start_table(page, server.url)
    while phase(page) != "Dawn":
        assert press_first(page)
    while phase(page) != "Sunset":
        assert press_first(page)
    card = page.get_by_role("complementary", name="Previously")
    card.get_by_text("Previously, on night 1").click()
    press_first(page)
    expect(card.get_by_role("link", name="Read the whole night")).to_be_visible()
    assert_accessible(page)
    card.get_by_role("button", name="Dismiss").click()
    expect(card).to_have_count(0)
    with page.expect_response("**/previously/") as response:
        page.reload()
    assert response.value.text() == ""


def test_a_gm_shares_withdraws_exports_and_imports(visitor, server, tmp_path):
    gm, stranger = visitor(), visitor()
    visitor.expect_errors("404")
    start_table(gm, server.url)
    say(gm, "/ooc Before the move")
    follow(gm, "History")
    gm.get_by_role("button", name="Make a read-only link").click()
    stranger.goto(gm.get_by_label("Read-only link").input_value())
    follow(stranger, "Whole log")
    expect(stranger.get_by_text("Before the move")).to_have_count(0)
    gm.get_by_role("button", name="Show table talk too").click()
    expect(gm.get_by_role("button", name="Hide table talk")).to_be_visible()
    stranger.reload()
    expect(stranger.get_by_text("Before the move")).to_be_visible()
    gm.get_by_role("button", name="Withdraw the link").click()
    expect(gm.get_by_role("button", name="Make a read-only link")).to_be_visible()
    assert stranger.reload().status == 404

    with gm.expect_download() as download:
        gm.get_by_role("link", name="Export campaign").click()
    (tmp_path / "cut.json").write_bytes(download.value.path().read_bytes()[:-20])
    stranger.goto(server.url)
    for file, outcome in ((tmp_path / "cut.json", "cut short"), (download.value.path(), "The campaign is imported")):
        stranger.get_by_label("Campaign file").set_input_files(file)
        stranger.get_by_role("button", name="Import").click()
        expect(stranger.get_by_text(outcome)).to_be_visible()
        assert_accessible(stranger)
    follow(stranger, "Back to the table")
    expect(stranger.get_by_role("log")).to_contain_text("Before the move")
