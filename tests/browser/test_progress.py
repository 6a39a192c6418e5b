from playwright.sync_api import expect

from tests.support.browser import start_table


def test_an_export_shows_how_far_it_has_come_until_the_server_has_answered(server, visitor):
    gm = visitor()
    start_table(gm, server.url)
    gm.route("**/progress/*", lambda route: route.fulfill(json={"label": "Writing the file", "share": 0.5}))
    with gm.expect_download():
        gm.get_by_role("link", name="Export campaign").click()
    bar = gm.get_by_role("progressbar", name="Writing the file…")
    expect(bar).to_have_attribute("value", "0.5")
    gm.unroute("**/progress/*")
    expect(bar).to_have_count(0)
