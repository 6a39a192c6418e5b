"""Relationships start tense, rise to good, and are over for good once they fall below bad."""

from functools import lru_cache
from typing import Any

from rules.moves import Turn
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.state import Character, Relationship, Standing, State
from rules.offers import Choice
from rules.refusal import found, require
from rules.sheets import Tie
from rules.story import Line
from rules.table.people import PersonMet
from rules.text import folded, isolated, one_line

_STEPS = tuple(Standing)


class RelationshipChanged(CharacterEvent, frozen=True, tag="relationship_changed"):
    name: str
    before: Standing | None
    after: Standing

    def changes(self, character: Character) -> dict[str, Any]:
        by_name = {relationship.name: relationship for relationship in character.relationships}
        return {"relationships": tuple((by_name | {self.name: Relationship(self.name, self.after)}).values())}

    def tell(self) -> tuple[Line, ...]:
        name = isolated(self.name)
        if self.before is None:
            return (Line(f"{self.who} has someone new: {name}. Things between them are {self.after}."),)
        if self.after is Standing.OVER:
            return (Line(f"It is over between {self.who} and {name}.", tone="bad"),)
        better = _STEPS.index(self.after) > _STEPS.index(self.before)
        text = f"Things between {self.who} and {name} go from {self.before} to {self.after}."
        return (Line(text, tone="good" if better else "bad"),)


@lru_cache(maxsize=256)
def as_ties(relationships: tuple[Relationship, ...]) -> tuple[Tie, ...]:
    """Remembered, since every move makes a sheet, and few change a list that only grows."""
    return tuple(Tie(tie.name, tie.standing.value, tie.standing is Standing.OVER) for tie in relationships)


def named(character: Character, name: str) -> Relationship | None:
    return next((tie for tie in character.relationships if folded(tie.name) == folded(name)), None)


def living(character: Character) -> tuple[Relationship, ...]:
    return tuple(tie for tie in character.relationships if tie.standing is not Standing.OVER)


def living_named(character: Character, name: str) -> Relationship:
    tie = found(named(character, name), f"{character.who} has no relationship by that name.")
    require(tie.standing is not Standing.OVER, f"It is over between {character.who} and {isolated(tie.name)}.")
    return tie


def at_risk(character: Character, salt: int) -> str:
    """The relationship to suggest for damage, or "" when there is none."""
    ties = living(character)
    return ties[salt % len(ties)].name if ties else ""


def step(standing: Standing, by: int) -> Standing:
    return _STEPS[_STEPS.index(standing) + by]


def create(turn: Turn[State], character: Character, name: str, standing: Standing = Standing.TENSE) -> None:
    name = one_line(name)
    require(name, "A relationship needs a name.")
    require(not named(character, name), f"{character.who} already has a history with {isolated(name)}.")
    turn.emit(
        RelationshipChanged(character.who, name, None, standing),
        PersonMet(name, f"{character.who}'s relationship", character.who),
    )


def strengthen(turn: Turn[State], character: Character, name: str) -> None:
    tie = living_named(character, name)
    require(tie.standing is not Standing.GOOD, f"Things with {isolated(tie.name)} are already as good as they get.")
    turn.emit(RelationshipChanged(character.who, tie.name, tie.standing, step(tie.standing, 1)))


def damage(turn: Turn[State], character: Character, name: str) -> None:
    """One step down. A relationship that has ended since it was put at stake has nothing left to lose."""
    tie = named(turn.state.characters[character.id], name)
    if tie and tie.standing is not Standing.OVER:
        turn.emit(RelationshipChanged(character.who, tie.name, tie.standing, step(tie.standing, -1)))


def choices(ties: tuple[Relationship, ...]) -> tuple[Choice, ...]:
    return tuple(Choice(tie.name, f"{isolated(tie.name)} ({tie.standing})") for tie in ties)
