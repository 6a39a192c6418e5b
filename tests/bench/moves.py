"""The measures of moves over sockets."""

import asyncio
import sys
from contextlib import asynccontextmanager, nullcontext
from time import perf_counter

from tests.bench.floor import FRAME_BYTES
from tests.bench.load import LATE, Run, percentile, seated
from tests.bench.plan import method, result
from tests.bench.pushes import weigh
from tests.bench.rig import ENTRIES_PLAYED, SETUPS, installed
from tests.bench.table import MIX, SEATS, Booking
from tests.support.processes import PATIENCE

MISSED = 3


@asynccontextmanager
async def in_play(plan, setup, count, workers=1, two_servers=False):
    with installed(setup, workers) as rig:
        bookings = rig.book_in_play(count, plan.games, plan.whim())
        rig.server.start()
        with rig.with_another_server() if two_servers else nullcontext():
            async with seated(rig, bookings, plan.seed) as tables:
                yield rig, tables


def _load(tables, seconds, rate=None):
    pace = (
        f"Open loop: {rate:,} moves/s fall due, evenly at each table, and one sent over {LATE * 1000:.0f} ms late is "
        "timed from when it was due."
        if rate
        else "Closed loop: a table moves again as soon as its last seat has the move."
    )
    return (
        f"{tables:,} x {SEATS} seats for {seconds:g} s after a warm-up, each table starting within its first "
        f"{ENTRIES_PLAYED} entries. {pace} {MIX} A refused move is not counted."
    )


async def throughput(plan):
    """Saved moves a second, from one worker."""
    count, seconds = plan.size(tables=50, seconds=10)
    method(_load(count, seconds))
    for setup in plan.setups:
        async with in_play(plan, setup, count) as (rig, tables):
            result(setup, *(await Run(rig, tables, seconds).play()).report())


async def one_table(plan):
    """Time until the last seat has a move, on an otherwise idle server."""
    seconds, rate = plan.size(seconds=5, rate=50)
    method(_load(1, seconds, rate))
    for setup in plan.setups:
        async with in_play(plan, setup, len(plan.games)) as (rig, tables):
            for table in tables:
                run = await Run(rig, [table], seconds, rate).play()
                result(f"{SETUPS[setup]}, {table.booking.game}", *run.report())


async def pushed(plan):
    """What a move sends to its six seats together."""
    count, seconds = plan.size(tables=50, seconds=5)
    method(_load(count, seconds))
    async with in_play(plan, "embedded", count) as (rig, tables):
        first = {table: table.seq for table in tables}
        for table in tables:
            table.frames = []
        await Run(rig, tables, seconds).play()
    for game in plan.games:
        own = [table for table in tables if table.booking.game == game]
        moves = sum(table.seq - first[table] for table in own)
        parts, kinds = weigh(frame for table in own for frame in table.frames)
        shares = (f"{name}: {size / moves / 1000:.1f} kB" for name, size in parts.most_common() + kinds.most_common())
        result(game, f"{parts.total() / moves / 1000:.1f} kB a move, over {moves:,} moves", *shares)


async def latency(plan):
    """Time until the last seat has a move, on a busy server."""
    count, seconds, rate = plan.size(tables=200, seconds=30, rate=100)
    method(_load(count, seconds, rate))
    for setup in plan.setups:
        async with in_play(plan, setup, count) as (rig, tables):
            result(setup, *(await Run(rig, tables, seconds, rate).play()).report())


async def soak(plan):
    """Latency and memory over ten minutes, with thousands of seats."""
    count, seconds, rate = plan.size(tables=1000, seconds=600, rate=200)
    method(f"{_load(count, seconds, rate)} Memory is the server's resident set.")
    for setup in plan.setups:
        async with in_play(plan, setup, count) as (rig, tables):
            run = await Run(rig, tables, seconds, rate).play(readings=10)
        readings, counted = [], 0
        for at, mib, moves in run.memory:
            lately = f", p99 {percentile(run.times[counted:moves], 99):.1f} ms" if moves > counted else ""
            readings.append(f"{at:5.0f} s: {mib:.0f} MiB{lately}")
            counted = moves
        result(setup, *run.report(), *readings)


async def workers(plan):
    """Two workers against one, on Postgres and Redis."""
    count, seconds = plan.size(tables=50, seconds=10)
    method(_load(count, seconds))
    arrangements = {
        "one worker": {},
        "two workers, each table on one, as behind the proxies in deploy/": {"two_servers": True},
        "two workers on one port, so that tables span both": {"workers": 2},
    }
    rates = []
    for name, arrangement in arrangements.items():
        async with in_play(plan, "postgres", count, **arrangement) as (rig, tables):
            run = await Run(rig, tables, seconds).play()
            rates.append(run.rate)
            held = f"sockets held by each worker: {rig.sockets_by_worker()}"
            result(name, *run.report(), held, f"{run.rate / rates[0]:.2f} times one worker")


async def reconnect(plan):
    """Every seat catching up after a restart."""
    count = plan.size(tables=200)
    method(
        f"{count:,} x {SEATS} seats play, and the server is stopped and started. Once it answers, every seat opens its "
        f"socket at the same moment, {MISSED} entries behind, and is caught up when it has been sent its table's last "
        "entry. Every table then makes a move."
    )
    for setup in plan.setups:
        async with in_play(plan, setup, count) as (rig, tables), asyncio.timeout(PATIENCE):
            await asyncio.gather(*(table.play() for table in tables))
            stopping = perf_counter()
            # On a thread, so that the seats are there to see their sockets closed.
            await asyncio.to_thread(rig.server.stop)
            stopped = perf_counter()
            await asyncio.to_thread(rig.server.start)
            started = perf_counter()
            for table in tables:
                table.fall_behind(MISSED)
            cpu, _ = rig.cpu_seconds()
            tries = sum(await asyncio.gather(*(table.sit(rig.server.port) for table in tables)))
            caught_up = perf_counter()
            cpu = rig.cpu_seconds()[0] - cpu
            if any(seat.seq != table.seq for table in tables for seat in table.seats):
                raise RuntimeError("A seat's first push did not bring it up to date.")
            await asyncio.gather(*(table.play() for table in tables))
        seats = count * SEATS
        result(
            setup,
            f"all caught up {caught_up - started:.2f} s after the server answered ({tries - seats} retries)",
            f"before that, {stopped - stopping:.2f} s to stop and {started - stopped:.2f} s to start",
            f"server CPU a seat: {cpu * 1000 / seats:.2f} ms",
        )


async def floor(plan):
    """The same server pushing a fixed frame, with no rules or database."""
    count, seconds, rate = plan.size(tables=50, seconds=5, rate=50)
    method(
        f"The same command, uvicorn and load, but a bare ASGI function answers each message by pushing {FRAME_BYTES:,} "
        f"fixed bytes to {SEATS} seats. Each row runs for {seconds:g} s."
    )
    blank = [""] * SEATS
    with installed("embedded", program=(sys.executable, "-m", "tests.bench.floor")) as rig:
        rig.server.start()
        for name, number, pace in ((f"one table, {rate} moves/s", 1, rate), (f"{count} tables, closed loop", count, 0)):
            bookings = [Booking(f"{pace}-{each}", "floor", 0, blank) for each in range(number)]
            async with seated(rig, bookings, plan.seed, versions=blank) as tables:
                result(name, *(await Run(rig, tables, seconds, pace).play()).report())
