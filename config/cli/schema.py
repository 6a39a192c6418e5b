"""Connect to the database and migrate it, after a backup. Refuse one that a newer release has migrated."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

import click
from django.core.management import call_command
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config import __version__
from config.cli import backup_file, locks
from config.cli.progress import progress_bars
from tables.limits.long_work import steps

ADVISORY_LOCK = int.from_bytes(b"sh-migr8")


@progress_bars()
def migrate() -> None:
    """Servers that start together take turns, and the later ones find nothing to do."""
    from tables.play.log.rebuild import rebuild_outdated

    busy = "Another Small Hours is still upgrading this database."
    on_sqlite = connection.vendor == "sqlite"
    try:
        with locks.hold(locks.UPGRADE, exclusive=True, refusal=busy, timeout=120) if on_sqlite else _postgres_lock():
            _apply_migrations()
            rebuild_outdated(_announce_rebuild)
    except Error as error:
        where = connection.settings_dict["NAME"] if on_sqlite else "in DATABASE_URL"
        raise click.ClickException(f"Cannot use the database {where}: {str(error).strip().splitlines()[0]}") from error
    finally:
        connection.close()


def _apply_migrations() -> None:
    # Undocumented, but no command reports migrations that were applied and that this release lacks.
    loader = MigrationLoader(connection)
    refuse_newer(loader.applied_migrations)
    if set(loader.applied_migrations) == set(loader.disk_migrations):
        return
    if loader.applied_migrations and connection.vendor == "sqlite":
        saved = backup_file.write(backup_file.automatic_path(f"before-{__version__}"))
        click.echo(f"Upgrading the database. A backup of it is in {saved}", err=True)
    _apply_each_with_its_record()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)  # for what follows migrations


def _apply_each_with_its_record() -> None:
    """`migrate` commits one that adds an index before recording it, and a kill between stops every later start."""
    executor = MigrationExecutor(connection)
    executor.recorder.ensure_schema()
    state = executor.loader.project_state(list(executor.loader.applied_migrations))
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    for migration, _ in steps(plan, "Upgrading" if executor.loader.applied_migrations else ""):
        # SQLite cannot suspend its checks once a transaction has begun.
        with connection.constraint_checks_disabled(), transaction.atomic() if migration.atomic else nullcontext():
            state = executor.apply_migration(state, migration)


def _announce_rebuild() -> None:
    """A service's log says why it has yet to start."""
    click.echo("Rebuilding each table's history.", err=True)


def refuse_newer(applied: Iterable[tuple[str, str]]) -> None:
    if unknown := sorted(set(applied) - set(MigrationLoader(None).disk_migrations)):
        raise click.ClickException(
            f"This data was written by a newer Small Hours than {__version__} (it has {'.'.join(unknown[0])}). "
            "Upgrade Small Hours, or restore a backup that this release made."
        )


@contextmanager
def _postgres_lock() -> Iterator[None]:
    """A transaction's lock, because behind PgBouncer a session's lock outlives its client."""
    import psycopg

    # Not from the pool, which answers a wrong address or password with a bare timeout.
    with connection.wrap_database_errors, psycopg.connect(**connection.get_connection_params()) as direct:
        # Waiting inside Postgres would tie up the PgBouncer connections that the lock's holder needs.
        while direct.execute("SELECT pg_try_advisory_xact_lock(%s)", [ADVISORY_LOCK]).fetchone() != (True,):
            direct.rollback()
            time.sleep(0.1)
        direct.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
