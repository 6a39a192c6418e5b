"""Locks on the data directory. They are SQLite's file locks, which work on every system and die with the process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click
from django.conf import settings

SERVER, UPGRADE, SCRATCH = "server.lock", "upgrade.lock", "scratch.lock"


@contextmanager
def hold(name: str, *, exclusive: bool, refusal: str, timeout: float = 1) -> Iterator[None]:
    with closing(sqlite3.connect(settings.DATA_DIR / name, timeout=timeout, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=MEMORY")  # Writes nothing, so it works on a full disk.
            lock.execute("BEGIN EXCLUSIVE" if exclusive else "BEGIN")
            lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.OperationalError as error:
            raise click.ClickException(refusal) from error
        yield
