"""A throwaway installation to measure: its server, its data, and what they cost."""

import gzip
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from time import perf_counter

import psutil
from msgspec import json

from tests.bench.table import Booking
from tests.support.page import Page
from tests.support.processes import PATIENCE, ROOT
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
        self.servers = [server]

    @contextmanager
    def with_another_server(self):
        """On the same data, at a port of its own."""
        with closing(Server(self.server.folder, env=self.server.env, program=SMALLHOURS)) as another:
            self.servers.append(another.start())
            yield

    def cpu_seconds(self):
        """Of the server, and of Postgres and Redis."""
        return _cpu_seconds(self.servers), _cpu_seconds(self.services)

    def memory_gauge(self):
        """A quick function for the server's resident memory, in MiB."""
        family = _family(self.servers)
        return lambda: sum(process.memory_info().rss for process in family) / 2**20

    def sockets_by_worker(self):
        ports = [server.port for server in self.servers]
        counts = (
            sum(each.laddr.port in ports and bool(each.raddr) for each in process.net_connections())
            for process in _family(self.servers)
        )
        return [count for count in counts if count]

    def get(self, path, cookie):
        """The milliseconds to the last byte, the response, and its body."""
        with closing(HTTPConnection("127.0.0.1", self.server.port, timeout=PATIENCE)) as connection:
            began = perf_counter()
            connection.request("GET", path, headers={"Cookie": cookie, "Accept-Encoding": "gzip"})
            response = connection.getresponse()
            body = response.read()
            return (perf_counter() - began) * 1000, response, body

    def page_versions(self, booking):
        pages = (self.get(f"/t/{booking.slug}/", cookie)[2] for cookie in booking.cookies)
        return [Page(gzip.decompress(page).decode()).version for page in pages]

    def book(self, campaigns, whim, with_addresses=False):
        """Store a campaign for each (game, entries)."""
        output = subprocess.check_output(
            [sys.executable, "-m", "tests.bench.seeding", self.server.data_dir, *["--addresses"] * with_addresses],
            cwd=ROOT,
            env=clean_environment() | self.server.env,
            input=json.encode([(game, entries, whim.getrandbits(48)) for game, entries in campaigns]),
        )
        return json.decode(output.splitlines()[-1], type=list[Booking])

    def book_in_play(self, count, games, whim):
        return self.book([(game, whim.randrange(ENTRIES_PLAYED)) for _, game in zip(range(count), cycle(games))], whim)


@contextmanager
def installed(setup, workers=1, program=SMALLHOURS, **env):
    """A rig whose server has yet to be started."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="smallhours-bench-"))
        services = []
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
