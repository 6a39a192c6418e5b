"""Fallout: what it costs, which is the milder of two, and suffering it."""

from typing import Any

from rules.core.story import Line
from rules.core.text import capitalised, isolated, listed, sentence
from rules.engine.commands import Turn
from rules.kit.dealing import Dealt
from rules.kit.relationships import named
from rules.nightcrawl.content import Obstacle, Stake, mid_sentence
from rules.nightcrawl.decisions import Suggestible
from rules.nightcrawl.play import conditions, relationships
from rules.nightcrawl.play.cash import CashChanged, dock_pay
from rules.nightcrawl.state import Character, Effect, Fallout, Standing, State

_MILDEST_FIRST = (Effect.STORY, Effect.CASH, Effect.RELATIONSHIP, Effect.CONDITION)


def price(fallout: Fallout) -> str:
    return {
        Effect.CONDITION: f"condition: {mid_sentence(fallout.condition)}" if fallout.condition else "a condition",
        Effect.CASH: f"lose {fallout.cash} cash",
        Effect.RELATIONSHIP: f"things with {isolated(fallout.relationship)} drop a step",
        Effect.STORY: "story only",
    }[fallout.effect]


def hint(fallout: Fallout) -> str:
    return capitalised(price(fallout))


def described(stakes: tuple[Fallout, ...]) -> str:
    return listed(f"“{fallout.text.removesuffix('.')}” ({price(fallout)})" for fallout in stakes)


def severity(character: Character, fallout: Fallout) -> int:
    """The end of a relationship is the worst, since nothing mends it."""
    relationship = named(character.relationships, fallout.relationship)
    ends = relationship and relationship.standing is Standing.BAD
    return len(_MILDEST_FIRST) if ends else _MILDEST_FIRST.index(fallout.effect)


def suggested(character: Character, obstacle: Dealt[Obstacle], stake: Stake) -> Fallout:
    """A condition that the character has already is only told again."""
    text, name = obstacle.fill(stake.text), obstacle.fills.get("name", "")
    if isinstance(stake.price, str):
        if not conditions.holds(character, stake.price):
            return Fallout(text, Effect.CONDITION, condition=stake.price, suggested=True)
    elif stake.price:
        return Fallout(text, Effect.CASH, stake.price, suggested=True)
    elif "{name}" in stake.text and relationships.is_living(character, name):
        return Fallout(text, Effect.RELATIONSHIP, relationship=name, suggested=True)
    return Fallout(text, Effect.STORY, suggested=True)


class FalloutSuffered(Suggestible, frozen=True, tag="fallout_suffered"):
    written = {"text": "…"}
    text: str
    cash_lost: int = 0
    owed: int = 0  # what their cash did not cover
    suggested: bool = False

    def changes(self, character: Character) -> dict[str, Any]:
        return {"owed": character.owed + self.owed} if self.owed else {}

    def tell(self) -> tuple[Line, ...]:
        told = sentence(f"Fallout for {self.who}: {self.text}")
        costs = [f"{self.cash_lost} cash"] * bool(self.cash_lost) + [f"{self.owed} of tonight's pay"] * bool(self.owed)
        return (Line(f"{told} It costs {listed(costs)}." if costs else told, tone="bad"),)


def suffer(turn: Turn[State], character: Character, fallout: Fallout) -> None:
    if fallout.effect is Effect.CONDITION and not fallout.condition:
        conditions.gain(turn, character, fallout.text)
        return
    cash = turn.state.characters[character.id].cash
    lost = min(cash, fallout.cash)
    turn.emit(FalloutSuffered(character.who, fallout.text, lost, fallout.cash - lost, fallout.suggested))
    if lost:
        turn.emit(CashChanged(character.who, cash, cash - lost))
    dock_pay(turn, character.id)
    if fallout.condition:
        conditions.gain(turn, character, fallout.condition)
    if fallout.effect is Effect.RELATIONSHIP:
        relationships.damage(turn, character, fallout.relationship)
