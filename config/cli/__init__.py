"""The `smallhours` command."""

import io
import signal
import sys

import click

from config import __version__
from config.cli import backups, campaigns, operator, serve


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="Small Hours", message="%(prog)s %(version)s")
def main() -> None:
    """Small Hours: a shared table for Nightcrawl and Nightbeasts.

    Run `smallhours serve` and open the address that it prints.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl+C.
    # On Windows a pipe cannot encode every name, and an import must still print its links.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


main.add_command(serve.serve)
main.add_command(campaigns.demo)
main.add_command(campaigns.export)
main.add_command(campaigns.import_campaign)
main.add_command(backups.backup)
main.add_command(backups.restore)
main.add_command(operator.tables)
main.add_command(operator.restore_seat)
main.add_command(operator.allow)
main.add_command(operator.prune)
main.add_command(operator.sign_out_everyone)
