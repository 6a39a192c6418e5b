"""The measures taken in Chromium. They use the first set-up alone, since the browser's work is the same on both."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager, closing, suppress
from statistics import median
from urllib.parse import urljoin

from playwright.async_api import async_playwright

from tests.bench.bare import bare_page
from tests.bench.load import seated, spread
from tests.bench.photographs import photograph
from tests.bench.plan import method, result
from tests.bench.rig import SETUPS, installed
from tests.bench.table import SEATS, Refused
from tests.bench.tracing import by_phase, by_thread, shares, traced
from tests.support.browser import DESKTOP
from tests.support.processes import PATIENCE, program
from tests.support.seat import Seat

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Bytes a second: 1.6 Mbit/s down and 750 kbit/s up.
SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
SLOWER_CPU = 4
FULL_LOG = 300
QUIET_SECONDS = 1
TYPING_SECONDS = 2
# Between clicks, so that each meets pages at rest and none is taken for a double tap.
REST_SECONDS = 0.1
MOVES_AHEAD = 20  # of the pages, while the log is being filled
TRACED_CLICKS = 20

FIRST_BUTTON = "#slot-move button[name=move]:visible"

WATCH_FOR_USABLE = """
window.usable = new Promise((resolve) => {
  const ready = () => document.body?.dataset.connection === "online" && document.querySelector("#your-move");
  const look = () => requestAnimationFrame(ready() ? () => resolve(performance.now()) : look);
  requestAnimationFrame(look);
});
"""
MARK_FOR_TRACE = "console.timeStamp(); usable.then(() => console.timeStamp());"

# A task posted from an animation frame runs once that frame has been painted.
WATCH_FOR_PAINT = """
const clock = (time = performance.now()) => performance.timeOrigin + time;
let painted = { seq: -1 }, waiting = () => {};
addEventListener("pointerup", (event) => (window.clickedAt = clock(event.timeStamp)), true);
document.addEventListener("table:push", ({ detail: { seq } }) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    if (seq > painted.seq) painted = { seq, at: clock() };
    waiting();
  };
  channel.port2.postMessage(null);
}));
window.paintedAt = (seq) => new Promise((resolve) => {
  waiting = () => painted.seq >= seq && resolve(painted.at);
  waiting();
});
"""


@asynccontextmanager
async def chromium():
    path = program("chromium")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser


async def _page_of(browser, url, cookie, script):
    context = await browser.new_context(viewport=DESKTOP)
    if cookie:
        name, value = cookie.split("=")
        await context.add_cookies([{"name": name, "value": value, "url": urljoin(url, "/")}])
    await context.add_init_script(script)
    return await context.new_page()


async def _slow_down(debugger):
    await debugger.send("Network.enable")
    await debugger.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    await debugger.send("Emulation.setCPUThrottlingRate", {"rate": SLOWER_CPU})


async def _join(url, cookie):
    """The milliseconds until usable, the number of requests, and the bytes of each kind."""
    async with asyncio.timeout(PATIENCE), chromium() as browser:
        page = await _page_of(browser, url, cookie, WATCH_FOR_USABLE)
        kinds, finished, sizes = {}, set(), Counter()

        def requested(event):
            if event["request"]["url"].startswith("http"):
                kinds[event["requestId"]] = event["type"].lower()

        def ended(event):
            if kind := kinds.get(event["requestId"]):
                finished.add(event["requestId"])
                sizes[kind] += event.get("encodedDataLength", 0)

        def pushed(event):
            sizes["socket"] += len(event["response"]["payloadData"].encode())

        debugger = await page.context.new_cdp_session(page)
        debugger.on("Network.requestWillBeSent", requested)
        debugger.on("Network.loadingFinished", ended)
        debugger.on("Network.loadingFailed", ended)
        debugger.on("Network.webSocketFrameReceived", pushed)
        await _slow_down(debugger)
        await page.goto(url, wait_until="commit")
        usable = await page.evaluate("window.usable")
        seen = None
        while seen != finished or finished != kinds.keys():
            seen = set(finished)
            await asyncio.sleep(QUIET_SECONDS)
        return usable, len(kinds), sizes


async def _traced_join(url, cookie):
    async with asyncio.timeout(PATIENCE), chromium() as browser:
        page = await _page_of(browser, url, cookie, WATCH_FOR_USABLE + MARK_FOR_TRACE)
        await _slow_down(await page.context.new_cdp_session(page))
        async with traced(browser) as events:
            await page.goto(url, wait_until="commit")
            await page.evaluate("window.usable")
        return by_phase(events)


async def _report_joins(subject, runs, url, cookie=None):
    joins = [await _join(url, cookie) for _ in range(runs)]
    times, (_, requests, sizes) = [usable for usable, *_ in joins], joins[-1]
    result(
        subject,
        f"usable in {median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})",
        f"{sizes.total() / 1000:.1f} kB in {requests} requests: "
        + ", ".join(f"{kind} {size / 1000:.1f}" for kind, size in sizes.most_common()),
        f"the main thread until then, {shares(await _traced_join(url, cookie))}",
    )


def _give_portraits(server, booking):
    """The GM uploads one for each character. Returns how many."""
    with closing(Seat(server.url)) as gm:
        gm.http.cookies.set(*booking.cookies[0].split("="))
        path = f"/t/{booking.slug}/"
        characters = re.findall(r'id="face-(\d+)"', gm.get(path).text)
        for number in characters:
            gm.post(f"{path}history/characters/{number}/picture/", {"picture": ("me.jpg", photograph())})
        return gm.get(path).text.count("small.webp")


async def cold_join(plan):
    """A first visit to a table, on a slow phone's network and processor."""
    runs = plan.size(runs=5)
    method(
        f"A new Chromium with an empty cache opens a seated player's table at 1.6 Mbit/s, 150 ms and a {SLOWER_CPU}x "
        'slower CPU. Usable is the frame after the first in which "Your move" is there and the socket has caught up. '
        f"Bytes are as sent, headers included, until the network has been quiet for {QUIET_SECONDS} s. "
        f"One table is new. The other has had {FULL_LOG} entries of play and writing, and has pages and a portrait for "
        f"each character. The median of {runs}, after one unmeasured request has warmed the server. "
        "The main thread's time is from one more visit, traced. The floor is a bare page with a button and a socket."
    )
    async with bare_page() as url:
        await _report_joins("the floor", runs, url)
    setup = plan.setups[0]
    with installed(setup) as rig:
        new = rig.book([(game, SEATS) for game in plan.games], plan.whim())
        full = rig.book([(game, FULL_LOG) for game in plan.games], plan.whim(), with_addresses=True)
        server = rig.server.start()
        for booking in new + full:
            portraits = _give_portraits(server, booking) if booking in full else 0
            path, cookie = f"/t/{booking.slug}/", booking.cookies[1]
            rig.get(path, cookie)
            subject = f"{SETUPS[setup]}, {booking.game}, {booking.seq} entries, {portraits} portraits"
            await _report_joins(subject, runs, server.url + path, cookie)


async def _take_a_seat(server, booking, name):
    """The milliseconds until the invitation is painted, and from its button until the table is usable."""
    async with asyncio.timeout(PATIENCE), chromium() as browser:
        page = await browser.new_page(viewport=DESKTOP)
        await page.add_init_script(WATCH_FOR_USABLE)
        await _slow_down(await page.context.new_cdp_session(page))
        await page.goto(server.url + booking.addresses["join"])
        await page.get_by_label("Your name").fill(name)
        await asyncio.sleep(TYPING_SECONDS)
        painted = await page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        async with page.expect_navigation(wait_until="commit"):
            await page.get_by_role("button", name="Take a seat").click(no_wait_after=True)
        return painted, await page.evaluate("window.usable")


async def invitation(plan):
    """A newcomer's way in, on the same slow phone."""
    runs = plan.size(runs=3)
    method(
        f"As cold-join, but the browser opens the invitation to a table of {FULL_LOG} entries, and takes a seat "
        f"{TYPING_SECONDS} s after it has loaded. The median of {runs}."
    )
    setup = plan.setups[0]
    with installed(setup) as rig:
        bookings = rig.book([(game, FULL_LOG) for game in plan.games], plan.whim(), with_addresses=True)
        server = rig.server.start()
        for booking in bookings:
            visits = [await _take_a_seat(server, booking, f"Newcomer {run}") for run in range(runs)]
            painted, usable = map(median, zip(*visits, strict=True))
            told = f"invitation painted in {painted:.0f} ms; table usable {usable:.0f} ms after the button"
            result(f"{SETUPS[setup]}, {booking.game}", told)


async def _painted(pages, seq):
    """When each page painted that entry."""
    painting = (page.evaluate("seq => paintedAt(seq)", seq) for page in pages)
    return await asyncio.wait_for(asyncio.gather(*painting), PATIENCE)


async def _play(table):
    with suppress(Refused):
        await asyncio.wait_for(table.play(), PATIENCE)


async def _clicks(table, pages, count):
    """Each page is a second tab of the scripted seat with its number, which knows whether it has a button."""
    times = []
    while len(times) < count:
        ready = [place for place in pages if table.seats[place].your_move.commands()]
        if not ready or table.whim.random() < 0.5:
            await _play(table)
            continue
        mover = pages[table.whim.choice(ready)]
        [watcher] = (page for page in pages.values() if page is not mover)
        await _painted(pages.values(), table.seq)
        await asyncio.sleep(REST_SECONDS)
        if not await mover.locator(FIRST_BUTTON).count():  # all of them are folded away
            await _play(table)
            continue
        saved = table.expect_entry()
        await mover.locator(FIRST_BUTTON).first.click()
        await asyncio.wait_for(saved, PATIENCE)
        [painted] = await _painted([watcher], table.seq)
        times.append(painted - await mover.evaluate("clickedAt"))
        # A page ignores a press on a button that has just changed under the pointer or the focus.
        await mover.mouse.move(0, 0)
        await mover.evaluate("document.activeElement.blur()")
    return times


async def _bare_clicks(url, count):
    async with chromium() as browser:
        mover, watcher = [await _page_of(browser, url, None, WATCH_FOR_PAINT) for _ in range(2)]
        for page in mover, watcher:
            await page.goto(url)
            await _painted([page], 0)
        times = []
        for seq in range(1, count + 1):
            await asyncio.sleep(REST_SECONDS)
            await mover.get_by_role("button").click()
            [painted] = await _painted([watcher], seq)
            times.append(painted - await mover.evaluate("clickedAt"))
        return times


async def _traced_clicks(browser, table, pages, count):
    """What both pages cost Chromium for each entry, and what one of them spent on its main thread."""
    first = table.seq
    async with traced(browser) as events:
        await pages[1].evaluate("console.timeStamp()")
        await _clicks(table, pages, count)
        await pages[1].evaluate("console.timeStamp()")
    return (
        f"Chromium for each entry, {shares(by_thread(events), table.seq - first)}",
        f"one page's main thread, {shares(by_phase(events), table.seq - first)}",
    )


async def _fill(table, pages, entries):
    goal = table.seq + entries
    while table.seq < goal:
        await _play(table)
        if table.seq % MOVES_AHEAD == 0:
            await _painted(pages.values(), table.seq)


async def paint(plan):
    """From a click until another seat has painted its result."""
    runs, entries = plan.size(runs=100, entries=2000)
    method(
        f"Two of a table's {SEATS} seats are open in one unthrottled Chromium, and scripts play between their clicks. "
        "From the mouse button's release on the first button in one's \"Your move\" to the end of the frame in which "
        f"the other first shows the entry. {runs} clicks at a new table, and {runs} more once the same pages have "
        f"been pushed {entries:,} entries. Processor time is from up to {TRACED_CLICKS} further clicks, traced. "
        "The floor is two bare pages, which set one text when their socket tells them."
    )
    async with bare_page() as url:
        result("the floor", spread(await _bare_clicks(url, runs)))
    setup = plan.setups[0]
    with installed(setup) as rig:
        bookings = rig.book([(game, SEATS) for game in plan.games], plan.whim())
        rig.server.start()
        async with seated(rig, bookings, plan.seed) as tables:
            for table in tables:
                async with chromium() as browser:
                    pages, url = {}, rig.server.url + table.path
                    for place in (1, 2):
                        pages[place] = await _page_of(browser, url, table.seats[place].cookie, WATCH_FOR_PAINT)
                        pages[place].on("dialog", lambda question: question.accept())
                        await pages[place].goto(url)
                    fresh = await _clicks(table, pages, runs)
                    await _fill(table, pages, entries)
                    worn = await _clicks(table, pages, runs)
                    held = await pages[1].locator("#entries > li").count()
                    profile = await _traced_clicks(browser, table, pages, min(runs, TRACED_CLICKS))
                result(
                    f"{SETUPS[setup]}, {table.booking.game}",
                    f"at first: {spread(fresh)}",
                    f"after {entries:,} entries, of which the page holds {held}: {spread(worn)}",
                    *profile,
                )
