"""The work that takes longest at a long campaign, and what it costs the table next door."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from statistics import median
from subprocess import DEVNULL
from time import perf_counter, sleep

import psutil
from msgspec.structs import replace

from rules.engine.codec import codec, write
from rules.engine.record import Record
from rules.engine.revising import bears_on_play
from rules.registry import GAMES
from rules.shared.writing.threads import ThreadOpened
from tests.bench.load import Run, seated, spread
from tests.bench.long_campaigns import SHORT, library
from tests.bench.photographs import photograph
from tests.bench.plan import method, result
from tests.bench.rig import SETUPS, Rig
from tests.bench.table import Refused
from tests.support.processes import ROOT, wait_until
from tests.support.seat import Seat
from tests.support.server import SMALLHOURS, Server, clean_environment
from tests.support.stand_ins import Discord

MESSAGES, BOOKS, PACK_PAGES = 310, 6, 2_000
REST_SECONDS = 0.02  # between the neighbour's moves
TYPED = "Someone typed these words on the first night"
WORK = {
    "nothing": "nothing",
    "undo": f"undo after {MESSAGES} messages",
    "catch-up": f"catching up on {MESSAGES} entries",
    "book": "a whole volume of the book",
    "books": f"{BOOKS} volumes at once",
    "zip": "the Markdown zip",
    "upload": "a 12-megapixel upload",
    "export": "export",
    "import": "import",
    "words": "deleting an early move's words",
    "pack": f"a pack of {PACK_PAGES:,} pages",
    "deletion": "deleting the campaign",
    "erasure": "erasing the GM's former name",
    "outbox": "the outbox",
    "upgrade": "an upgrade",
}


def gm_at(server, booking):
    gm = Seat(server.url)
    gm.http.timeout = None
    gm.http.cookies.set(*booking.cookies[0].split("="))
    return gm.sit(gm.get(f"/t/{booking.slug}/"))


def with_typed_words(file, game):
    """A campaign file in which a move early in the log holds typed words, and where they are.

    The move is one that opens a thread, if there is any, since the table's state then keeps the words for good.
    """
    lines, read, found = file.split(b"\n"), codec(GAMES[game]).read_events, []
    for seq, line in enumerate(lines[1:1_000], 1):
        if not line.startswith(b'{"seq"'):
            break
        entry = json.loads(line.removesuffix(b","))
        events = read(json.dumps(entry["events"]))
        threaded = [replace(event, text=TYPED) if isinstance(event, ThreadOpened) else event for event in events]
        for index, event in enumerate(events):
            for field in list(event.written)[:1] if bears_on_play(event) else ():
                own = replace(event, suggested=False) if hasattr(event, "suggested") else event
                worded = (*threaded[:index], own.reworded(field, TYPED), *threaded[index + 1 :])
                if any(told.source and told.source.event == index for told in Record(seq, 1, worded).lines):
                    line = json.dumps(entry | {"events": json.loads(write(worded))}).encode() + b","
                    found.append((threaded == list(events), seq, index, field, line))
    _, seq, index, field, lines[seq] = min(found)
    return b"\n".join(lines), f"{seq}/{index}/{field}"


def pack(pages):
    text = "The lamps along the river go out one after another. " * 20
    listed = [
        {"kind": "place", "name": f"Street {n}", "text": text, "ties": [{"label": "leads to", "to": f"Street {n + 1}"}]}
        for n in range(pages)
    ]
    return json.dumps({"format": "smallhours-pack", "version": 1, "pages": listed}).encode()


def tasks(gm, booking, chosen):
    """Each task's key in `WORK`, and its work. What prepares one is done before it is yielded."""
    addresses, kept = booking.addresses, {}

    def download(name, query=""):
        kept[name] = gm.get(addresses[name] + query).raise_for_status().content

    def send(path, files=None, **fields):
        kept["landed"] = landed = gm.post(path, files=files, **fields).raise_for_status()
        if not landed.history or 'role="alert"' in landed.text:
            raise RuntimeError(f"{path} refused:\n{landed.text}")

    def catch_up():
        gm.page.seq, gm.page.stamp = first
        gm.connect()

    def books():
        with ThreadPoolExecutor(BOOKS) as readers:
            list(readers.map(download, ["history_book"] * BOOKS, ["?whole=1"] * BOOKS))

    first = gm.page.seq, gm.page.stamp
    for number in range(MESSAGES if {"undo", "catch-up"} & chosen else 0):
        gm.say(f"Remark {number}")
    if "undo" in chosen:
        yield "undo", partial(gm.play, gm.page.moves("undo")[0])
    gm.disconnect()
    yield "catch-up", catch_up
    gm.disconnect()
    yield "book", partial(download, "history_book", "?whole=1")
    yield "books", books
    yield "zip", partial(download, "history_vault")
    yield "upload", partial(send, addresses["set_page_picture"], {"picture": photograph((4000, 3000))})
    yield "export", partial(download, "export")
    campaign = gm.path
    if "import" in chosen:
        file, words = with_typed_words(kept["export"], booking.game)
        yield "import", partial(send, addresses["import"], {"file": file})
        campaign = kept["landed"].url.path.removesuffix("manage/")
        yield "words", partial(send, f"{campaign}words/{words}/?delete=1&back=/account/")
    yield "pack", partial(send, f"{campaign}world/packs/add/", {"pack": pack(PACK_PAGES)})
    yield "deletion", partial(send, f"{campaign}delete/")
    if "erasure" in chosen:
        [name] = [move["name"] for move in gm.reload().open_drawer("seats") if move["move"] == "rename_seat"]
        gm.play("rename_seat", name="Someone else")
        gm.disconnect()
        yield "erasure", partial(send, f"{gm.path}erase/", text=name)


def chosen_work(plan):
    """What was asked for, with the export and the import that make a copy to delete from."""
    chosen = set(plan.sizes["work"] or WORK)
    if {"import", "words", "deletion"} & chosen:
        chosen |= {"export", "import"}
    return chosen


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


async def beside_a_table(rig, long, plan):
    neighbours, chosen = rig.book([(long.game, SHORT)], plan.whim()), chosen_work(plan)
    with rig.server as server, closing(gm_at(server, long)) as gm:
        async with seated(rig, neighbours, plan.seed) as [table]:
            for key, work in chain([("nothing", partial(sleep, 1))], tasks(gm, long, chosen)):
                if key in chosen:
                    seconds, waits = await _beside(table, work)
                    yield f"{WORK[key]:32}{seconds * 1000:8,.0f} ms; next door {spread(waits)}"
        long.seq = gm.load().seq


async def upgrade(rig, long, plan):
    server = rig.server
    options = {"cwd": ROOT, "env": clean_environment() | server.env, "stdout": DEVNULL, "stderr": DEVNULL}
    subprocess.run([sys.executable, "-m", "tests.bench.outdating", server.data_dir], check=True, **options)
    began = perf_counter()
    # Any command upgrades as a start does, and this one does nothing else.
    with psutil.Popen([*SMALLHOURS, "tables", "--data-dir", server.data_dir], **options) as upgrading:
        peak = 0
        while upgrading.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, upgrading.memory_info().rss)
            await asyncio.sleep(REST_SECONDS)
        cpu = sum(upgrading.cpu_times()[:2])
    assert not upgrading.wait()
    yield f"one rebuild of all: {perf_counter() - began:.1f} s, {cpu:.1f} s of CPU, peak memory {peak / 2**20:.0f} MiB"
    with server:
        began, (before, _) = perf_counter(), rig.cpu_seconds()
        async with seated(rig, [long], plan.seed):
            yield (
                f"six seats of {long.game} then have their pages and sockets: {perf_counter() - began:.2f} s, "
                f"{rig.cpu_seconds()[0] - before:.2f} s of CPU, memory {rig.memory_gauge()():.0f} MiB"
            )


async def outbox(rig, long, plan):
    seconds, rate, runs = plan.size(seconds=4, rate=25, runs=3)

    async def moves(rig, booking):
        async with seated(rig, [booking], plan.seed) as tables:
            run = await Run(rig, tables, seconds, rate).play()
        return f"{spread(run.times)}; server CPU {run.cpu_ms():.2f} ms"

    def delay(gm, discord, line):
        began = perf_counter()
        gm.say(f"/narrate {line}")
        wait_until(lambda: any(line in text for text in list(discord.messages.values())), "a notice")
        return perf_counter() - began

    for booking in (*rig.book([(long.game, SHORT)], plan.whim()), long):
        yield f"{long.game} from {booking.seq:,} entries"
        with (
            Discord() as discord,
            Server(rig.server.folder, env=rig.server.env | {"STAND_INS": discord.origin}) as server,
        ):
            yield f"  a move without a webhook: {await moves(Rig(server, rig.services), booking)}"
            with closing(gm_at(server, booking)) as gm:
                gm.post(f"{gm.path}notices/discord/", address=discord.address, topics=["story", "rolls", "recaps"])
                delays = [delay(gm, discord, f"Line {run}.") for run in range(runs)]
                booking.seq = gm.page.seq
                gm.disconnect()
                yield f"  a move with one: {await moves(Rig(server, rig.services), booking)}"
                gm.post(f"{gm.path}notices/discord/", remove="on")
        yield f"  a line is on Discord after {median(delays):.1f} s, and at worst {max(delays):.1f} s"


async def long_work(plan):
    """Undo, the book, an import and more beside a table at play; the outbox; an upgrade."""
    method(
        "A long campaign's GM does each thing once, while another table on the same worker moves every "
        f"{REST_SECONDS * 1000:.0f} ms. The time that it took, then the other table's times to its last seat. "
        "The outbox posts to a stand-in on loopback, with its real waits; each line is written as the last arrives. "
        "Before the upgrade, all derived data is marked as being of another shape."
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        for _, long in pairs:
            lines = [line async for line in beside_a_table(rig, long, plan)]
            result(f"{SETUPS[setup]}, {long.game}, {long.seq:,} entries", *lines)
        _, long = pairs[0]
        for key, measure in (("outbox", outbox), ("upgrade", upgrade)):
            if key in chosen_work(plan):
                result(f"{SETUPS[setup]}, {WORK[key]}", *[line async for line in measure(rig, long, plan)])
