from playwright.sync_api import expect

from tables.transfers.views import EXPORTS
from tests.support.browser import start_table


def test_an_export_shows_how_far_it_has_come_until_its_file_has_arrived(server, visitor):
    gm, held = visitor(), []
    start_table(gm, server.url)
    gm.route("**/progress/*", lambda route: route.fulfill(json={"label": "Writing the file", "share": 0.5}))
    gm.route("**/export/*", lambda route: held.append(route))
    gm.get_by_role("link", name="Export campaign").dblclick()
    bar = gm.get_by_role("progressbar", name="Writing the file…")
    expect(bar).to_have_attribute("value", "0.5")
    [export] = held
    assert not export.request.is_navigation_request(), "Safari draws nothing while it waits for a page"
    with gm.expect_download() as download:
        export.continue_()
    assert download.value.suggested_filename == "adas-nightcrawl-night-1.json"
    expect(bar).to_have_count(0)


def test_an_export_that_is_cut_off_or_refused_says_why_beside_its_link(start_server, visitor):
    server = start_server(env={"SMALLHOURS_LIMIT_SCALE": "1"})
    gm = visitor()
    visitor.expect_errors("ERR_FAILED")
    start_table(gm, server.url)
    link, problem = gm.get_by_role("link", name="Export campaign"), gm.locator("#company").get_by_role("alert")
    gm.route("**/export/*", lambda route: route.abort(), times=1)
    link.click()
    expect(problem).to_contain_text("Check your connection")
    for _ in range(EXPORTS.amount):
        gm.request.get(f"{gm.url}export/")
    link.click()
    expect(problem).to_contain_text("exports of this campaign")
    expect(gm.get_by_role("progressbar")).to_have_count(0)
