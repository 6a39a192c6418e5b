"""What a command does first: load the settings, and migrate the database."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import django
from django.core.exceptions import ImproperlyConfigured

from config.cli import files, schema

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the database, secret key and backups live. [default: your user data directory]",
)


def load_settings(data_dir: Path | None) -> None:
    """Options are passed as environment variables, so that worker processes read the same settings."""
    if data_dir:
        os.environ["SMALLHOURS_DATA_DIR"] = str(data_dir)
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.umask(0o077)  # The database and its backups hold every table's secrets.
    try:
        django.setup(set_prefix=False)
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error
    files.delete_leftovers()


def with_database(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--data-dir` and a migrated database. It imports models in its body, once Django is set up."""

    @data_dir_option
    @functools.wraps(command)
    def run(data_dir: Path | None, **options: Any) -> None:
        load_settings(data_dir)
        schema.migrate()
        command(**options)

    return run
