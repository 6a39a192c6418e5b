"""Relationships start tense, rise to good, and are over for good once they fall below bad."""

from operator import attrgetter
from typing import Any

from rules.core.refusal import found, require
from rules.core.sheets import Tie
from rules.core.story import Line
from rules.core.text import isolated, one_line
from rules.engine.commands import Turn
from rules.engine.offers import Choice, Field, by_name
from rules.kit.relationships import Relationships, as_ties, including, named
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.state import Character, Relationship, Standing, State
from rules.shared.writing.people import meet

LISTED = 30
_STEPS = tuple(Standing)


class RelationshipChanged(CharacterEvent, frozen=True, tag="relationship_changed"):
    name: str
    before: Standing | None
    after: Standing

    @property
    def better(self) -> bool:
        return self.before is None or _STEPS.index(self.after) > _STEPS.index(self.before)

    def changes(self, character: Character) -> dict[str, Any]:
        return {"relationships": including(character.relationships, Relationship(self.name, self.after))}

    def tell(self) -> tuple[Line, ...]:
        name = isolated(self.name)
        if self.before is None:
            return (Line(f"{self.who} has someone new: {name}. Things between them are {self.after}."),)
        if self.after is Standing.OVER:
            return (Line(f"It is over between {self.who} and {name}.", tone="bad"),)
        text = f"Things between {self.who} and {name} go from {self.before} to {self.after}."
        return (Line(text, tone="good" if self.better else "bad"),)


def _tie(one: Relationship) -> Tie:
    return Tie(one.name, one.standing.value, one.standing is Standing.OVER)


def _set(turn: Turn[State], character: Character, name: str, standing: str) -> None:
    known = named(character.relationships, name)
    turn.emit(RelationshipChanged(character.who, name, known.standing if known else None, Standing(standing)))


RELATIONSHIPS = Relationships(
    as_ties(attrgetter("relationships"), _tie), (Standing.TENSE, Standing.GOOD, Standing.BAD, Standing.OVER), _set
)


def living(character: Character) -> tuple[Relationship, ...]:
    return tuple([one for one in character.relationships if one.standing is not Standing.OVER])


def living_named(character: Character, name: str) -> Relationship:
    relationship = found(named(character.relationships, name), f"{character.who} has no relationship by that name.")
    require(
        relationship.standing is not Standing.OVER,
        f"It is over between {character.who} and {isolated(relationship.name)}.",
    )
    return relationship


def is_living(character: Character, name: str) -> bool:
    relationship = named(character.relationships, name)
    return relationship is not None and relationship.standing is not Standing.OVER


def create(turn: Turn[State], character: Character, name: str) -> None:
    name = one_line(name)
    require(name, "A relationship needs a name.")
    require(not named(character.relationships, name), f"{character.who} already has a history with {isolated(name)}.")
    _set(turn, character, name, Standing.TENSE)
    meet(turn, name, f"{character.who}'s relationship", character.who)


def _step(turn: Turn[State], character: Character, relationship: Relationship, by: int) -> None:
    after = _STEPS[_STEPS.index(relationship.standing) + by]
    turn.emit(RelationshipChanged(character.who, relationship.name, relationship.standing, after))


def strengthen(turn: Turn[State], character: Character, name: str) -> None:
    relationship = living_named(character, name)
    at_best = f"Things with {isolated(relationship.name)} are already as good as they get."
    require(relationship.standing is not Standing.GOOD, at_best)
    _step(turn, character, relationship, 1)


def damage(turn: Turn[State], character: Character, name: str) -> None:
    """One step down. A relationship that has ended since it was put at stake has nothing left to lose."""
    relationship = named(turn.state.characters[character.id].relationships, name)
    if relationship and relationship.standing is not Standing.OVER:
        _step(turn, character, relationship, -1)


def field(name: str, label: str, among: tuple[Relationship, ...], optional: bool = False) -> Field:
    """Picks one of these. Of more than a list can show, the latest are suggested and any can be typed."""
    if len(among) > LISTED:
        return Field(name, label, choices=by_name(one.name for one in among[-LISTED:]))
    choices = tuple(Choice(one.name, f"{isolated(one.name)} ({one.standing})") for one in among)
    return Field(name, label, "select", (Choice("", "None"), *choices) if optional else choices)
