"""The work that takes longest at a long campaign, and what it costs the table next door."""

import asyncio
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from time import perf_counter, sleep

from tests.bench.load import seated, spread
from tests.bench.long_campaigns import SHORT, library
from tests.bench.photographs import photograph
from tests.bench.plan import method, result
from tests.bench.rig import SETUPS
from tests.bench.table import Refused
from tests.support.seat import Seat

MESSAGES = 310
REST_SECONDS = 0.02  # between the neighbour's moves


def gm_at(server, booking):
    gm = Seat(server.url)
    gm.http.timeout = None
    gm.http.cookies.set(*booking.cookies[0].split("="))
    return gm.sit(gm.get(f"/t/{booking.slug}/"))


def tasks(gm, booking):
    """Each task's name and its work. What prepares one is done before it is yielded."""
    addresses, kept = booking.addresses, {}

    def download(name):
        kept[name] = gm.get(addresses[name]).raise_for_status().content

    def upload(name, **files):
        landed = gm.post(addresses[name], files=files).raise_for_status()
        if landed.url.path == addresses[name]:
            raise RuntimeError(f"The upload was refused:\n{landed.text}")

    def catch_up():
        gm.page.seq, gm.page.stamp = first
        gm.connect()

    first = gm.page.seq, gm.page.stamp
    for number in range(MESSAGES):
        gm.say(f"Remark {number}")
    yield f"undo after {MESSAGES} messages", partial(gm.play, gm.page.moves("undo")[0])
    gm.disconnect()
    yield f"catching up on {MESSAGES} entries", catch_up
    gm.disconnect()
    yield "the book", partial(download, "history_book")
    yield "the Markdown zip", partial(download, "history_vault")
    yield "a 12-megapixel upload", partial(upload, "set_page_picture", picture=photograph((4000, 3000)))
    yield "export", partial(download, "export")
    yield "import", partial(upload, "import", file=kept["export"])


async def _beside(table, work):
    """The seconds that the work took, and the milliseconds of each move that the table made meanwhile."""

    def timed():
        began = perf_counter()
        work()
        return perf_counter() - began

    working, waits = asyncio.create_task(asyncio.to_thread(timed)), []
    while not (working.done() and waits):
        with suppress(Refused):
            await table.play()
            waits.append((table.reached_at - table.sent_at) * 1000)
        await asyncio.sleep(REST_SECONDS)
    return await working, waits


async def long_work(plan):
    """Undo, the book, the zip, an upload and more, beside a table at play."""
    method(
        "A long campaign's GM does each thing once, while another table on the same worker moves every "
        f"{REST_SECONDS * 1000:.0f} ms. The time that it took, then the other table's times to its last seat."
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        for _, long in pairs:
            neighbours, lines = rig.book([(long.game, SHORT)], plan.whim()), []
            with rig.server as server, closing(gm_at(server, long)) as gm:
                async with seated(rig, neighbours, plan.seed) as [table]:
                    for name, work in chain([("nothing", partial(sleep, 1))], tasks(gm, long)):
                        seconds, waits = await _beside(table, work)
                        lines.append(f"{name:30}{seconds * 1000:8,.0f} ms; next door {spread(waits)}")
                long.seq = gm.page.seq
            result(f"{SETUPS[setup]}, {long.game}, {long.seq:,} entries", *lines)
