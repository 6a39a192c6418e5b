"""A table of Nightcrawl with a stacked deck. The host has no character; Vic is Ann's and Mo is Ben's."""

from rules.core.cards import Card, Suit
from rules.core.dealer import Holding
from rules.kit.dealing import Cue, LinesDealt
from rules.kit.fields import AddItem, CorrectNumber
from rules.kit.relationships import CorrectRelationship
from rules.nightcrawl.content import OBSTACLES
from rules.nightcrawl.game import NIGHTCRAWL
from rules.nightcrawl.gm.pacing import MoveOn
from rules.nightcrawl.play.character import MakeCharacter
from rules.nightcrawl.state import Stage
from tests.rules.playing import ANN, GM, Playing

HEARTS, SPADES, CLUBS, DIAMONDS = Suit
VIC, MO = 1, 2

# For a number of 4, testing Drive.
CLEAN, ONE, NONE = (1, 2), (1, 6), (5, 6)


def cards(text):
    """From "6C KD"."""
    ranks, suits = "A23456789TJQK", {suit[0].upper(): suit for suit in Suit}
    return [Card(ranks.index(rank) + 1, suits[suit]) for rank, suit in text.split()]


# Three calls, then each one's reward and obstacles.
FLOP = "6C 4D 2H  7S 3C  9S 2S 3S  KH 5S"
FIRE, OVERDOSE = 1, 2


class Night(Playing):
    def __init__(self, players=1, seed=0, type="Stringer"):
        super().__init__(NIGHTCRAWL, players, seed)
        for index, name in enumerate(("Vic", "Mo", "Lou", "Kay", "Bo", "Jo")[:players]):
            self.move(ANN + index, MakeCharacter(0, name, type, 4))

    @property
    def vic(self):
        return self.state.characters[VIC]

    @property
    def mo(self):
        return self.state.characters[MO]

    @property
    def view(self):
        return self.game.view(self.state, gm=False)

    def first(self, seat=ANN):
        return self.prompt(seat).offers[0].buttons[0]

    def labels(self, seat=ANN):
        return [button.label for offer in self.offers(seat) for button in offer.buttons]

    def roll(self, faces, label, seat=ANN, **fields):
        self.force(*faces)
        events = self.press(seat, label, **fields)
        assert not self.chance.faces, "fewer dice were rolled than expected"
        return events

    def move_on(self, deck=""):
        self.force(cards=cards(deck))
        self.move(GM, MoveOn(self.state.night, self.state.stage, regardless=True))
        return self

    def flop(self, district=CLUBS, deck=FLOP):
        for character in self.state.characters:
            self.press(self.table.cast[character].player, "Head out", district=district)
        return self.move_on(deck)

    def at_the_fire(self):
        """Vic faces the 3 of clubs: a ticket for 2, or being rattled."""
        self.flop().roll(CLEAN, "House fire")
        return self.dealing(OBSTACLES[CLUBS], "A patrol car has followed")

    def dealing(self, table, start, **fills):
        """Put the line that begins like this on offer to Vic."""
        key = next(key for key, entry in table.by_key.items() if entry.line.text.startswith(start))
        slot = Cue(table, VIC).slot
        holding = Holding(key, self.state.dealer.held[slot].moment, fills)
        self.table = LinesDealt({slot: holding}).apply_to(self.table)
        return self

    def until(self, stage):
        while self.move_on().state.stage is not stage:
            pass
        return self

    def dawn(self):
        return self.until(Stage.DAWN)

    def having(self, *, gear=(), conditions=(), relationships=None, **amounts):
        for item in gear:
            self.move(GM, AddItem(VIC, "gear", len(self.vic.gear), item))
        for condition in conditions:
            self.move(GM, AddItem(VIC, "conditions", sum(self.vic.conditions.values()), condition))
        for name, standing in (relationships or {}).items():
            self.move(GM, CorrectRelationship(VIC, name, standing))
        for what, value in amounts.items():
            if getattr(self.vic, what) != value:
                self.move(GM, CorrectNumber(VIC, what, value))
        return self

    def standings(self):
        return {one.name: one.standing for one in self.vic.relationships}

    def at(self, character=VIC):
        """The start of any command that answers this character's open decision."""
        return character, self.state.characters[character].decision
