"""Six seats play each game at once while faults strike, and then every promise is checked."""

import json
import subprocess
import sys
import time
from collections import Counter
from random import Random

from rules.registry import GAMES
from tests.faults.player import Player
from tests.faults.rigs import RIGS
from tests.support.processes import ROOT, wait_until
from tests.support.seat import Seat, settle
from tests.support.server import clean_environment

NAMES = ("Gail", "Ann", "Ben", "Cy", "Dee", "Eli")
# Seconds that play may stand still before the run fails.
STUCK = 180


class Run:
    """The seed fixes the dice, the faults and each seat's whims. Threads and processes keep their own time."""

    def __init__(self, rig, seed):
        self.rig, self.seed = rig, seed
        self.allowed = 0
        self.struck = Counter()
        self.tables = {game: self._seat(game) for game in GAMES}
        self.players = [player for table in self.tables.values() for player in table]

    def _seat(self, game):
        seats = [Seat.start(self.rig.new_wire().url, NAMES[0], game)]
        seats += [Seat.join(seats[0].invite, name, self.rig.new_wire().url) for name in NAMES[1:]]
        settle(*seats)
        players = []
        for seat, name in zip(seats, NAMES, strict=True):
            self.rig.callback(seat.close)
            seat.disconnect()
            others = [other for other in NAMES if other != name]
            players.append(Player(seat, name, others, Random(f"{self.seed} {game} {name}"), self._may_move))
        return players

    @property
    def saved(self):
        return sum(len(player.saved) for player in self.players)

    def _may_move(self):
        return self.saved < self.allowed

    def _until(self, condition, what):
        wait_until(lambda: condition() or any(player.failure for player in self.players), what, STUCK)
        for player in self.players:
            if player.failure:
                raise player.failure

    def play(self, moves, faults):
        """Each fault strikes amid play, and every kind comes once before any comes again."""
        whim, kinds = Random(self.seed), []
        for player in self.players:
            self.rig.callback(player.join)
            self.rig.callback(player.finished.set)
            player.start()
        for number in range(faults):
            kinds = kinds or whim.sample(self.rig.faults, len(self.rig.faults))
            target = max(moves * (number + 0.5) / faults, self.saved + 5)
            self.allowed = float("inf")
            self._until(lambda target=target: self.saved >= target, f"play to go on after {self.struck.total()} faults")
            self.allowed = self.saved + moves / faults / 2
            kind = kinds.pop()
            getattr(self.rig, kind)(whim)
            self.struck[kind] += 1
        self.allowed = max(moves, self.saved + 5)
        self._until(lambda: not self._may_move(), "the last moves")
        self.allowed = 0

    def check(self):
        """No page is reloaded and no fault is mended for it: each must come level by itself."""
        self._until(lambda: all(player.resting for player in self.players), "every move to be answered")
        stored = self._audit()
        for game, table in self.tables.items():
            head = len(stored[game]["ids"])
            self._until(lambda: all(player.seat.page.seq == head for player in table), "seats to catch up")  # noqa: B023
        for player in self.players:
            player.finished.set()
            player.join()
            assert player.failure is None and player.compare_with_a_fresh_page()
        for game, table in self.tables.items():
            played = stored[game]["ids"][len(NAMES) :]
            assert sorted(played) == sorted(id for player in table for id in player.saved), "the log and answers differ"
            for player in table:
                told = stored[game]["told"][player.name]
                assert player.seen == {seq: told[seq - 1] for seq in player.seen}, "a seat saw what the log lacks"
                for seq, screen in player.screens.items():
                    wrong = dict(stored[game]["screens"][seq - 1][player.name].items() - screen.items())
                    assert not wrong, f"{player.name}'s {list(wrong)} at {game} entry {seq} is not what the log gives"
        for worker in self.rig.workers:
            assert "Traceback" not in worker.log, worker.log[worker.log.index("Traceback") - 200 :][:6000]

    def _audit(self):
        worker = self.rig.workers[0]
        env = {"DJANGO_SETTINGS_MODULE": "config.settings", "SMALLHOURS_DATA_DIR": str(worker.data_dir)}
        command = [sys.executable, "-m", "tests.faults.audit"]
        done = subprocess.run(command, cwd=ROOT, env=clean_environment() | worker.env | env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    def figures(self):
        moves = Counter(move for player in self.players for move in player.saved.values())
        return {
            "moves saved": self.saved,
            "by game": {game: sum(len(player.saved) for player in table) for game, table in self.tables.items()},
            "of them talk and free rolls": moves["say"],
            "of them undos": moves["undo"],
            "moves refused": sum(len(player.refused) for player in self.players),
            "moves sent again": sum(player.resent for player in self.players),
            "screens compared": sum(len(player.screens) for player in self.players),
            "pages compared": sum(player.compared for player in self.players),
            "faults": self.struck.total(),
            "by kind": dict(sorted(self.struck.items())),
        }


def run(set_up, folder, moves, faults, seed):
    """The run's figures, or an `AssertionError` at the first broken promise."""
    started = time.monotonic()
    with RIGS[set_up]() as rig:
        rig.start(folder, seed)
        evening = Run(rig, seed)
        evening.play(moves, faults)
        evening.check()
    return evening.figures() | {"seconds": round(time.monotonic() - started)}
