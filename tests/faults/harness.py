"""Six seats play each game at once while faults strike, and then every promise is checked."""

import json
import subprocess
import sys
import time
from collections import Counter
from random import Random

from rules.registry import GAMES
from tests.faults.player import WHISPER, Player
from tests.faults.rigs import RIGS
from tests.faults.uploader import Uploader
from tests.faults.writing import WORD
from tests.support.processes import ROOT, wait_until
from tests.support.seat import Seat, settle
from tests.support.server import clean_environment

NAMES = ("Gail", "Ann", "Ben", "Cy", "Dee", "Eli")
# Seconds that play may stand still before the run fails.
STUCK = 180
LAST_LINE = "That is all for tonight."
# Faults that break no connection to Discord or the database, and so can repeat no message.
HARMLESS_TO_NOTICES = ("cut_sockets", "black_hole", "lose_answers", "fail_discord", "restart_redis", "freeze_redis")


class Run:
    """The seed fixes the dice, the faults and each seat's whims. Threads and processes keep their own time."""

    def __init__(self, rig, seed):
        self.rig, self.seed = rig, seed
        self.allowed = 0
        self.struck = Counter()
        self.tables = {game: self._seat(game) for game in GAMES}
        self.players = [player for table in self.tables.values() for player in table]
        self.uploaders = {game: Uploader(table[0].seat) for game, table in self.tables.items()}
        self.notices = Counter()

    def _seat(self, game):
        seats = [Seat.start(self.rig.new_wire().url, NAMES[0], game)]
        seats += [Seat.join(seats[0].invite, name, self.rig.new_wire().url) for name in NAMES[1:]]
        settle(*seats)
        webhook = {"address": self.rig.discords[game].address, "topics": ["story", "rolls", "recaps"]}
        assert "Saved." in seats[0].post(f"{seats[0].path}notices/discord/", **webhook).text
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
        workers = (*self.players, *self.uploaders.values())
        wait_until(lambda: condition() or any(worker.failure for worker in workers), what, STUCK)
        for worker in workers:
            if worker.failure:
                raise worker.failure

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
            whim.choice(list(self.uploaders.values())).begin()
            time.sleep(whim.uniform(0, 0.5))
            getattr(self.rig, kind)(whim)
            self.struck[kind] += 1
        self.allowed = max(moves, self.saved + 5)
        self._until(lambda: not self._may_move(), "the last moves")
        self.allowed = 0

    def check(self):
        """No page is reloaded and no fault is mended for it: each must come level by itself."""
        self._until(lambda: all(player.resting for player in self.players), "every move to be answered")
        self._until(lambda: not any(each.busy for each in self.uploaders.values()), "every upload to be answered")
        for game, (gm, *_) in self.tables.items():
            gm.owed.append(gm.writer.narrate())
            self._until_discord(game, lambda game: not self.rig.discords[game].answers)
            gm.owed.append({"move": "say", "text": f"/narrate {LAST_LINE}"})
            self._until_discord(game, self._has_last_line)
        self._until(lambda: not any(player.unanswered for player in self.players), "the last line to be answered")
        # Recaps may still be on their way, and the audit cannot know of messages that are posted after it.
        posted = {game: set(discord.messages) for game, discord in self.rig.discords.items()}
        stored = self._audit()
        for game, table in self.tables.items():
            head = len(stored[game]["ids"])
            self._until(lambda: all(player.seat.page.seq == head for player in table), "seats to catch up")  # noqa: B023
        for player in self.players:
            player.finished.set()
            player.join()
            assert player.failure is None and player.compare_with_a_fresh_page()
        for game, table in self.tables.items():
            self._check_writing(game, stored)
            self._check_uploads(game, stored[game])
            self._check_discord(game, stored[game], posted[game])
            ids = enumerate(stored[game]["ids"], 1)
            played = [id for seq, id in ids if seq > len(NAMES) and seq not in stored[game]["uploads"]]
            assert sorted(played) == sorted(id for player in table for id in player.saved), "the log and answers differ"
            for player in table:
                told = stored[game]["told"][player.name]
                seen = {seq: text for seq, text in player.seen.items() if seq not in stored[game]["revised"]}
                assert seen == {seq: told[seq - 1] for seq in seen}, "a seat saw what the log lacks"
                for seq, screen in player.screens.items():
                    wrong = dict(stored[game]["screens"][seq - 1][player.name].items() - screen.items())
                    assert not wrong, f"{player.name}'s {list(wrong)} at {game} entry {seq} is not what the log gives"
        for worker in self.rig.workers:
            assert "Traceback" not in worker.log, worker.log[worker.log.index("Traceback") - 200 :][:6000]

    def _until_discord(self, game, condition):
        """A long run leaves a backlog, so this waits for as long as requests keep coming."""
        requests = self.rig.discords[game].requests
        while not condition(game):
            made = len(requests)
            self._until(lambda made=made: len(requests) > made or condition(game), "Discord to catch up")

    def _has_last_line(self, game):
        """A recap may hold it too, and sets it apart from the other lines."""
        messages = list(self.rig.discords[game].messages.values())
        return any(text.endswith(LAST_LINE) and not text.endswith(f"\n\n{LAST_LINE}") for text in messages)

    def _erased(self, game):
        return {word for player in self.tables[game] for word in player.writer.erased}

    def _check_writing(self, game, stored):
        standing = [word for player in self.tables[game] for word in player.writer.standing]
        assert sorted(stored[game]["words"]) == sorted(standing), "the log's words are not those that were saved"
        assert self._erased(game).isdisjoint(stored["words in any row"]), "an erased word is still stored"

    def _check_uploads(self, game, stored):
        uploader = self.uploaders[game]
        assert uploader.saved <= len(stored["uploads"]) <= uploader.sent, "the log and the uploads differ"
        assert not uploader.saved or uploader.shown() == uploader.width, "the portrait is not the last one saved"

    def _check_discord(self, game, stored, posted):
        """A message whose id never came back stays for good, so it must hold nobody's words."""
        messages = {id: text for id, text in dict(self.rig.discords[game].messages).items() if id in posted}
        assert stored["messages"] == sorted(stored["messages"], key=int), "Discord's messages are out of order"
        story = "\n".join(messages[id] for id in stored["messages"])
        assert story.split() == stored["public"].split(), "Discord lacks a public line, or has another"
        assert WORD.findall(story) == stored["words"], "Discord's words are not the log's"
        known = "\n".join(messages.pop(id, "") for id in (*stored["messages"], *stored["recaps"]))
        assert self._erased(game).isdisjoint(WORD.findall(known)), "Discord still shows an erased word"
        assert not WHISPER.search(known), "Discord was sent a whisper"
        assert set(messages.values()) <= {stored["placeholder"]}, "Discord has words that no edit can reach"
        risks = sum(count for kind, count in self.struck.items() if kind not in HARMLESS_TO_NOTICES)
        assert len(messages) <= risks, "Discord has placeholders that no fault explains"
        self.notices.update(
            {
                "lines on Discord, each in order": len(stored["public"].splitlines()),
                "messages on Discord": len(stored["messages"]) + len(stored["recaps"]),
                "placeholders left by a lost answer": len(messages),
            }
        )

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
            "of them talk, story and free rolls": moves["say"],
            "of them undos": moves["undo"],
            "of them edits": moves["edit_words"],
            "of them deletions": moves["delete_words"],
            "pictures saved": sum(uploader.saved for uploader in self.uploaders.values()),
            "pictures sent": sum(uploader.sent for uploader in self.uploaders.values()),
            **self.notices,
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
