"""Upgrades the database that release 0.2 left, killing the upgrade again and again on its way."""

import gzip
import json
import signal
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import psycopg

from tests.support.processes import ROOT
from tests.support.server import Server, clean_environment
from tests.support.services import Postgres, Redis, postgres_program
from tests.upgrades.test_stored_releases import KEEP_SESSIONS, cookie_name, keep_sessions, opens_whole_and_plays_on

RELEASE = ROOT / "tests/upgrades/0.2"
# In the order in which an upgrade reaches them.
KILLS = {
    "amid a migration": r'CREATE INDEX "campaigns_lastseat',
    "as a migration is recorded": r'INSERT INTO "django_migrations".*0002_last_seats',
    "amid a rebuild": r'INSERT INTO "?play_snapshot',
    "as a rebuild is recorded": r'UPDATE "play_rebuild"',
}


def run(set_up, folder):
    """Returns where it was killed, once the campaigns have opened whole and played on."""
    stored = json.loads((RELEASE / "stored.json").read_text())
    with ExitStack() as stack:
        server = Server(folder, seed=0)
        if set_up == "embedded":
            with zipfile.ZipFile(RELEASE / "backup.zip") as backup:
                backup.extractall(server.data_dir)
            keep_sessions(database := (server.data_dir / "smallhours.sqlite3").resolve())
        else:
            url = _restored(stack.enter_context(Postgres()))
            redis, database = stack.enter_context(Redis()), url.rpartition("/")[2]
            server.env = {"DATABASE_URL": url, "REDIS_URL": redis.url, "SECRET_KEY": stored["secret_key"]}
        for where, statement in KILLS.items():
            command = [sys.executable, "-m", "tests.faults.killed_upgrade", "tables", "--data-dir", server.data_dir]
            env = clean_environment() | server.env | {"KILL_AT": statement}
            done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=300)
            assert done.returncode == -signal.SIGKILL, f"It was not killed {where}: {done.stderr}"
        stack.enter_context(server)
        engine = "sqlite" if set_up == "embedded" else "postgres"
        opens_whole_and_plays_on(server, stored, engine, cookie_name(database, stored))
    return list(KILLS)


def _restored(postgres):
    url, dump = postgres.new_database(), gzip.decompress((RELEASE / "postgres.sql.gz").read_bytes())
    subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", url], input=dump, check=True)
    with psycopg.connect(url) as connection:
        connection.execute(KEEP_SESSIONS)
    return url
