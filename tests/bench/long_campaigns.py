"""The measures that set a new campaign beside a long one."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import chain
from statistics import median
from time import perf_counter

from msgspec import json

from rules.core.table import Role
from rules.registry import GAMES
from rules.shared.drawers import menu
from tests.bench.load import Run, percentile, seated
from tests.bench.plan import method, result
from tests.bench.rig import SETUPS, installed
from tests.bench.table import MIX, Booking
from tests.support.processes import ROOT
from tests.support.seat import Seat
from tests.support.server import clean_environment

NEW, SHORT = 30, 100  # entries
EARLY, LATE = 4, 1_000  # nights
FOR_STRANGERS = ("join", "claim_seat", "login")
# Other measures have the two downloads. The rest need an evening to be set, or an entry to be named.
NOT_TIMED = ("export", "history_vault", "chronicle_vault", "calendar", "caption")
QUERIES = {
    "history_log": (
        "q=the",
        "q=heron",
        "q=orphanage",
        "q=nowhere+to+be+found",
        "character=1",
        "kind=correction",
        "earlier",
    ),
    "history_book": ("whole=1",),
    "history_character": ("night=3",),
    "world": ("q=ra", "kind=person"),
    "page_names": ("q=ra",),
}


def library(plan, setup):
    """A stopped rig, and an (early, late) pair of campaigns for each game. Those that are kept are not played on."""
    if setup not in plan.libraries:
        # A thousand nights of Nightcrawl come close to the usual quota.
        rig = plan.kept.enter_context(installed(setup, SMALLHOURS_CAMPAIGN_LOG_MB="1000"))
        folder = plan.sizes["keep"] or rig.server.folder
        folder.mkdir(parents=True, exist_ok=True)
        data_dir = folder / "imported" if setup == "embedded" else rig.server.data_dir
        wanted = [(game, nights, plan.seed) for game in plan.games for nights in (EARLY, plan.size(nights=LATE))]
        output = subprocess.check_output(
            [sys.executable, "-m", "tests.bench.keeping", data_dir, folder],
            cwd=ROOT,
            env=clean_environment() | rig.server.env,
            input=json.encode(wanted),
        )
        if setup == "embedded":
            shutil.copytree(data_dir, rig.server.data_dir, dirs_exist_ok=True)
        os.sync()  # Otherwise some move would wait while the disk took in these copies.
        bookings = json.decode(output.splitlines()[-1], type=list[Booking])
        plan.libraries[setup] = rig, list(zip(bookings[::2], bookings[1::2], strict=True))
    return plan.libraries[setup]


def time_pages(rig, booking, runs):
    """For each page: the first time, the median of those after it, and its size."""
    paths = {name: path for name, path in booking.addresses.items() if name not in NOT_TIMED}
    paths |= {f"{name}?{query}": f"{paths[name]}?{query}" for name, queries in QUERIES.items() for query in queries}
    timed, failed = {}, {}
    for name, path in paths.items():
        cookie = "" if name in FOR_STRANGERS else booking.cookies[0]
        first, response, body = rig.get(path, cookie)
        if response.status == 200:
            timed[name] = first, median(rig.get(path, cookie)[0] for _ in range(runs)), len(body)
        elif response.status not in (302, 405):  # a redirect, or the target of a form
            failed[name] = response.status
    if failed:
        raise RuntimeError(f"Pages answered with errors: {failed}")
    return timed


def _slowest_history(timed):
    history = (name for name in timed if name.startswith(("history", "chronicle")) and "whole" not in name)
    return max(timed[name][1] for name in history)


async def pages(plan):
    """Every page, at night 4 and at night 1,000."""
    runs, nights = plan.size(runs=5, nights=LATE)
    method(
        "Every route that answers a GET with a page, as the GM, with searches and suggestions. Milliseconds from "
        f"connecting to the last gzipped byte: the median of {runs}, and in brackets the request before those, which "
        "may be the template's first use. The slowest comes first. The book opens with its first nights. Its whole "
        "volume of up to 30, which the page then fetches behind the reader, is left out of the last line."
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        with rig.server:
            for new, long in pairs:
                columns = [time_pages(rig, booking, runs) for booking in (new, long)]
                headings = f"night {EARLY}, {new.seq:,} entries", f"night {nights:,}, {long.seq:,} entries"
                lines = [f"{'':36}" + "".join(f"{heading:>30}" for heading in headings)]
                for name in sorted(columns[1], key=lambda name: -columns[1][name][1]):
                    cells = (column[name] for column in columns)
                    figures = (f"{usual:11.1f} ({first:5.0f}) {size / 1000:7.1f} kB" for first, usual, size in cells)
                    lines.append(f"{name:36}{''.join(figures)}{columns[1][name][1] / columns[0][name][1]:7.1f}x")
                early, late = (_slowest_history(column) for column in columns)
                lines.append(f"the slowest history page: {early:.0f} ms, then {late:.0f} ms, {late / early:.2f}x")
                result(f"{SETUPS[setup]}, {new.game}", *lines)


def _seconds_to_start(server):
    began = perf_counter()
    server.start()
    seconds = perf_counter() - began
    server.stop()
    return seconds


async def start_up(plan):
    """From the command until the server answers."""
    runs = plan.size(runs=3)
    method(f"From starting `smallhours serve` until /healthz answers. A later start is the median of {runs}.")
    for setup in plan.setups:
        with installed(setup) as rig:
            lines = [f"first start, which makes the database: {_seconds_to_start(rig.server):.2f} s"]
            rig.book([(game, NEW) for game in plan.games], plan.whim())
            lines.append(f"with new campaigns: {median(_seconds_to_start(rig.server) for _ in range(runs)):.2f} s")
        rig, pairs = library(plan, setup)
        seconds = median(_seconds_to_start(rig.server) for _ in range(runs))
        result(setup, *lines, f"with campaigns of {pairs[0][1].seq:,} entries: {seconds:.2f} s")


def _transfer(server, booking):
    with closing(Seat(server.url)) as gm, closing(Seat(server.url)) as stranger:
        gm.http.timeout = stranger.http.timeout = None
        began = perf_counter()
        file = gm.get(booking.addresses["export"], headers={"Cookie": booking.cookies[0]}).raise_for_status()
        exported = perf_counter()
        landed = stranger.post(booking.addresses["import"], files={"file": file.content})
        imported = perf_counter()
        if not landed.url.path.endswith("/manage/"):
            raise RuntimeError(f"The import was refused:\n{landed.text}")
    times = {"export": exported - began, "import": imported - exported}
    told = (
        f"{name} {seconds:.2f} s ({seconds * 1e6 / booking.seq:,.0f} µs an entry)" for name, seconds in times.items()
    )
    return f"{booking.game}, {booking.seq:,} entries, {len(file.content) / 1e6:.2f} MB: {', '.join(told)}"


async def transfer(plan):
    """Export and import, of a new campaign and a long one."""
    method(
        "The GM downloads the export, and a stranger uploads it and is shown the new campaign; once each. "
        "Growth is linear if an entry costs the same in both."
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        with rig.server as server:
            lines = [_transfer(server, booking) for pair in pairs for booking in pair]
            memory_mib = rig.memory_gauge()
            result(setup, *lines, f"server memory afterwards: {memory_mib():.0f} MiB")


def _seconds_to_run(server, *arguments):
    began = perf_counter()
    server.run(*arguments).check_returncode()
    return f"{arguments[0]} {perf_counter() - began:.2f} s"


async def commands(plan):
    """The command line, on a new campaign and a long one."""
    method("From starting each `smallhours` command until it ends, once. The backup is of all these campaigns.")
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        run, folder = partial(_seconds_to_run, rig.server), rig.server.folder
        lines = [run("backup", folder / "backup.zip")] if setup == "embedded" else []
        for booking in chain(*pairs):
            file = folder / f"{booking.slug}.json"
            times = run("export", booking.slug, file), run("import", file)
            lines.append(f"{booking.game}, {booking.seq:,} entries: {', '.join(times)}")
        result(setup, *lines, run("tables"))


async def play_with_drawer(rig, booking, drawer, seed, seconds, rate):
    async with seated(rig, [booking], seed) as [table]:
        for seat in table.seats:
            seat.wire.send(json.encode({"open": drawer}))
        return await Run(rig, [table], seconds, rate).play()


async def move_cost(plan):
    """A move at night 4 and at night 1,000, with each drawer open."""
    seconds, rate, nights = plan.size(seconds=2, rate=100, nights=LATE)
    method(
        f"{rate} moves/s at one table for {seconds:g} s after a warm-up, with one drawer open at every seat that has "
        f"it. Each drawer has a table of its own that starts at about night {EARLY}. The server's CPU for a move, and "
        f"in brackets the median time to the last seat, in milliseconds. {MIX}"
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        for new, long in pairs:
            drawers = ["", *(key for item in menu(GAMES[new.game], Role.GM).values() for key, _ in item)]
            earlies, costs = rig.book([(new.game, new.seq)] * len(drawers), plan.whim()), []
            lines = [f"{'':14}{f'night {EARLY}':>15}{f'night {nights:,}':>15}"]
            with rig.server:
                for drawer, early in zip(drawers, earlies, strict=True):
                    runs = [await play_with_drawer(rig, one, drawer, plan.seed, seconds, rate) for one in (early, long)]
                    figures = "".join(f"{run.cpu_ms():7.2f} ({percentile(run.times, 50):5.1f})" for run in runs)
                    costs.append([run.cpu_ms() for run in runs])
                    lines.append(f"{drawer or 'none':14}{figures}{costs[-1][1] / costs[-1][0]:7.2f}x")
            before, after = map(sum, zip(*costs, strict=True))
            result(f"{SETUPS[setup]}, {new.game}", *lines, f"over all of them: {after / before:.2f}x")
