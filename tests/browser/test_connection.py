"""What only a browser shows about a connection that fails."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.drawers import drawer, submit
from tests.faults.rigs import disk_full
from tests.support.browser import log_entries, press_first, say, start_table, take_seat, wait_online
from tests.support.processes import ROOT


def notice(page):
    return page.locator("#connection")


def send(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def expect_once(page, text):
    expect(log_entries(page).filter(has_text=text)).to_have_count(1)


def test_a_watcher_whose_connection_has_died_notices_and_catches_up(page, wire, gail):
    wire.black_hole()
    wire.down = True
    gail.say("unheard")
    page.clock.fast_forward(41_000)
    expect(notice(page)).to_contain_text("You are offline")
    wire.down = False
    expect_once(page, "unheard")
    expect(notice(page)).to_be_empty()


def test_a_move_whose_answer_is_lost_is_sent_again_and_made_once(page, wire, gail):
    wire.black_hole(requests_too=False)
    send(page, "only once")
    gail.until(lambda: "only once" in gail.page.log[-1])
    page.clock.fast_forward(7_000)
    wait_online(page)
    expect_once(page, "only once")
    assert gail.load().seq == gail.page.seq


def test_a_phone_that_slept_keeps_its_seat_and_misses_nothing(page, wire, gail):
    wire.black_hole()
    for number in range(30):
        gail.say(f"dream {number}.")
    # A sleeping page's timers stand still while the date moves on. Only waking can start the check this early.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.clock.set_system_time("2040-01-01")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.clock.run_for(7_000)
    expect(log_entries(page).filter(has_text="dream")).to_have_text([f"Gail dream {n}." for n in range(30)])
    page.clock.resume()
    say(page, "awake")
    expect_once(page, "Ann awake")


def test_a_wrong_clock_does_not_reorder_the_log(page, gail):
    for number, year in enumerate((1999, 2099, 1970)):
        page.clock.set_system_time(f"{year}-06-01")
        say(page, f"turn {number} a")
        gail.say(f"turn {number} b")
    expected = [f"{name} turn {n} {half}" for n in range(3) for name, half in (("Ann", "a"), ("Gail", "b"))]
    expect(log_entries(page).filter(has_text="turn")).to_have_text(expected)
    page.reload()
    expect(log_entries(page).filter(has_text="turn")).to_have_text(expected)


def test_a_proxy_that_drops_websockets_is_named_until_it_is_mended(page, wire):
    wire.drops_upgrades = True
    wire.cut()
    expect(notice(page)).to_contain_text("dropping websockets")
    page.get_by_role("button", name="Dice").press("Enter")
    wire.drops_upgrades = False
    expect(notice(page)).to_be_empty()
    expect(page.locator("#slot-drawer")).to_contain_text("Free deck")


def test_a_move_that_is_not_saved_says_so_and_is_made_when_there_is_room(start_embedded, visitor):
    server, page = start_embedded(), visitor()
    start_table(page, server.url)
    with disk_full(server):
        send(page, "first")
        send(page, "second")
        expect(notice(page)).to_contain_text("not saved")
        expect(page.get_by_role("log")).not_to_contain_text("first")
    wait_online(page)
    expect(page.get_by_role("log").locator(".words")).to_have_text(["first", "second"])
    expect(notice(page)).to_be_empty()


def test_a_tab_that_is_replaced_says_so_and_stays_out(start_embedded, visitor):
    page = visitor()
    start_table(page, start_embedded(env={"SMALLHOURS_LIMIT_SCALE": "0.06"}).url)
    second = page.context.new_page()
    second.goto(page.url)
    expect(notice(page)).to_contain_text("too many tabs")
    say(second, "over here")
    expect_once(second, "over here")
    expect(page.get_by_role("log")).not_to_contain_text("over here")


def test_a_page_left_open_across_an_upgrade_reloads_and_loses_nothing(start_embedded, visitor, tmp_path):
    release = tmp_path / "release"
    for folder in ("config", "rules", "tables", "templates", "static", "tests/support"):
        shutil.copytree(ROOT / folder, release / folder)
    (release / "tests/__init__.py").touch()
    visitor.expect_errors("WebSocket", "/healthz")
    server, page = start_embedded(cwd=release), visitor()
    start_table(page, server.url)
    submit(drawer(page, "Dice and cards", "Tables"), "New table")
    page.locator("#offer-roll-table-0 textarea").fill("Half a thought")
    server.stop()
    send(page, "sent in between")
    page.get_by_label("Message", exact=True).fill("still typing")
    template = release / "templates/play/table.html"
    template.write_text(template.read_text().replace("Skip to your move", "A new release"))
    server.start()
    expect(page.locator(".skip")).to_have_text("A new release")
    expect_once(page, "sent in between")
    expect(page.get_by_label("Message", exact=True)).to_have_value("still typing")
    expect(page.locator("#offer-roll-table-0 textarea")).to_have_value("Half a thought")
    expect(page.locator("#offer-roll-table-0 textarea")).to_be_visible()


@pytest.mark.parametrize("name", ['Tom & "Jerry\'s" <b>#1?', "Зоя 🦇/..\\%41"])
def test_an_awkward_name_breaks_no_page_link_or_download(server, visitor, name):
    page, guest = visitor(), visitor()
    take_seat(guest, start_table(page, server.url, name), f"{name} II")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{name}’s Nightcrawl")
    press_first(guest)
    say(guest, f"/w {name}: psst")
    expect_once(page, "psst")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export campaign").click()
    saved_as = download.value.suggested_filename
    assert saved_as.startswith(("tom-jerrys", "зоя")) and saved_as.endswith(".json")
    guest.goto(server.url)
    guest.get_by_label("Campaign file").set_input_files(download.value.path())
    guest.get_by_role("button", name="Import").click()
    expect(guest.get_by_text(f"you have {name}’s seat")).to_be_visible()
    guest.goto(server.url)
    expect(guest.get_by_role("link", name=f"{name}’s Nightcrawl", exact=True)).to_have_count(2)


def test_what_is_done_before_the_scripts_arrive_is_done_once_they_have(page, gail):
    held = []
    page.route("**/table-page*.js", lambda route: held.append(route))
    address = page.url
    page.reload(wait_until="commit")
    page.get_by_label("Message", exact=True).fill("early words")
    for _ in range(2):
        page.get_by_label("Message", exact=True).press("Enter")
    page.get_by_role("button", name="Pause").click()
    [script] = held
    script.continue_()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(log_entries(page).filter(has_text="early words")).to_have_count(1)
    assert page.url == address
