"""`smallhours` with its deck in the order that STACKED_DECK gives, as indexes into the 52 cards."""

import os
from random import Random

from config.cli import main
from rules.core.cards import DECK
from tables.play.log import chance


class Stacked(Random):
    order = [DECK[int(index)] for index in os.environ["STACKED_DECK"].split()]

    def choice(self, cards):
        return next(card for card in self.order if card in cards)


chance.source = Stacked(0)

if __name__ == "__main__":
    main(prog_name="smallhours")
