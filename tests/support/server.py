"""A real `smallhours serve` process."""

import os
import subprocess
import sys
from http.client import HTTPConnection

from tests.support.dice import LoadedDice
from tests.support.processes import PATIENCE, ROOT, Process

SMALLHOURS = (sys.executable, "-m", "config.cli")
WITH_LOADED_DICE = (sys.executable, "-m", "tests.support.launcher")


def clean_environment():
    """This process's environment, without what configures Small Hours or Django, and with limits out of reach."""
    ours = ("SMALLHOURS_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "SECRET_KEY")
    others = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return others | {"SMALLHOURS_LIMIT_SCALE": "1000000"}


def smallhours(*arguments, env=None, answer=""):
    """Run a command to its end, on the embedded set-up unless `env` says otherwise."""
    return subprocess.run(
        [*SMALLHOURS, *map(str, arguments)],
        cwd=ROOT,
        env=clean_environment() | (env or {}),
        input=answer,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


class Server(Process):
    """Servers given the same folder share their data directory and dice. `program=SMALLHOURS` has honest dice."""

    def __init__(self, folder, *flags, env=None, workers=1, port=None, seed=None, program=WITH_LOADED_DICE, cwd=ROOT):
        super().__init__(folder, port)
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir = self.folder / "data"
        self.dice = LoadedDice(self.folder / "dice.json")
        if seed is not None:
            self.dice.reseed(seed)
        self.env = dict(env or {})
        self.command = [*program, "serve", "--port", self.port, "--data-dir", self.data_dir, "--workers", workers]
        self.command += flags
        self.options = {"cwd": cwd}

    def start(self):
        self.options["env"] = clean_environment() | {"LOADED_DICE": str(self.dice.path)} | self.env
        return super().start()

    def ready(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()

    def run(self, *arguments, answer=""):
        """Another `smallhours` command, on this server's data."""
        return smallhours(*arguments, "--data-dir", self.data_dir, env=self.env, answer=answer)
