"""Temporary files, arranged so that a killed command leaves no half-written result and no hidden copy of the data."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click
from django.conf import settings

from config.cli import locks

# Specific, because the data directory may hold its owner's files too.
SCRATCH_PREFIX = "smallhours-unfinished-"


@contextmanager
def atomic_write(target: Path) -> Iterator[BinaryIO]:
    """Yield a file that becomes `target` once complete. The system deletes it if the process dies first."""
    partial = target.with_name(f"{target.name}.partial")
    with tempfile.TemporaryFile(dir=target.parent) as draft:
        yield draft
        draft.seek(0)
        try:
            # A nameless file cannot be renamed, so it is copied.
            with partial.open("wb") as file:
                shutil.copyfileobj(draft, file)
                flush_to_disk(file)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # There fsync stops at the drive's cache. Network drives refuse this call.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder in the data directory for a copy of the database. If the process dies, the next command deletes it."""
    with (
        locks.hold(locks.SCRATCH, exclusive=False, refusal="The data directory is being tidied.", timeout=60),
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=SCRATCH_PREFIX) as folder,
    ):
        yield Path(folder)


def delete_leftovers() -> None:
    """Delete what killed commands left in the data directory, unless a backup or restore is running."""
    with suppress(click.ClickException), locks.hold(locks.SCRATCH, exclusive=True, refusal="", timeout=0):
        for folder in settings.DATA_DIR.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(folder, ignore_errors=True)
        for file in settings.DATA_DIR.glob("backups/????-??-??-*.zip.partial"):
            file.unlink()
