"""Reach the database and migrate it, after a backup; refuse one that a newer release has migrated."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config import __version__
from config.cli import backup_file, locks

MIGRATION_LOCK = int.from_bytes(b"smallhrs")


def bring_up_to_date() -> None:
    try:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            applied = executor.loader.applied_migrations
            refuse_newer(applied)
            if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
                return
            if applied and connection.vendor == "sqlite":
                saved = backup_file.write(backup_file.automatic_path(f"before-{__version__}"))
                click.echo(f"Upgrading the database. A backup of it is in {saved}", err=True)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except Error as error:
        raise unreachable(error) from error
    finally:
        connection.close()


def refuse_newer(applied: Iterable[tuple[str, str]]) -> None:
    if unknown := sorted(set(applied) - set(MigrationLoader(None).disk_migrations)):
        raise click.ClickException(
            f"This data was written by a newer Small Hours than {__version__} (it has {'.'.join(unknown[0])}). "
            "Upgrade Small Hours, or restore a backup that this release made."
        )


def unreachable(error: Exception) -> click.ClickException:
    where = "in DATABASE_URL" if connection.vendor == "postgresql" else connection.settings_dict["NAME"]
    cause = str(error).strip().splitlines()[0]
    return click.ClickException(f"Cannot use the database {where}: {cause}")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Servers that start together take turns, and the later ones find nothing to do."""
    if connection.vendor == "sqlite":
        busy = "Another Small Hours is still upgrading this database."
        with locks.hold(settings.DATA_DIR / "upgrade.lock", alone=True, refusal=busy, patience=120):
            yield
        return

    import psycopg

    # Not from the pool, which answers a wrong address or password with a bare timeout.
    try:
        direct = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise unreachable(error) from error
    with direct:
        direct.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
