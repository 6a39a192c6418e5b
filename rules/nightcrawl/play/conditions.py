"""Conditions: no dice penalty and no cap. The same one can be held more than once."""

from collections import Counter
from typing import Any

from rules.core.refusal import found, require
from rules.core.story import Line
from rules.core.text import folded, one_line, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Choice
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.state import Character, State

SHED_KEPT = 8


class ConditionGained(CharacterEvent, frozen=True, tag="condition_gained"):
    condition: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"conditions": character.conditions | {self.condition: character.conditions.get(self.condition, 0) + 1}}

    def tell(self) -> tuple[Line, ...]:
        return (Line(sentence(f"{self.who} gains a condition: {mid_sentence(self.condition)}"), tone="bad"),)


class ConditionLost(CharacterEvent, frozen=True, tag="condition_lost"):
    """Told by the event that caused it."""

    condition: str
    bought_off: bool = False  # and not struck out by the host

    def changes(self, character: Character) -> dict[str, Any]:
        left = character.conditions | {self.condition: character.conditions.get(self.condition, 0) - 1}
        shed = (*(name for name in character.shed if name != self.condition), *[self.condition] * self.bought_off)
        return {"conditions": {name: times for name, times in left.items() if times > 0}, "shed": shed[-SHED_KEPT:]}


def _as_held(character: Character, condition: str) -> str | None:
    return next((name for name in character.conditions if folded(name) == folded(condition)), None)


def holds(character: Character, condition: str) -> bool:
    return _as_held(character, condition) is not None


def gain(turn: Turn[State], character: Character, condition: str) -> None:
    require(condition, "A condition needs a name.")
    held = _as_held(turn.state.characters[character.id], condition)
    turn.emit(ConditionGained(character.who, held or one_line(condition)))


def lose(turn: Turn[State], character: Character, condition: str, *, bought_off: bool = False) -> None:
    held = found(_as_held(character, condition), f"{character.who} does not have that condition.")
    turn.emit(ConditionLost(character.who, held, bought_off))


def each(character: Character) -> tuple[str, ...]:
    """The oldest first, each as many times as it is held."""
    return tuple(Counter(character.conditions).elements())


def labels(character: Character) -> tuple[str, ...]:
    return tuple(name if times == 1 else f"{name} ×{times}" for name, times in character.conditions.items())


def choices(character: Character) -> tuple[Choice, ...]:
    return tuple(map(Choice, character.conditions, labels(character)))
