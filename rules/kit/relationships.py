"""A character's relationships: a list of people by name, each with a standing."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from rules.core.refusal import require
from rules.core.sheets import C, Tie
from rules.core.text import Name, folded, isolated, one_line
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.kit.declared import game_of
from rules.shared.corrections import Correction, correction_form, log_correction
from rules.shared.writing.people import meet

NAMES_SUGGESTED = 50  # the latest; any other can be typed


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def named(people: Iterable[N], name: str) -> N | None:
    """Whoever has this name, however it was typed."""
    key = folded(name)
    return next((person for person in people if folded(person.name) == key), None)


def including(people: Iterable[N], person: N) -> tuple[N, ...]:
    """With this person in their namesake's place, or else last."""
    return tuple(({each.name: each for each in people} | {person.name: person}).values())


def as_ties(held: Callable[[C], tuple[N, ...]], tie: Callable[[N], Tie]) -> Callable[[C], tuple[Tie, ...]]:
    """A `read` for `Relationships`. Every move calls it, so it gives the same tuple while nothing has changed."""
    convert: Callable[[Any], tuple[Tie, ...]] = lru_cache(maxsize=256)(lambda people: tuple(map(tie, people)))
    return lambda character: convert(held(character))


class Relationships(Struct, Generic[C], frozen=True):
    """History draws whatever `read` gives. With `standings` and `store`, the GM can add and change them too."""

    read: Callable[[C], Iterable[Tie]] = lambda character: ()
    standings: tuple[str, ...] = ()  # the first is suggested
    store: Callable[[Turn[Any], C, str, str], None] = lambda turn, character, name, standing: None

    def offers(self, character: C) -> Iterator[Offer]:
        if self.standings:
            known = [tie.name for tie in self.read(character)]
            command = CorrectRelationship(character.id, known[0] if known else "", self.standings[0])
            yield correction_form(
                f"relationship-{character.id}",
                "Add or change a relationship",
                (Button("Set the relationship", command),),
                Field("name", "With", choices=by_name(known[-NAMES_SUGGESTED:])),
                Field("standing", "Standing", "select", tuple(Choice(one, one.capitalize()) for one in self.standings)),
            )


class CorrectRelationship(Correction, frozen=True, tag="correct_relationship"):
    character: int
    name: Name
    standing: str

    def decide(self, turn: Turn[Any]) -> None:
        declared, character = game_of(turn).relationships, turn.character(self.character)
        require(self.name, "A relationship needs a name.")
        require(self.standing in declared.standings, "There is no such standing in this game.")
        known = named(declared.read(character), self.name)
        name, before = (known.name, known.standing) if known else (one_line(self.name), "")
        log_correction(turn, f"standing with {isolated(name)}", before, self.standing, self.reason, character.who)
        declared.store(turn, character, name, self.standing)
        if not known:
            meet(turn, name, f"{character.who}'s relationship", character.who)
