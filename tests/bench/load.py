"""Playing many tables for a while, and what came of it."""

import asyncio
import gc
import math
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle
from time import perf_counter, process_time

import psutil

from tests.bench.table import Refused, Table
from tests.support.processes import PATIENCE

WARM_UP, SETTING_OFF = 2.0, 0.05
TABLES_SITTING_AT_ONCE = 10
# A move that is sent later than this is timed from when it was due. Less is the timer's own coarseness.
LATE = 0.005


def percentile(values, share):
    return sorted(values)[math.ceil(len(values) * share / 100) - 1]


def spread(milliseconds):
    shares = {"p50": 50, "p95": 95, "p99": 99, "worst": 100}
    return ", ".join(f"{name} {percentile(milliseconds, share):.2f}" for name, share in shares.items()) + " ms"


@asynccontextmanager
async def seated(rig, bookings, seed, versions=None):
    """A socket must name the version of its page, which is the same at every table."""
    versions = versions or rig.page_versions(bookings[0])
    tables = [Table(booking, versions, seed) for booking in bookings]
    # In pairs, since the games alternate.
    ports = cycle(server.port for server in rig.servers for _ in range(2))
    try:
        for first in range(0, len(tables), TABLES_SITTING_AT_ONCE):
            some = tables[first : first + TABLES_SITTING_AT_ONCE]
            await asyncio.wait_for(asyncio.gather(*(table.sit(next(ports)) for table in some)), PATIENCE)
        yield tables
    finally:
        for table in tables:
            table.leave()
            table.booking.seq = table.seq


class Run:
    """With a `rate`, moves fall due evenly whatever the server does. Without, a table moves as soon as it can."""

    def __init__(self, rig, tables, seconds, rate=None):
        self.rig, self.tables, self.seconds = rig, tables, seconds
        self.period = len(tables) / rate if rate else 0
        self.times = []  # in milliseconds, of each saved move
        self.refusals = Counter()
        self.memory = []  # (seconds in, MiB, moves so far)

    async def play(self, readings=1):
        """The meters are read while no move is in flight, since reading them would hold one up."""
        await self._play_for(min(WARM_UP, self.seconds / 2))
        self.times.clear()
        memory_mib = self.rig.memory_gauge()
        before = self._meters()
        await asyncio.gather(self._play_for(self.seconds), self._read_memory(memory_mib, readings))
        self.used = {name: after - before[name] for name, after in self._meters().items()}
        if not self.times:
            raise RuntimeError(f"No move was saved. Refusals: {dict(self.refusals)}")
        return self

    async def _play_for(self, seconds):
        # A paced run begins once every table has set its timer.
        start = perf_counter() + (SETTING_OFF if self.period else 0)
        gc.disable()  # A pause here would be put down to the server.
        try:
            async with asyncio.timeout(seconds + PATIENCE):
                await asyncio.gather(*(self._drive(table, start, start + seconds) for table in self.tables))
        finally:
            gc.enable()
        self.elapsed = max(seconds, perf_counter() - start)

    async def _drive(self, table, start, end):
        due = start + table.whim.random() * self.period
        while (due if self.period else perf_counter()) < end:
            if self.period:
                await asyncio.sleep(due - perf_counter())
            try:
                await table.play()
            except Refused as refusal:
                self.refusals[str(refusal)] += 1
            else:
                began = due if self.period and table.sent_at - due > LATE else table.sent_at
                self.times.append((table.reached_at - began) * 1000)
            due += self.period

    async def _read_memory(self, memory_mib, readings):
        start = perf_counter()
        for reading in range(readings + 1):
            at = self.seconds * reading / readings
            await asyncio.sleep(start + at - perf_counter())
            self.memory.append((at, memory_mib(), len(self.times)))

    def _meters(self):
        server, services = self.rig.cpu_seconds()
        machine = psutil.cpu_times()
        return {
            "server": server,
            "services": services,
            "load": process_time(),
            "machine": sum(machine) - machine.idle - getattr(machine, "iowait", 0),
            "bytes": sum(table.bytes for table in self.tables),
        }

    @property
    def rate(self):
        return len(self.times) / self.elapsed

    def cpu_ms(self, part="server"):
        return self.used[part] * 1000 / len(self.times)

    def report(self):
        used, moves = self.used, len(self.times)
        others = max(0, used["machine"] - used["server"] - used["services"] - used["load"]) / self.elapsed
        services = f", Postgres and Redis {self.cpu_ms('services'):.2f}" if self.rig.services else ""
        return [
            f"{self.rate:,.0f} moves/s ({moves:,} moves, {self.refusals.total()} refused)",
            f"last seat has it: {spread(self.times)}",
            f"CPU a move: server {self.cpu_ms():.2f}{services}, load {self.cpu_ms('load'):.2f} ms; "
            f"other programs used {others:.2f} cores",
            f"{used['bytes'] / moves / 1000:.1f} kB pushed a move; server memory {self.memory[-1][1]:.0f} MiB",
            *(f"refused {count} times: {refusal}" for refusal, count in self.refusals.most_common()),
        ]
