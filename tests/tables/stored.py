"""A campaign in the test's own database, played through the one write path."""

from secrets import token_hex

from rules.core.table import Role
from rules.registry import GAMES
from tables.lobby import seats
from tables.play.log import commit, load
from tables.play.log.commit import Submission
from tests.rules.rehearsing import Rehearsal


class Stored(Rehearsal):
    """Chooses moves as a rehearsal does, and commits them."""

    def __init__(self, game="nightcrawl", players=("Ann", "Ben"), seed=0):
        self.campaign = seats.start(GAMES[game], "Gail").campaign
        self.head = None
        super().__init__(GAMES[game], seed=seed)
        for name in players:
            seats.take(self.campaign, name, Role.PLAYER)
        self.head = self.load()
        self.table = self.head.table

    def load(self):
        return load.latest(self.campaign.pk, self.campaign.rules)

    def attempt(self, seat, command, id=None):
        if self.head is None:
            return ()
        self.head, refusal = commit.submit(self.head, Submission(command, seat, id or token_hex(16)))
        self.table = self.head.table
        return refusal or ()

    def press(self, times):
        for _ in range(times):
            assert self.press_first()
        return self
