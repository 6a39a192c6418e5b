"""`smallhours export`, `import` and `demo`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from config.cli.files import atomic_write
from config.cli.links import find_campaign, link_to, print_address_advice
from config.cli.progress import progress_bars
from config.cli.startup import with_database
from rules.core.refusal import Refusal
from rules.core.text import printable
from rules.registry import GAMES

if TYPE_CHECKING:
    from tables.campaigns.models import Campaign


@click.command()
@click.argument("table")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), required=False)
@with_database
def export(table: str, file: Path | None) -> None:
    """Write one campaign to a file, even while people play.

    TABLE is the table's id or address. FILE is a new file, a folder to put one in, or - for standard output.
    Keep it private: it holds every whisper and face-down card.
    """
    from tables.transfers import exporting

    campaign = find_campaign(table)
    if str(file) == "-":
        with progress_bars():
            sys.stdout.buffer.writelines(exporting.export(campaign))
        return
    if file is None or file.is_dir():
        file = (file or Path()) / campaign.file_name(f"{campaign.slug}-night-{campaign.night}.json")
    if file.exists():
        raise click.ClickException(f"{file} exists already. Name a new file.")
    try:
        with atomic_write(file) as draft, progress_bars():
            draft.writelines(exporting.export(campaign))
    except OSError as error:
        raise click.ClickException(f"Cannot write {file} ({error.strerror}).") from error
    click.echo(f"Exported to {file}")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path, allow_dash=True))
@with_database
def import_campaign(file: Path) -> None:
    """Make a new table from a campaign file, and print a link to each seat.

    FILE can be - for standard input.
    """
    from django.conf import settings

    from tables.transfers import campaign_file, importing

    # Room for the file of any campaign that fits the quotas, whose JSON and base64 are longer than what is stored.
    megabytes = 2 * (settings.SPACE["SMALLHOURS_CAMPAIGN_LOG_MB"] + settings.SPACE["SMALLHOURS_CAMPAIGN_PICTURES_MB"])
    limit = max(int(megabytes * 10**6), campaign_file.SIZE_LIMIT)
    try:
        with click.open_file(str(file), "rb") as source, progress_bars():
            campaign = importing.restore(campaign_file.read(source, limit)).campaign
    except Refusal as refusal:
        raise click.ClickException(f"{printable(str(refusal))} Nothing was imported.") from refusal
    click.echo(f"Imported as table {campaign.slug}. Open the link to your own seat.")
    click.echo("Send each of the others to its player alone: whoever opens it has the seat.")
    _print_seats(campaign)
    print_address_advice()


@click.command()
@with_database
def demo() -> None:
    """Make a campaign of each game, with a short story behind it, and print a link to each seat."""
    from tables.transfers.demo import script

    for game in GAMES.values():
        if story := script.read(game):
            _print_seats(script.build(game, story).campaign)
    click.echo("\nWith `smallhours serve` running, open a link, take the seat and choose History.")
    print_address_advice()


def _print_seats(campaign: "Campaign") -> None:
    click.echo(f"\n{printable(campaign.name)}")
    for seat in campaign.seats.filter(removed=False).order_by("number"):
        role = campaign.rules.gm_title if seat.is_gm else seat.role
        click.echo(f"  {link_to(seat)}  {printable(seat.name)} ({role})")
