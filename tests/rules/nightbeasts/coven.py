"""A Nightbeasts table on its first night, with short ways to make each move."""

from rules.kit.fields import AddItem, CorrectNumber
from rules.nightbeasts.beast import Age, Pool
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.play.actions import Acted, RollAction
from rules.nightbeasts.play.conditions import WarnOfCondition
from rules.nightbeasts.play.creation import MakeBeast
from rules.nightbeasts.play.failing import DescribeFailure
from rules.nightbeasts.play.feeding import Feed
from rules.nightbeasts.play.hunger import UsePower
from rules.nightbeasts.play.nights import BeginNight
from rules.nightbeasts.play.stakes import SetStakes
from tests.rules.playing import ANN, BEN, GM, Playing

ILSE, OSRIC = 1, 2
FACES = range(1, 7)


class Coven(Playing):
    """Ann plays Ilse, who has Flight and Scrying. Ben plays Osric, who is Fresh and has the same."""

    def __init__(self, hunger=None, age=Age.FRESH, conditions=(), begun=True):
        super().__init__(NIGHTBEASTS)
        self.make(ANN, "Ilse", age)
        self.make(BEN, "Osric")
        if begun:
            self.move(GM, BeginNight(1, "A crypt."))
        if hunger:
            self.set_hunger(ILSE, hunger)
        for condition in conditions:
            self.afflict(ILSE, condition)

    @property
    def ilse(self):
        return self.state.beasts[ILSE]

    @property
    def osric(self):
        return self.state.beasts[OSRIC]

    def make(self, seat, name, age=Age.FRESH):
        self.force(*(3, 6, 5, 4, 1, 1, 6, 6)[: 2 * age.powers])
        self.move(seat, MakeBeast(len(self.actor(seat).characters), name, age))
        return self.actor(seat).characters[-1]

    def set_hunger(self, beast, hunger):
        if self.state.beasts[beast].hunger != hunger:
            self.move(GM, CorrectNumber(beast, "hunger", hunger))

    def afflict(self, beast, condition):
        self.move(GM, AddItem(beast, "conditions", len(self.state.beasts[beast].conditions), condition))

    def current(self, kind, *values, beast=ILSE):
        """A command that names the beast's present decision."""
        return kind(beast, self.state.beasts[beast].moves, *values)

    def do(self, kind, *values, beast=ILSE, dice=(), by=None):
        self.force(*dice)
        events = self.move(by or self.table.cast[beast].player, self.current(kind, *values, beast=beast))
        assert not self.chance.faces, "Fewer dice were rolled than expected"
        return events

    def power(self, face):
        return self.do(UsePower, "Flight", dice=[face])

    def feed(self, *dice, victim="Agnes"):
        return self.do(Feed, victim, dice=dice)

    def stake(self, pool=Pool.BOTH, failure="", warning="", beast=ILSE):
        self.do(SetStakes, "cross the roof", pool, beast=beast)
        if failure:
            self.do(DescribeFailure, failure, beast=beast, by=BEN)
        if warning:
            self.do(WarnOfCondition, warning, beast=beast, by=GM)

    def roll(self, *dice, beast=ILSE):
        events = self.do(RollAction, self.state.beasts[beast].stakes.revision, beast=beast, dice=dice)
        return next(event for event in events if isinstance(event, Acted))

    def act(self, *dice, pool=Pool.BOTH, **stakes):
        self.stake(pool, **stakes)
        return self.roll(*dice)

    def labels(self, seat):
        """The buttons in "Your move"."""
        return [button.label for offer in self.prompt(seat).offers for button in offer.buttons]

    def button(self, seat, label):
        return next(button for offer in self.offers(seat) for button in offer.buttons if button.label.startswith(label))

    def last_told(self, lines=1):
        return " ".join(self.told()[-lines:])
