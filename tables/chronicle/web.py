"""Who is tied to whom. Characters stand in one column and their people in another, a row each, so no labels collide."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from msgspec import Struct

from rules.text import folded
from tables.characters.models import Relationship
from tables.chronicle.sheets import Step
from tables.play.changes import ENDED

PAGE = 60  # people
TRAIL = 8  # the latest turns that a tie took
ROW = 36
CHARACTER_ROW = 58


class Strand(Struct, frozen=True):
    character: int
    standing: str
    over: bool
    trail: list[Step]


class Person(Struct, frozen=True):
    name: str
    strands: list[Strand]

    @property
    def over(self) -> bool:
        return all(strand.over for strand in self.strands)

    @property
    def standings(self) -> str:
        return " · ".join(ENDED if strand.over else strand.standing for strand in self.strands)


class Web(Struct, frozen=True):
    people: list[Person]
    rows: list[float]  # where each of them is drawn
    characters: dict[int, float]
    names: Mapping[int, str]
    height: float
    total: int


def weave(ties: list[Relationship], steps: list[Step], skip: int = 0, limit: int = PAGE) -> Web:
    """One page of people: those with a living tie first, and of them the ones whose tie changed last."""
    trails = defaultdict(list)
    for step in steps:
        if step.change.part == "tie":
            trails[step.change.character, step.change.label].append(step)
    people: dict[str, Person] = {}
    for tie in ties:
        strand = Strand(tie.character.number, tie.standing, tie.over, trails[tie.character.number, tie.name][-TRAIL:])
        people.setdefault(folded(tie.name), Person(tie.name, [])).strands.append(strand)
    shown = sorted(people.values(), key=lambda person: (person.over, -_last_change(person)))[skip : skip + limit]
    numbers = sorted({strand.character for person in shown for strand in person.strands})
    order = {number: place for place, number in enumerate(numbers)}
    # Each person sits level with their characters, so that few lines cross.
    shown.sort(key=lambda person: (fmean(order[s.character] for s in person.strands), person.over, folded(person.name)))
    height = max(ROW * len(shown), CHARACTER_ROW * len(numbers))
    rows = [round(height * (place + 0.5) / len(shown), 1) for place in range(len(shown))]
    names = {tie.character.number: tie.character.name for tie in ties}
    return Web(shown, rows, _places(numbers, shown, rows, height), names, height, len(people))


def _last_change(person: Person) -> int:
    return max((step.seq for strand in person.strands for step in strand.trail), default=0)


def _places(numbers: list[int], people: list[Person], rows: list[float], height: float) -> dict[int, float]:
    """Each character amid their people, as far as leaves room for the others."""
    theirs = defaultdict(list)
    for person, row in zip(people, rows, strict=True):
        for strand in person.strands:
            theirs[strand.character].append(row)
    places, highest = {}, CHARACTER_ROW / 2
    for below, number in zip(reversed(range(len(numbers))), numbers, strict=True):
        places[number] = round(min(max(fmean(theirs[number]), highest), height - CHARACTER_ROW * (below + 0.5)), 1)
        highest = places[number] + CHARACTER_ROW
    return places
