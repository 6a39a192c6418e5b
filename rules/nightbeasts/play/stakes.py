"""Doing things, before the roll: the stakes card and the dice that go on it."""

from typing import Literal

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line
from rules.core.text import Name, Phrase, folded, isolated, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer, by_name
from rules.kit.dealing import another, held
from rules.nightbeasts.beast import NO_STAKES, Beast, Pool, Stakes
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import WANTS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.hunger import hunger_risk, on_the_brink, require_power
from rules.nightbeasts.play.outcomes import NO_COST
from rules.nightbeasts.rolls import Asked
from rules.nightbeasts.state import State, View

# Logs from before 0.3 hold these where nobody typed a want.
_STOCK_WANTS = (
    "do something dangerous",
    "get the upper hand",
    "turn this around",
    "get away with it",
    "seize the moment",
    "force the matter",
    "come through unscathed",
    "finish what was started",
)


def typed_want(want: str) -> dict[str, str]:
    """The `own_words` of an event that holds a want."""
    return {"want": want} if want and want not in _STOCK_WANTS else {}


def _aim(want: str) -> str:
    """The typed aim without a leading "I want to", since the log supplies those words."""
    words = want.split()
    for lead in (["i", "want", "to"], ["to"]):
        if [folded(word) for word in words[: len(lead)]] == lead:
            words = words[len(lead) :]
    return " ".join(words).rstrip(".")


class StakesSet(BeastEvent, frozen=True, tag="stakes_set"):
    written = {"want": ""}
    want: str
    pool: Pool

    def own_words(self) -> dict[str, str]:
        return typed_want(self.want)

    def change(self, beast: Beast) -> Beast:
        stakes = replace(beast.looming, want=self.want, pool=self.pool, power="", revision=0)
        if self.want and beast.looming.want and folded(self.want) != folded(beast.looming.want):
            stakes = replace(stakes, failure="", failure_by="")  # it described some other action
        return replace(beast, moves=beast.moves + 1, stakes=stakes, looming=NO_STAKES)

    def tell(self) -> tuple[Line, ...]:
        aim = f" wants to {isolated(self.want)}, and" if self.want else ""
        return (Line(f"{self.who}{aim} takes up {self.pool.words}.", Kind.DETAIL),)


class SetStakes(BeastCommand, frozen=True, tag="set_stakes"):
    want: Phrase
    pool: Pool

    def decide(self, turn: Turn[State]) -> None:
        beast = self.ready(turn.state)
        turn.emit(StakesSet(beast.who, _aim(self.want), self.pool))


class StakesEvent(BeastEvent, frozen=True):
    """Changes the open stakes, or else what looms over the next."""

    def revise(self, stakes: Stakes) -> Stakes:
        raise NotImplementedError

    def change(self, beast: Beast) -> Beast:
        if not (stakes := beast.stakes):
            return replace(beast, looming=self.revise(beast.looming))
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
    quoted = ("want",)
    want: str
    cause: Literal["choice", "dawn", "lost power"] = "choice"
    keeps: bool = False  # whether the warning and the failure die stay on the beast

    def change(self, beast: Beast) -> Beast:
        return replace(beast, stakes=None, looming=beast.peril if self.keeps else NO_STAKES, moves=beast.moves + 1)

    def tell(self) -> tuple[Line, ...]:
        lead = {
            "choice": f"{self.who} thinks better of trying to",
            "dawn": f"The night ends before {self.who} can",
            "lost power": f"{self.who} loses the Power before trying to",
        }[self.cause]
        return (Line(f"{lead} {sentence(isolated(self.want or 'act'))}", Kind.DETAIL),)


class BackOut(BeastCommand, frozen=True, tag="back_out"):
    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        turn.emit(BackedOut(beast.who, stakes.want, keeps=True))


def _pool_button(beast: Beast, pool: Pool, label: str) -> Button:
    odds = NO_COST[pool.size, beast.looming.has_failure_die]
    return Button(label, SetStakes(beast.id, beast.moves, "", pool), f"{odds} no cost")


def _looming(peril: Stakes) -> tuple[str, str]:
    warning = peril.warning and f"You are warned of a condition: {sentence(isolated(peril.warning))}"
    return "The failure die will be rolled." * peril.has_failure_die, warning


def act_offer(view: View, beast: Beast) -> Offer:
    """The human die comes first for a beast that one more Hunger would kill. The idea is never filled in."""
    idea = held(view, WANTS, beast.id)
    labels = {Pool.BOTH: "Act: both dice", Pool.HUMAN: "Human die", Pool.HUNGER: "Hunger die"}
    if on_the_brink(beast.hunger):
        labels = {Pool.HUMAN: "Act: human die", Pool.BOTH: "Both dice", Pool.HUNGER: "Hunger die"}
    buttons = [_pool_button(beast, pool, label) for pool, label in labels.items()]
    told = [
        f"The human die if a mortal could do it. The Hunger die: {hunger_risk(beast.hunger)}.",
        *_looming(beast.looming),
    ]
    if beast.question and beast.question.asked in (Asked.COST, Asked.EXTRA) and not beast.harms:
        told.insert(0, f"Name the {beast.question.asked} below, or play on.")  # on a phone it is out of sight
    elif idea.text:
        told = [f"An idea: “{sentence(idea.text)}”", idea.veil, *told]
        buttons.append(another(idea, label="Another idea"))
    want = Field("want", "I want to", choices=by_name(filter(None, [idea.text])))
    return Offer(f"act-{beast.id}", tuple(buttons), "Act", " ".join(filter(None, told)), (want,), rule="doing-things")
