"""What a command does before its own work: load the settings, and reach a database of this release's shape."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import django
from django.core.exceptions import ImproperlyConfigured

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the database, secret key and backups live. [default: your user data directory]",
)


def load_settings(data_dir: Path | None) -> None:
    """Options travel as environment variables, so that worker processes read the same settings."""
    if data_dir:
        os.environ["SMALLHOURS_DATA_DIR"] = str(data_dir)
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.umask(0o077)  # The database and its backups hold every table's secrets.
    try:
        django.setup(set_prefix=False)
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error


def with_database(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--data-dir` and a migrated database. It imports models in its body, once Django is set up."""

    @data_dir_option
    @functools.wraps(command)
    def run(data_dir: Path | None, **options: Any) -> None:
        from config.cli import schema

        load_settings(data_dir)
        schema.bring_up_to_date()
        command(**options)

    return run
