"""Postgres behind PgBouncer in transaction mode, where each transaction may get another session."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.processes import Process, program
from tests.support.seat import press_first_buttons
from tests.support.server import smallhours

# The smallest pool that the manual allows.
SETTINGS = """
[databases]
* = host=127.0.0.1 port={postgres} user=smallhours
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
"""
SESSION_STATE = """
SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors WHERE name <> ''
UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory'
UNION SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('TimeZone', 'client_encoding')
"""


@pytest.fixture
def pooled_url(postgres, tmp_path):
    direct = postgres.new_database()
    with psycopg.connect(direct, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {urlsplit(direct).path[1:]} SET timezone = 'Pacific/Auckland'")
    pooler = Process(tmp_path / "pgbouncer")
    settings = pooler.folder / "pgbouncer.ini"
    settings.write_text(SETTINGS.format(postgres=postgres.port, port=pooler.port))
    pooler.command = [program("pgbouncer"), *(["-u", "nobody"] if os.geteuid() == 0 else []), settings]
    with pooler:
        yield direct.replace(f":{postgres.port}/", f":{pooler.port}/")


def session_state(url):
    """Two open transactions have both of the pool's sessions."""
    with psycopg.connect(url) as one, psycopg.connect(url) as other:
        return one.execute(SESSION_STATE).fetchall() + other.execute(SESSION_STATE).fetchall()


def test_workers_start_play_and_restart_and_leave_nothing_in_a_session(start_on_postgres, pooled_url, sit):
    first = start_on_postgres(env={"DATABASE_URL": pooled_url})
    assert session_state(pooled_url) == []
    second = start_on_postgres(beside=first)
    gm = sit(first)
    player = sit(second, "Ben", at=gm)
    press_first_buttons([gm, player], 20)
    first.restart()
    gm.reload().say("after the restart")
    assert "after the restart" in str(player.reach(gm.page.seq).page.log)
    assert gm.get(f"{gm.path}history/").status_code == 200
    exported = first.run("export", gm.path, "-").stdout
    assert "Imported as table" in second.run("import", "-", answer=exported).stdout
    assert session_state(pooled_url) == []
    with psycopg.connect(pooled_url) as connection:
        (latest,) = connection.execute("SELECT max(at) FROM play_entry").fetchone()
    assert abs(datetime.now(UTC) - latest) < timedelta(hours=1)
    assert "Traceback" not in first.log + second.log


def test_more_servers_than_sessions_start_together(pooled_url, tmp_path):
    env = {"DATABASE_URL": pooled_url}
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda host: smallhours("tables", "--data-dir", tmp_path / host, env=env), "abc"))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 3
