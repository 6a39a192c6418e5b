"""Throwaway Postgres and Redis. `python -m tests.support.services COMMAND...` runs a command with both."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest

from tests.support.processes import Process, program, wait_until


def new_database(server_url):
    """The URL of a new, empty database on the same Postgres."""
    name = f"test_smallhours_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


def drop_database(server_url, url):
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")


def postgres_program(name):
    return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class Postgres(Process):
    stop_signal = signal.SIGINT  # Its fast shutdown, which does not wait for clients to leave.

    def __init__(self):
        initdb, postgres = postgres_program("initdb"), postgres_program("postgres")
        # Postgres refuses to run as root, and nobody cannot enter root's pytest folders.
        super().__init__(tempfile.mkdtemp(prefix="smallhours-postgres-"))
        self.options = {"cwd": self.folder}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        create = [initdb, "-D", "data", "-U", "smallhours", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **self.options)
        self.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        self.url = f"postgres://smallhours@127.0.0.1:{self.port}/postgres"

    def ready(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def kill(self):
        """Each backend leads its own process group, and a new server cannot start until they have all noticed."""
        backends = psutil.Process(self.process.pid).children() if self.running else []
        super().kill()
        wait_until(lambda: all(map(_gone, backends)), "the backends to leave")

    def new_database(self):
        return new_database(self.url)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


def _gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Redis(Process):
    def __init__(self):
        redis = program("redis-server")
        super().__init__(tempfile.mkdtemp(prefix="smallhours-redis-"))
        self.command = [redis, "--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", self.folder]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


MISSING = 77

if __name__ == "__main__":
    try:
        with Redis() as redis, Postgres() as postgres:
            urls = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
            sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
    except pytest.skip.Exception as missing:
        print(f"SKIPPED the Postgres and Redis set-up: {missing}")
        sys.exit(MISSING)
