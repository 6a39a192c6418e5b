from django.template.loader import render_to_string
from playwright.sync_api import expect

from tables.transfers.views import EXPORTS
from tests.support.browser import start_table
from tests.support.processes import PATIENCE


def test_an_export_shows_how_far_it_has_come_until_it_is_made(server, visitor):
    gm, downloads = visitor(), []
    start_table(gm, server.url)
    gm.route("**/progress/*", lambda route: route.fulfill(json={"label": "Writing the file", "share": 0.5}))
    gm.on("download", lambda download: downloads.append(download))
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Export campaign").dblclick()
    bar = gm.get_by_role("progressbar", name="Writing the file…")
    expect(bar).to_have_attribute("value", "0.5")
    assert download.value.url.startswith(server.url), "The browser fetches it, so the page never holds it"
    gm.unroute("**/progress/*")
    assert download.value.suggested_filename == "adas-nightcrawl-night-1.json"
    expect(bar).to_have_count(0)
    assert len(downloads) == 1


def test_an_export_that_is_cut_off_or_refused_says_why_beside_its_link(start_server, visitor):
    server = start_server(env={"SMALLHOURS_LIMIT_SCALE": "1"})
    gm = visitor()
    visitor.expect_errors("ERR_FAILED")
    start_table(gm, server.url)
    link, problem = gm.get_by_role("link", name="Export campaign"), gm.locator("#company").get_by_role("alert")
    gm.route("**/progress/*", lambda route: route.abort())
    link.click()
    expect(problem).to_contain_text("Check your connection", timeout=PATIENCE * 1000)
    gm.unroute("**/progress/*")
    for _ in range(EXPORTS.amount):
        gm.request.get(f"{gm.url}export/")
    link.click()
    expect(problem).to_contain_text("exports of this campaign")
    expect(gm.get_by_role("progressbar")).to_have_count(0)


def test_an_import_that_is_cut_off_or_too_large_says_why_and_keeps_its_file(server, visitor):
    page = visitor()
    visitor.expect_errors("ERR_FAILED", "413")
    page.goto(server.url)
    page.get_by_label("Campaign file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"})
    too_large = render_to_string("413.html", {"megabytes": 200})
    for answer, problem in (
        (lambda route: route.abort(), "Check your connection"),
        (lambda route: route.fulfill(status=413, content_type="text/html", body=too_large), "takes up to 200 MB"),
        (lambda route: route.continue_(), "not a Small Hours campaign file"),
    ):
        page.route("**/import/*", answer, times=1)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("alert")).to_contain_text(problem)


def test_a_pack_is_added_once_from_the_sheet_beside_the_table_after_a_lost_connection(server, visitor):
    gm, sent = visitor(), []
    start_table(gm, server.url)
    gm.on("request", lambda request: sent.append(request) if "/packs/add/?progress=" in request.url else None)
    for name in ("World", "Packs"):
        gm.get_by_role("link", name=name).first.click()
    pack = b'{"format": "smallhours-pack", "version": 1, "pages": [{"kind": "note", "name": "Fine"}]}'
    gm.get_by_label("Pack file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": pack})
    visitor.expect_errors("ERR_FAILED")
    gm.route("**/packs/add/*", lambda route: route.abort(), times=1)
    gm.get_by_role("button", name="Add the pack").click()
    expect(gm.locator("#world-sheet")).to_contain_text("The server did not answer")
    expect(gm.get_by_role("progressbar")).to_have_count(0)
    sent.clear()
    gm.get_by_role("button", name="Add the pack").click()
    expect(gm.locator("#world-sheet")).to_contain_text("The pack is added: 1 page")
    assert len(sent) == 1
