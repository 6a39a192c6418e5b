"""Child processes on loopback that a test can stop, kill and start again."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 90
# Below the ports that the system gives to outgoing connections, which could take one while its server restarts.
PORTS = range(20_000, 32_000)
PORTS_IN_A_BLOCK = 200


def _own_ports():
    """Each process holds the first port of a block and hands out the rest, so that parallel runs never collide."""
    for first in PORTS[::PORTS_IN_A_BLOCK]:
        with suppress(OSError), socket.create_server(("127.0.0.1", first)):
            yield from cycle(range(first + 1, first + PORTS_IN_A_BLOCK))


_ports = _own_ports()


def free_port():
    return next(port for port in _ports if not accepts(port))


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what="the condition", timeout=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def program(name, *other_folders):
    """The path of a program. The test is skipped where it is not installed."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, other_folders)]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"{name} is not installed")


class Process:
    """Subclasses give `command`, and may change `options` for Popen and how to tell that it is `ready`."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder, port=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = port or free_port()
        self.log_path = self.folder / f"{type(self).__name__.lower()}-{self.port}.log"
        self.options = {}
        self.process = None

    def ready(self):
        return accepts(self.port)

    @property
    def log(self):
        """Everything that it has printed, over all its runs."""
        return self.log_path.read_text(errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )
        try:
            wait_until(lambda: not self.running or self.ready(), f"{type(self).__name__} to start")
            assert self.running, f"{type(self).__name__} stopped at once:\n{self.log}"
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """Ask it to finish, and return its exit status."""
        if self.running:
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(PATIENCE)
            finally:
                self.kill()
        return self.process.returncode

    def kill(self):
        """kill -9, for its workers too."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            wait_until(lambda: not accepts(self.port), "the port to close")

    def restart(self):
        """On the same port, with the same data."""
        self.stop()
        return self.start()

    def close(self):
        self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()
