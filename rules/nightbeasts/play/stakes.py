"""Doing things, before the roll: the stakes card and the dice that go on it."""

from typing import Literal

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Kind, Line
from rules.engine.text import Name, Phrase, folded, isolated, percent, sentence
from rules.kit.suggesting import suggestion
from rules.nightbeasts.beast import Beast, Pool, Stakes
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import WANTS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.hunger import hunger_risk, on_the_brink, require_power
from rules.nightbeasts.state import State

_WANT = Field("want", "I want to")


def _aim(want: str) -> str:
    """The typed aim without a leading "I want to", since the log supplies those words."""
    words = want.split()
    for lead in (["i", "want", "to"], ["to"]):
        if [folded(word) for word in words[: len(lead)]] == lead:
            words = words[len(lead) :]
    return " ".join(words).rstrip(".") or "do something dangerous"


class StakesSet(BeastEvent, frozen=True, tag="stakes_set"):
    want: str
    pool: Pool

    def change(self, beast: Beast) -> Beast:
        return replace(beast, moves=beast.moves + 1, stakes=Stakes(self.want, self.pool))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} wants to {isolated(self.want)}, and takes up {self.pool.words}.", Kind.DETAIL),)


class SetStakes(BeastCommand, frozen=True, tag="set_stakes"):
    want: Phrase
    pool: Pool

    def decide(self, turn: Turn[State]) -> None:
        beast = self.ready(turn.state)
        turn.emit(StakesSet(beast.who, _aim(self.want), self.pool))


class StakesEvent(BeastEvent, frozen=True):
    def revise(self, stakes: Stakes) -> Stakes:
        raise NotImplementedError

    def change(self, beast: Beast) -> Beast:
        stakes = found(beast.stakes, f"{self.who} has no stakes to change.")
        return replace(beast, stakes=replace(self.revise(stakes), revision=stakes.revision + 1))


class PoolChanged(StakesEvent, frozen=True, tag="pool_changed"):
    pool: Pool
    power: str

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, pool=self.pool, power=self.power)

    def tell(self) -> tuple[Line, ...]:
        power = f", calling on {isolated(self.power)}" if self.power else ""
        return (Line(f"{self.who} will roll {self.pool.words}{power}.", Kind.DETAIL),)


class ChangePool(BeastCommand, frozen=True, tag="change_pool"):
    pool: Pool
    power: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        if self.power:
            require_power(beast, self.power)
            require(self.pool.has_hunger_die, "Using a Power takes the Hunger die.")
        require((self.pool, self.power) != (stakes.pool, stakes.power), STALE)
        turn.emit(PoolChanged(beast.who, self.pool, self.power))


class BackedOut(BeastEvent, frozen=True, tag="backed_out"):
    want: str
    cause: Literal["choice", "dawn", "lost power"] = "choice"

    def change(self, beast: Beast) -> Beast:
        return replace(beast, stakes=None, moves=beast.moves + 1)

    def tell(self) -> tuple[Line, ...]:
        lead = {
            "choice": f"{self.who} thinks better of trying to",
            "dawn": f"The night ends before {self.who} can",
            "lost power": f"{self.who} loses the Power before trying to",
        }[self.cause]
        return (Line(f"{lead} {sentence(isolated(self.want))}", Kind.DETAIL),)


class BackOut(BeastCommand, frozen=True, tag="back_out"):
    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        turn.emit(BackedOut(beast.who, stakes.want))


def _odds(pool: Pool) -> str:
    """The chance of a 4 or more, before anyone adds a failure die."""
    return f"{percent(2**pool.size - 1, 2**pool.size)} no cost"


def act_offer(beast: Beast) -> Offer:
    """The human die comes first for a beast that one more Hunger would kill."""
    want = suggestion(WANTS, 3 * beast.id + beast.moves)
    labels = {Pool.BOTH: "Act: both dice", Pool.HUMAN: "Human die", Pool.HUNGER: "Hunger die"}
    if on_the_brink(beast.hunger):
        labels = {Pool.HUMAN: "Act: human die", Pool.BOTH: "Both dice", Pool.HUNGER: "Hunger die"}
    return Offer(
        f"act-{beast.id}",
        tuple(
            Button(label, SetStakes(beast.id, beast.moves, want, pool), _odds(pool)) for pool, label in labels.items()
        ),
        "Act",
        f"Face a danger. The Hunger die is supernatural effort: {hunger_risk(beast.hunger)}.",
        (_WANT,),
        rule="doing-things",
    )
