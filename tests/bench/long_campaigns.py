"""The measures that set a new campaign beside a long one."""

from contextlib import closing
from functools import partial
from itertools import chain
from statistics import median
from time import perf_counter

from tests.bench.load import Run, seated, spread
from tests.bench.plan import method, result
from tests.bench.rig import SETUPS, installed
from tests.bench.table import MIX
from tests.support.seat import Seat

NEW, SHORT, LONG = 30, 100, 20_000
# With these, each short campaign takes only about a hundred more entries while it is measured.
SHORT_TABLES = 6
FOR_STRANGERS = ("join", "claim_seat", "login")
# Other measures have the two downloads. The rest need an evening to be set, or an entry to be named.
NOT_TIMED = ("export", "history_vault", "chronicle_vault", "calendar", "caption")
SEARCHES = ("q=the", "q=nowhere+to+be+found", "character=1", "kind=correction", "earlier")


def library(plan, setup):
    """A stopped rig, and a (new, long) pair of campaigns for each game."""
    if setup not in plan.libraries:
        rig = plan.kept.enter_context(installed(setup))
        lengths = [(game, entries) for game in plan.games for entries in (NEW, plan.size(entries=LONG))]
        bookings = rig.book(lengths, plan.whim(), with_addresses=True)
        plan.libraries[setup] = rig, list(zip(bookings[::2], bookings[1::2], strict=True))
    return plan.libraries[setup]


def time_pages(rig, booking, runs):
    """For each page: the first time, the median of those after it, and its size."""
    paths = {name: path for name, path in booking.addresses.items() if name not in NOT_TIMED}
    paths |= {f"history_log?{query}": f"{paths['history_log']}?{query}" for query in SEARCHES}
    paths |= {f"{name}?q=ra": f"{paths[name]}?q=ra" for name in ("world", "page_names")}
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


async def pages(plan):
    """Every page, on a new campaign and a long one."""
    runs = plan.size(runs=5)
    method(
        "Every route that answers a GET with a page, as the GM, with searches and suggestions. Milliseconds from "
        f"connecting to the last gzipped byte: the median of {runs}, and in brackets the request before those, which "
        "may be the template's first use. The slowest comes first."
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        with rig.server:
            for new, long in pairs:
                columns = [time_pages(rig, booking, runs) for booking in (new, long)]
                lines = [f"{'':36}" + "".join(f"{booking.seq:>22,} entries" for booking in (new, long))]
                for name in sorted(columns[1], key=lambda name: -columns[1][name][1]):
                    cells = (column[name] for column in columns)
                    figures = (f"{usual:11.1f} ({first:5.0f}) {size / 1000:7.1f} kB" for first, usual, size in cells)
                    lines.append(f"{name:36}{''.join(figures)}")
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
        "Growth is linear if an entry costs the same with --entries 200000."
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


async def move_cost(plan):
    """A move in a short campaign and in a long one."""
    seconds, rate = plan.size(seconds=4, rate=100)
    method(
        f"{rate} moves/s for {seconds:g} s after a warm-up: over {SHORT_TABLES} tables that start at {SHORT} entries, "
        f"and then at one long one. {MIX}"
    )
    for setup in plan.setups:
        rig, pairs = library(plan, setup)
        lines = []
        for _, long in pairs:
            short = rig.book([(long.game, SHORT)] * SHORT_TABLES, plan.whim())
            with rig.server:
                for bookings in (short, [long]):
                    subject = f"{long.game} from {bookings[0].seq:,} entries"
                    async with seated(rig, bookings, plan.seed) as tables:
                        run = await Run(rig, tables, seconds, rate).play()
                    cost = f"server CPU {run.cpu_ms():.2f} ms a move; {run.refusals.total()} refused"
                    lines.append(f"{subject}: {spread(run.times)}; {cost}")
        result(setup, *lines)
