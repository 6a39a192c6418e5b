"""A backup of the embedded set-up: a zip file of the database and the secret key, without which seats are lost."""

import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

import click
from django.conf import settings

from config.cli.files import atomic_write, flush_to_disk, scratch_folder
from config.cli.progress import progress_bars
from config.environment import DATABASE_FILE, SECRET_KEY_FILE
from tables.limits.long_work import steps

BLOCK = 2**20


def automatic_path(label: str, folder: Path | None = None) -> Path:
    folder = folder or Path(settings.DATA_DIR, "backups")
    folder.mkdir(exist_ok=True)
    stem = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}-{label}"
    paths = (folder / (f"{stem}-{number}.zip" if number > 1 else f"{stem}.zip") for number in count(1))
    return next(path for path in paths if not path.exists())


def write(target: Path) -> Path:
    """SQLite's backup reads a consistent snapshot and holds up no move. The file appears whole or not at all."""
    try:
        with scratch_folder() as scratch, atomic_write(target) as file:
            path = scratch / DATABASE_FILE
            with (
                closing(sqlite3.connect(settings.DATA_DIR / DATABASE_FILE)) as live,
                closing(sqlite3.connect(path)) as copy,
            ):
                live.backup(copy)
            with path.open("rb") as snapshot, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                entry = zipfile.ZipInfo.from_file(path, DATABASE_FILE)
                entry.compress_type = archive.compression
                with suppress(PermissionError):  # Compressing is the slow part. Only Windows cannot unlink first.
                    path.unlink()
                with archive.open(entry, "w") as packed:
                    _copy(snapshot, packed, entry.file_size, "Backing up")
                archive.writestr(SECRET_KEY_FILE, f"{settings.SECRET_KEY}\n")
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise click.ClickException(f"Cannot write the backup {target} ({cause}).") from error
    return target


def unpack(source: Path, folder: Path) -> list[tuple[str, str]]:
    """Put a backup's two files in `folder`, check them, and return the migrations that its database has had."""
    try:
        with zipfile.ZipFile(source) as archive:
            for name in (DATABASE_FILE, SECRET_KEY_FILE):
                with archive.open(name) as packed, (folder / name).open("wb") as file:
                    _copy(packed, file, archive.getinfo(name).file_size, "Unpacking")
                    flush_to_disk(file)
        with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
            if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            return database.execute("SELECT app, name FROM django_migrations").fetchall()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, sqlite3.Error) as error:
        raise click.ClickException(
            f"{source} is damaged, or is not a file from `smallhours backup`. Nothing was changed."
        ) from error


def _copy(source: IO[bytes], target: IO[bytes], size: int, label: str) -> None:
    blocks = iter(partial(source.read, BLOCK), b"")
    with progress_bars():
        target.writelines(steps(blocks, label, size // BLOCK + 1) if size > BLOCK else blocks)
