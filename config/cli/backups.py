"""`smallhours backup` and `smallhours restore`, for the embedded database."""

import tempfile
from pathlib import Path

import click
from django.conf import settings

from config import environment
from config.cli import backup_file, files, locks, schema
from config.cli.startup import data_dir_option, load_settings
from config.environment import DATABASE_FILE, SECRET_KEY_FILE


def embedded_database(data_dir: Path | None, postgres_tool: str) -> Path:
    if environment.variable("DATABASE_URL"):
        raise click.ClickException(f"DATABASE_URL is set, so the tables are in Postgres. Use {postgres_tool} for that.")
    load_settings(data_dir)
    return Path(settings.DATA_DIR, DATABASE_FILE)


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@data_dir_option
def backup(file: Path | None, data_dir: Path | None) -> None:
    """Copy every table to a file, even while people play.

    FILE is a new file, or a folder to put one in. By default it goes to `backups` in the data directory.
    Keep it private: it holds every secret and every seat.
    """
    database = embedded_database(data_dir, "pg_dump")
    if not database.exists():
        raise click.ClickException(f"There is no database in {database.parent}. Is --data-dir right?")
    if file is None or file.is_dir():
        file = backup_file.automatic_path("smallhours", file)
    elif file.exists():
        raise click.ClickException(f"{file} exists already. Name a new file, or a folder.")
    click.echo(f"Backed up to {backup_file.write(file)}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
def restore(file: Path, data_dir: Path | None) -> None:
    """Replace every table with those in a backup.

    Stop the server first. What it held is kept in `backups` in the data directory.
    """
    database = embedded_database(data_dir, "pg_restore")
    folder = database.parent
    running = f"Small Hours is running on {folder}. Stop it first, or restore to another --data-dir."
    with locks.hold(locks.SERVER, exclusive=True, refusal=running), files.scratch_folder() as scratch:
        schema.refuse_newer(backup_file.unpack(file, scratch))
        if database.exists():
            click.echo(f"What was here is kept in {set_aside(database)}")
        for journal in ("-wal", "-shm"):
            Path(f"{database}{journal}").unlink(missing_ok=True)
        for name in (SECRET_KEY_FILE, DATABASE_FILE):
            (scratch / name).replace(folder / name)
    click.echo(f"Restored {file}. Everyone has the seat that they had then.")


def set_aside(database: Path) -> Path:
    backup = backup_file.automatic_path("before-restore")
    try:
        return backup_file.write(backup)
    except click.ClickException:
        # A database too damaged to back up is the usual reason to restore, so keep its files as they are.
        folder = Path(tempfile.mkdtemp(dir=backup.parent, prefix=f"{backup.stem}-"))
        for path in [*database.parent.glob(f"{DATABASE_FILE}*"), *database.parent.glob(SECRET_KEY_FILE)]:
            path.rename(folder / path.name)
        return folder
