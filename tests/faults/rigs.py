"""The two set-ups as real processes, and the faults that each can suffer."""

import os
import signal
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
import psycopg

from rules.registry import GAMES
from tests.faults.wire import Wire
from tests.support.processes import wait_until
from tests.support.server import Server
from tests.support.services import Postgres, Redis
from tests.support.stand_ins import LOST, Discord


@contextmanager
def frozen(process):
    """It neither answers nor refuses. Postgres's backends are its children."""
    parent = psutil.Process(process.process.pid)
    parent.suspend()
    children = parent.children()
    try:
        for child in children:
            os.kill(child.pid, signal.SIGSTOP)
        yield
    finally:
        for each in (*children, parent):
            os.kill(each.pid, signal.SIGCONT)


@contextmanager
def disk_full(server):
    """Every write to a file fails, by a limit on that process alone."""
    process = psutil.Process(server.process.pid)
    soft, hard = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))


def through(wire, url):
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.replace(f":{parts.port}", f":{wire.port}")).geturl()


class Rig(ExitStack):
    """Each fault is a method that takes a seeded `Random`, and returns once what it broke can work again."""

    faults = (
        *("kill_a_worker", "restart_a_worker", "freeze_a_worker"),
        *("cut_sockets", "black_hole", "lose_answers"),
        *("fail_discord", "lose_an_answer_of_discord"),
    )

    def __init__(self):
        super().__init__()
        self.workers, self.wires = [], []
        self.discords = {game: self.enter_context(Discord()) for game in GAMES}
        self.env = {"STAND_INS": " ".join(each.origin for each in self.discords.values()), "HURRY_NOTICES": "1"}

    def new_wire(self):
        ports = [worker.port for worker in self.workers]
        first = len(self.wires) % len(ports)
        self.wires.append(self.enter_context(Wire(*ports[first:], *ports[:first])))
        return self.wires[-1]

    def kill_a_worker(self, whim):
        worker = whim.choice(self.workers)
        worker.kill()
        worker.start()

    def restart_a_worker(self, whim):
        whim.choice(self.workers).restart()

    def freeze_a_worker(self, whim):
        with frozen(whim.choice(self.workers)):
            time.sleep(whim.uniform(0.5, 4))

    def cut_sockets(self, whim):
        for wire in whim.sample(self.wires, whim.randint(1, len(self.wires))):
            wire.cut()

    def black_hole(self, whim):
        whim.choice(self.wires).black_hole()

    def lose_answers(self, whim):
        for wire in whim.sample(self.wires, 4):
            wire.black_hole(requests_too=False)

    def fail_discord(self, whim):
        whim.choice(list(self.discords.values())).answers.extend([(500, {}, {}), (429, {"retry_after": 1.5}, {})])

    def lose_an_answer_of_discord(self, whim):
        whim.choice(list(self.discords.values())).answers.append(LOST)


class Embedded(Rig):
    faults = (*Rig.faults, "fill_the_disk")

    def start(self, folder, seed):
        self.workers = [self.enter_context(Server(folder, env=self.env, seed=seed))]

    def fill_the_disk(self, whim):
        with disk_full(self.workers[0]):
            time.sleep(whim.uniform(0.5, 2))


class TwoWorkers(Rig):
    faults = (*Rig.faults, "restart_redis", "freeze_redis", "drop_connections", "kill_postgres", "lose_a_commit")

    def start(self, folder, seed):
        self.postgres, self.redis = self.enter_context(Postgres()), self.enter_context(Redis())
        self.to_postgres = self.enter_context(Wire(self.postgres.port))
        env = {"DATABASE_URL": through(self.to_postgres, self.postgres.url), "REDIS_URL": self.redis.url}
        self.workers = [self.enter_context(Server(folder, env=self.env | env, seed=seed)) for _ in range(2)]

    def restart_redis(self, whim):
        self.redis.kill()
        time.sleep(whim.uniform(0, 2))
        self.redis.start()

    def freeze_redis(self, whim):
        with frozen(self.redis):
            time.sleep(whim.uniform(1, 4))

    def drop_connections(self, whim):
        with psycopg.connect(self.postgres.url, autocommit=True) as connection:
            others = "backend_type = 'client backend' AND pid <> pg_backend_pid()"
            connection.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")

    def kill_postgres(self, whim):
        self.postgres.kill()
        self.postgres.start()

    def lose_a_commit(self, whim):
        """Postgres commits, and the worker hears only that its connection has dropped."""
        self.to_postgres.last_words = b"COMMIT"
        wait_until(lambda: self.to_postgres.last_words is None, "a commit")


RIGS = {"embedded": Embedded, "postgres": TwoWorkers}
