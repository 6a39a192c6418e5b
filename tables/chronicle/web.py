"""Who is tied to whom, drawn like a transit map: each character is a line, and each person a row where lines stop.

However many people there are, no label collides with another and no line has to be traced through a tangle.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from rules.core.sheets import Figure
from rules.core.text import folded
from tables.characters.models import Relationship
from tables.chronicle.sheets import DatedChange
from tables.play.log.changes import ENDED

PAGE = 60  # people
TRAIL = 8  # how many of a tie's latest changes are listed
COLOURS = 6
LANE, LANES = 20, 130  # the width of one at most, and of all
CHARACTER_ROW, NAME_ROW, TIE_ROW = 32, 25, 14


class Strand(Struct, frozen=True):
    character: int
    standing: str
    over: bool
    trail: list[DatedChange]


class Person(Struct):
    name: str
    strands: list[Strand]
    y: float = 0

    @property
    def over(self) -> bool:
        return all(strand.over for strand in self.strands)


class Lane(Struct, frozen=True):
    name: str
    colour: int
    x: float
    top: float
    bottom: float


class Web(Struct, frozen=True):
    people: list[Person]
    lanes: Mapping[int, Lane]  # by character
    labels: float  # where they begin
    height: float
    total: int


def renamings(cast: Collection[Figure]) -> dict[str, str]:
    """Each character's present name, by the folded names that they have given up and nobody has taken since."""
    taken = {folded(character.name) for character in cast}
    former = {folded(name): character.name for character in cast for name in character.former_names}
    return {old: new for old, new in former.items() if old not in taken}


def weave(
    ties: list[Relationship], history: list[DatedChange], renamed: Mapping[str, str], skip: int = 0, limit: int = PAGE
) -> Web:
    """One page of people: those with a living tie first, and of them the ones whose tie changed last."""
    people = sorted(_people(ties, history, renamed), key=lambda person: (person.over, -_last_change(person)))
    shown = people[skip : skip + limit]
    numbers = sorted({strand.character for person in shown for strand in person.strands})
    # Those whom several characters share come first, and then each character's own.
    shown.sort(key=lambda one: (one.over, -len(one.strands), [s.character for s in one.strands], folded(one.name)))
    y = CHARACTER_ROW * len(numbers) + NAME_ROW - 8
    last_stop: dict[int, int] = {}
    for person in shown:
        person.y = y
        last_stop |= {strand.character: y for strand in person.strands}
        y += NAME_ROW + TIE_ROW * len(person.strands)
    names = {tie.character.number: tie.character.name for tie in ties}
    width = min(LANE, LANES / (len(numbers) or 1))
    lanes = {
        number: Lane(names[number], n % COLOURS, round(8 + width * n, 1), CHARACTER_ROW * (n + 0.5), last_stop[number])
        for n, number in enumerate(numbers)
    }
    return Web(shown, lanes, round(20 + width * len(numbers)), y - NAME_ROW + 8, len(people))


def _people(ties: list[Relationship], history: list[DatedChange], renamed: Mapping[str, str]) -> list[Person]:
    trails = defaultdict(list)
    for dated in history:
        if dated.change.scope == "tie":
            trails[dated.change.character, dated.change.key].append(dated)
    people: dict[str, Person] = {}
    for tie in ties:
        number = tie.character.number
        strand = Strand(number, ENDED if tie.over else tie.standing, tie.over, trails[number, tie.name][-TRAIL:])
        name = renamed.get(folded(tie.name), tie.name)
        strands = people.setdefault(folded(name), Person(name, [])).strands
        if twin := next((other for other in strands if other.character == number), None):  # tied under both names
            strands.remove(twin)
            trail = sorted(twin.trail + strand.trail, key=lambda dated: dated.seq)[-TRAIL:]
            strand = replace(twin if trail[-1] in twin.trail else strand, trail=trail)
        strands.append(strand)
    return list(people.values())


def _last_change(person: Person) -> int:
    return max((dated.seq for strand in person.strands for dated in strand.trail), default=0)
