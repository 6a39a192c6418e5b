"""A lock on the data directory, built on SQLite's file locks, which work on every system and die with the process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

# Held by every running server.
SERVER = "server.lock"


@contextmanager
def hold(path: Path, *, alone: bool, refusal: str, patience: float = 1) -> Iterator[None]:
    """Any number of holders may share the lock, but not with one that must be `alone`."""
    with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE" if alone else "BEGIN")
            lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.OperationalError as error:
            raise click.ClickException(refusal) from error
        yield
