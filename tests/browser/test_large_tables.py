"""What only a browser shows about a large cast, and about a long frame on a slow line."""

from playwright.sync_api import expect

from tests.browser.drawers import drawer, submit
from tests.support.browser import PHONE, log_entries, wait_online


def test_a_long_frame_on_a_slow_line_is_waited_for(page, gail):
    sockets, held = [], []

    def hold_long_frames(route):
        sockets.append(route)
        server = route.connect_to_server()
        server.on_message(lambda frame: held.append(frame) if len(frame) > 15_000 else route.send(frame))

    page.route_web_socket("**/socket?*", hold_long_frames)
    page.reload()
    wait_online(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    gail.say("<" * 4_000)
    while not held:
        page.evaluate("0")  # lets the route run
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.clock.run_for(10_000)
    assert (len(sockets), page.locator("body").get_attribute("data-connection")) == (1, "online")
    sockets[0].send(held[0])
    page.clock.resume()
    expect(log_entries(page).last).to_contain_text("<<<")


def test_a_gm_picks_one_of_a_large_cast_to_correct(server, visitor, gail):
    for number in range(1, 8):
        make = next(move for move in gail.open_drawer("characters") if "already" in move)
        gail.play(make, name=f"Driver {number}")
    page = visitor(PHONE)
    page.context.add_cookies(
        [{"name": name, "value": value, "url": server.url} for name, value in gail.http.cookies.items()]
    )
    page.goto(server.url + gail.path)
    corrections = drawer(page, "Corrections")
    corrections.get_by_label("Show").select_option(label="Driver 7")
    sheet = corrections.locator("#section-correct-7")
    sheet.get_by_text("Cash:").click()
    submit(sheet.locator("details", has_text="Cash:"), "Set the cash", {"Cash": "17"})
    expect(page.locator("#crew-7 .purse")).to_have_text("17 cash")
    expect(corrections.get_by_label("Show")).to_have_value("7")
    expect(drawer(page, "Seats").get_by_label("Show")).not_to_have_value("7")
    expect(drawer(page, "Corrections").get_by_label("Show")).to_have_value("7")

    sheet.locator("summary", has_text="Add a condition").click()
    sheet.get_by_label("Condition", exact=True).fill("haunted")
    page.reload()
    expect(sheet.get_by_label("Condition", exact=True)).to_have_value("haunted")
    expect(page.get_by_role("region", name="Unsent writing", include_hidden=True)).to_be_empty()
