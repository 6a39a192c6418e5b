"""The command behind `scripts/bench`."""

import os
import platform
import resource
import secrets
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

import click
import pytest
import uvloop

from rules.registry import GAMES
from tests.bench import browser, long_campaigns, long_work, moves, wearing
from tests.bench.plan import Plan, result
from tests.bench.rig import SETUPS

MEASURES = {
    measure.__name__.replace("_", "-"): measure
    for measure in (
        moves.floor,
        moves.one_table,
        moves.throughput,
        moves.pushed,
        moves.latency,
        moves.workers,
        moves.reconnect,
        browser.cold_join,
        browser.invitation,
        browser.paint,
        long_campaigns.pages,
        long_campaigns.start_up,
        long_campaigns.transfer,
        long_campaigns.commands,
        long_campaigns.move_cost,
        long_work.long_work,
        wearing.wear,
        moves.soak,
    )
}
USUAL = [name for name in MEASURES if name != "soak"]
LISTED = "\b\nMeasures:\n" + "\n".join(f"  {name:12}{measure.__doc__}" for name, measure in MEASURES.items())

count = click.IntRange(min=1)


@click.command(epilog=LISTED)
@click.argument("measures", nargs=-1, type=click.Choice(MEASURES), metavar="[MEASURE]...")
@click.option("--setup", "setups", multiple=True, type=click.Choice(SETUPS), default=list(SETUPS), help="Only this.")
@click.option("--game", "games", multiple=True, type=click.Choice(GAMES), default=list(GAMES), help="Only this.")
@click.option("--work", multiple=True, type=click.Choice(long_work.WORK), help="Only this, for long-work.")
@click.option("--tables", type=count, metavar="N", help="Tables of six seats.")
@click.option("--seconds", type=click.FloatRange(min=0.1), metavar="N", help="How long moves are measured for.")
@click.option("--rate", type=count, metavar="N", help="Moves a second over all tables, where they are paced.")
@click.option("--entries", type=count, metavar="N", help="The length of a long sitting, for paint.")
@click.option("--runs", type=count, metavar="N", help="How often a page, a join, a click or a campaign is repeated.")
@click.option("--nights", type=count, metavar="N", help="The length of a long campaign, or of one for wear.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Where to keep long campaigns for later runs. Making them takes about ten minutes.",
)
@click.option("--seed", type=int, metavar="N", help="Of the stored campaigns; the server rolls its own dice.")
def main(measures, setups, games, seed, **sizes):
    """Measure real servers on loopback. With no MEASURE, all but the soak run.

    Each measure has sizes of its own, and prints them with its method. Keep the machine otherwise idle.
    """
    kept = click.get_current_context().with_resource(ExitStack())
    plan = Plan(setups, games, secrets.randbelow(10**6) if seed is None else seed, sizes, kept)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    # Servers are in sessions of their own, so only unwinding stops them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}; "
        f"data under {tempfile.gettempdir()}; seed {plan.seed}"
    )
    for name in measures or USUAL:
        print(f"\n{name}: {MEASURES[name].__doc__}", flush=True)
        began = perf_counter()
        try:
            uvloop.run(MEASURES[name](plan))
        except pytest.skip.Exception as missing:
            result("SKIPPED", str(missing))
        print(f"\n  ({name} took {perf_counter() - began:.0f} s)")


if __name__ == "__main__":
    main(prog_name="scripts/bench")
