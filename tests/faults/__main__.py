"""The long fault run: `python -m tests.faults`."""

import tempfile

import click

from tests.faults import upgrade
from tests.faults.harness import run
from tests.faults.rigs import RIGS


@click.command()
@click.option("--set-up", "set_ups", type=click.Choice(list(RIGS)), multiple=True, default=list(RIGS))
@click.option("--moves", default=10_000, show_default=True)
@click.option("--faults", default=100, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(set_ups, moves, faults, seed):
    """Play both games through faults, on each set-up, and check that nothing was lost, doubled or leaked."""
    for set_up in set_ups:
        with tempfile.TemporaryDirectory(prefix="smallhours-faults-") as folder:
            figures = run(set_up, folder, moves, faults, seed)
            figures["an upgrade from 0.2 killed"] = upgrade.run(set_up, f"{folder}/upgrade")
        click.echo(f"{set_up}: every check passed")
        for name, figure in figures.items():
            click.echo(f"  {name}: {figure}")


main()
