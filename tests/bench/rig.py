"""A throwaway installation to measure: its server, its data, and what they cost."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle

import psutil
from msgspec import json

from tests.bench.table import Booking
from tests.support.processes import ROOT
from tests.support.server import SMALLHOURS, Server, clean_environment
from tests.support.services import Postgres, Redis

SETUPS = {"embedded": "embedded", "postgres": "Postgres and Redis"}
# Tables start anywhere in about their first night, or a short run would measure nothing but making characters.
ENTRIES_PLAYED = 150


def _family(processes):
    parents = [psutil.Process(each.process.pid) for each in processes]
    return parents + [child for parent in parents for child in parent.children(recursive=True)]


def _cpu_seconds(processes):
    total = 0
    for process in _family(processes):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own, and that of children who have ended
    return total


class Rig:
    def __init__(self, server, services):
        self.server, self.services = server, services

    def cpu_seconds(self):
        """Of the server, and of Postgres and Redis."""
        return _cpu_seconds([self.server]), _cpu_seconds(self.services)

    def memory_mib(self):
        return sum(process.memory_info().rss for process in _family([self.server])) / 2**20

    def sockets_by_worker(self):
        counts = (
            sum(each.laddr.port == self.server.port and bool(each.raddr) for each in process.net_connections())
            for process in _family([self.server])
        )
        return [count for count in counts if count]

    def run(self, *command, given=""):
        """A program's output, under the server's settings."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=ROOT,
            env=clean_environment() | self.server.env,
            input=given,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{' '.join(done.args)} failed:\n{done.stderr}")
        return done.stdout

    def book(self, campaigns, whim):
        """Store a campaign for each (game, entries)."""
        orders = json.encode([(game, entries, whim.getrandbits(48)) for game, entries in campaigns]).decode()
        output = self.run(sys.executable, "-m", "tests.bench.seeding", self.server.data_dir, given=orders)
        return json.decode(output.splitlines()[-1], type=list[Booking])

    def book_in_play(self, count, games, whim):
        return self.book([(game, whim.randrange(ENTRIES_PLAYED)) for _, game in zip(range(count), cycle(games))], whim)


@contextmanager
def installed(setup, workers=1, program=SMALLHOURS):
    """A rig whose server has yet to be started."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="smallhours-bench-"))
        env, services = {}, []
        if setup == "postgres":
            services = postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            env |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        server = Server(folder, env=env, workers=workers, program=program)
        stack.callback(server.close)
        try:
            yield Rig(server, services)
        finally:
            if server.process and "Traceback" in server.log:
                print(f"The server logged a failure:\n{server.log[-4000:]}", file=sys.stderr)
