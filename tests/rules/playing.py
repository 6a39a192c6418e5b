"""A rehearsal with a fixed cast and loaded dice."""

from collections import deque
from random import Random

import msgspec

from rules.core.refusal import Refusal
from rules.shared.checks import check
from tests.rules.rehearsing import Rehearsal

GM, ANN, BEN = 1, 2, 3
NAMES = ("Ann", "Ben", "Cho", "Dev", "Eli", "Fay")


class Loaded(Random):
    """Gives the queued faces and cards first, then seeded ones. `uses` counts every roll and draw."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.faces = deque()
        self.cards = deque()
        self.uses = 0

    def randint(self, low, high):
        self.uses += 1
        return self.faces.popleft() if self.faces else super().randint(low, high)

    def choice(self, options):
        self.uses += 1
        if self.cards and self.cards[0] in options:
            return self.cards.popleft()
        return super().choice(options)


class Playing(Rehearsal):
    """Gwen is the GM. Ann, Ben and so on play. Every accepted move is followed by the table's checks."""

    def __init__(self, game, players=2, seed=0):
        super().__init__(game, NAMES[:players], seed=seed)
        self.chance = Loaded(seed)

    def attempt(self, seat, command):
        outcome = super().attempt(seat, command)
        if not isinstance(outcome, Refusal):
            try:
                check(self.game, self.table)
            except Refusal as broken:
                raise AssertionError(f"{command} left an illegal table: {broken}") from broken
        return outcome

    def force(self, *faces, cards=()):
        self.chance.faces.extend(faces)
        self.chance.cards.extend(cards)

    def refused(self, seat, command):
        """The sentence with which a move is refused."""
        outcome = self.attempt(seat, command)
        assert isinstance(outcome, Refusal), f"{command} was accepted"
        return str(outcome)

    def press(self, seat, label, **fields):
        """Press the first button on a seat's screen, drawers included, whose label begins like this."""
        buttons = [button for offer in self.offers(seat, in_drawers=True) for button in offer.buttons]
        matching = [button for button in buttons if button.label.startswith(label)]
        assert matching, f"No {label!r} among {[button.label for button in buttons]}"
        return self.move(seat, msgspec.structs.replace(matching[0].command, **fields))

    def make_character(self, seat):
        """Press the seat's first buttons until it has a character, and give its number."""
        while not self.actor(seat).characters:
            assert self.press_first(seat), "This seat is not being asked for a character"
        return self.actor(seat).characters[-1]

    def told(self, seat=GM):
        return [line.text for line in self.story(seat)]
