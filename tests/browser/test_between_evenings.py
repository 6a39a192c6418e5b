"""Coming back, nudging, the next evening, getting a seat back and turning notices on."""

import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.drawers import open_drawer
from tests.support.browser import (
    PHONE,
    assert_accessible,
    log_entries,
    press,
    press_first,
    say,
    start_table,
    take_seat,
    wait_online,
)
from tests.support.processes import wait_until
from tests.support.stand_ins import PushService


def query(server, sql, *values):
    with closing(sqlite3.connect(server.data_dir / "smallhours.sqlite3", timeout=60)) as database, database:
        return database.execute(sql, values).fetchall()


def test_a_seat_comes_back_on_another_device_to_where_it_left(start_embedded, visitor):
    server, gail, laptop, phone = start_embedded(), visitor(), visitor(), visitor(PHONE)
    invite = start_table(gail, server.url, "Gail")
    take_seat(laptop, invite, "Ann")
    wait_until(lambda: query(server, "SELECT 1 FROM campaigns_seat WHERE name = 'Ann' AND seen = 2"))
    laptop.close()
    say(gail, "/w Ann the first thing that you missed")
    for number in range(25):
        say(gail, f"Line {number}")

    phone.goto(invite)
    phone.get_by_label("Your name").fill("ann")
    phone.get_by_role("button", name="That's me").click()
    code = phone.locator(".code").inner_text()
    assert_accessible(phone)
    query(server, "UPDATE campaigns_seat SET active = datetime('now', '-2 days') WHERE name = 'Ann'")
    press(gail, f"It is {code}: let them in")
    wait_online(phone)

    marker = phone.get_by_text("New since you left")
    expect(marker).to_be_in_viewport()
    expect(log_entries(phone).filter(has=marker)).to_contain_text("the first thing that you missed")
    expect(phone.get_by_role("link", name="Gail whispered to you")).to_be_in_viewport()
    assert_accessible(phone)
    phone.goto(server.url)
    expect(phone.get_by_role("listitem")).to_contain_text("Your move")
    assert_accessible(phone)


def test_the_next_evening_is_shown_in_each_zone_and_a_long_wait_can_be_nudged(server, visitor):
    gail, ann = (
        visitor(timezone_id="Asia/Tokyo", locale="en-GB"),
        visitor(PHONE, timezone_id="Asia/Kolkata", locale="en-GB"),
    )
    gail.clock.install()
    take_seat(ann, start_table(gail, server.url, "Gail"), "Ann")
    gail.get_by_role("link", name="Set the next evening").click()
    gail.get_by_label("Day and time").fill(f"{date.today() + timedelta(days=9)}T20:00")
    gail.get_by_role("button", name="Set the evening").click()
    expect(gail.get_by_text("Next evening:")).to_contain_text("20:00")
    expect(ann.get_by_text("Can you come on")).to_contain_text("16:30")
    press(ann, "Maybe")
    expect(gail.locator("#evening")).to_contain_text("Ann: maybe")
    expect(ann.get_by_text("Can you come on")).to_have_count(0)

    press_first(gail)
    expect(gail.get_by_role("button", name="Nudge")).to_be_hidden()
    gail.clock.fast_forward("04:00")
    say(gail, "Anyone there?")
    expect(gail.locator("#nudge")).to_contain_text("Waiting for Ann since")
    assert_accessible(gail)
    press(gail, "Nudge")
    expect(log_entries(ann).last).to_contain_text("Gail nudges Ann.")

    advice = gail.get_by_role("region", name="Keep your seat")
    expect(advice).to_contain_text("You are the only host")
    advice.get_by_role("button", name="No thanks").click()
    wait_until(lambda: "Keep your seat" not in gail.request.get(gail.url).text())


def test_one_tap_subscribes_and_the_worker_shows_a_push(start_embedded, visitor):
    """The browser reaches no push service: it is given the stand-in's address, and the debugger delivers a push."""
    with PushService() as service:
        server, ada = start_embedded(env={"STAND_INS": service.origin}), visitor(permissions=["notifications"])
        given = service.subscribe("")
        subscription = json.dumps({"endpoint": given.pop("endpoint"), "keys": given})
        ada.add_init_script(f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }})")
        start_table(ada, server.url)
        debugger, registered = ada.context.new_cdp_session(ada), []
        debugger.on("ServiceWorker.workerRegistrationUpdated", lambda event: registered.extend(event["registrations"]))
        debugger.send("ServiceWorker.enable")
        open_drawer(ada, "Seats")
        ada.get_by_role("button", name="Turn on notices").click()
        expect(ada.get_by_text("Notices are on for this device.")).to_be_visible()
        assert query(server, "SELECT address FROM notices_receiver") == [(f"{service.origin}/push/abc",)]
        assert debugger.send("Page.getAppManifest")["errors"] == []

        notice = json.dumps({"title": "Late Shift", "body": "Your move.", "url": "/t/abc/"})
        push = {"origin": server.url, "registrationId": registered[0]["registrationId"], "data": notice}
        shown = "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map((one) => one.body)"

        def bodies():
            """The debugger does not say whether a push arrived, so it is sent until one shows. The tag keeps one."""
            if not (found := ada.evaluate(shown)):
                debugger.send("ServiceWorker.deliverPushMessage", push)
                ada.wait_for_timeout(200)
            return found

        assert wait_until(bodies) == ["Your move."]
        ada.get_by_role("button", name="Turn off notices").click()
        expect(ada.get_by_role("button", name="Turn on notices")).to_be_visible()
        assert query(server, "SELECT 1 FROM notices_receiver") == []


def test_on_plain_http_the_page_says_why_there_are_no_notices(start_embedded, visitor):
    server, ada = start_embedded(env={"SMALLHOURS_OTHER_HOSTS": "room.test"}), visitor()
    visitor.expect_errors("Cross-Origin-Opener-Policy")
    start_table(ada, f"http://room.test:{server.port}/")
    open_drawer(ada, "Seats")
    expect(ada.get_by_text("only on https")).to_be_visible()
    expect(ada.get_by_role("button", name="Turn on notices")).to_be_hidden()
