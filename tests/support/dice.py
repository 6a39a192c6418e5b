"""Loaded dice, for a test's own process and for a server's."""

import fcntl
import json
import secrets
from contextlib import contextmanager
from random import Random


class LoadedDice(Random):
    """Rolls the forced faces first, then at random. Orders live in a file, which every worker of a server shares."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.seeding = None

    @contextmanager
    def _orders(self):
        with self.path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            before = file.read() or '{"faces": [], "seeding": null}'
            orders = json.loads(before)
            yield orders
            if (after := json.dumps(orders)) != before:
                file.truncate(0)
                file.write(after)

    def force(self, *faces):
        """The next dice rolled show these faces, in place of any still waiting."""
        with self._orders() as orders:
            orders["faces"] = faces

    def reseed(self, seed):
        """Rolls and draws start again from this seed, in each worker, and again after a restart."""
        with self._orders() as orders:
            orders["seeding"] = [seed, secrets.token_hex(4)]

    def _catch_up(self, orders):
        if orders["seeding"] != self.seeding:
            self.seeding = orders["seeding"]
            self.seed(self.seeding[0])

    def randint(self, a, b):
        with self._orders() as orders:
            self._catch_up(orders)
            return orders["faces"].pop(0) if orders["faces"] else super().randint(a, b)

    def getrandbits(self, bits):
        if bits > 32:  # a campaign's seed; dice and cards ask for fewer, with the orders already locked
            with self._orders() as orders:
                self._catch_up(orders)
        return super().getrandbits(bits)

    def choice(self, seq):
        with self._orders() as orders:
            self._catch_up(orders)
            return super().choice(seq)
