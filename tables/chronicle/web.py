"""Who is tied to whom, drawn like a transit map: each character is a line, and each person a row where lines stop.

However many people there are, no label collides with another and no line has to be traced through a tangle.
"""

from collections.abc import Mapping
from itertools import chain
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from rules.core.sheets import PRESENT
from rules.core.text import folded
from tables.characters.models import Relationship
from tables.chronicle.reading import Reading
from tables.chronicle.recaps import Cast
from tables.play.index.lives import DatedChange
from tables.play.log.changes import ENDED
from tables.world.models import Alias

PAGE = 60  # people
CHARACTERS = 12  # any more lines could not be told apart
TRAIL = 8  # how many of a tie's latest changes are listed
COLOURS = 6
LANE, LANES = 20, 130  # the width of one at most, and of all
CHARACTER_ROW, NAME_ROW, TIE_ROW = 32, 25, 14


class Strand(Struct, frozen=True):
    character: int
    standing: str
    over: bool
    names: tuple[str, ...]  # under which the tie is held; more than one if its person was renamed
    turned: int  # the entry that last changed it


class Person(Struct):
    name: str
    strands: list[Strand]
    y: float = 0

    @property
    def over(self) -> bool:
        return all(strand.over for strand in self.strands)

    @property
    def turned(self) -> int:
        return max(strand.turned for strand in self.strands)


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


def drawn(cast: Cast) -> list[int]:
    """Whose lines to draw when nobody is chosen: those who are present, and then the latest to be made."""
    return sorted(cast, key=lambda number: (cast[number].status not in PRESENT, -number))[:CHARACTERS]


def weave(reading: Reading, cast: Cast, characters: list[int], skip: int = 0, limit: int = PAGE) -> Web:
    """One page of people: those with a living tie first, and of them the ones whose tie changed last."""
    people = sorted(_people(reading, cast, characters), key=lambda person: (person.over, -person.turned))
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
    width = min(LANE, LANES / (len(numbers) or 1))
    lanes = {
        number: Lane(
            cast[number].name, n % COLOURS, round(8 + width * n, 1), CHARACTER_ROW * (n + 0.5), last_stop[number]
        )
        for n, number in enumerate(numbers)
    }
    return Web(shown, lanes, round(20 + width * len(numbers)), y - NAME_ROW + 8, len(people))


def trails(reading: Reading, web: Web) -> dict[Strand, list[DatedChange]]:
    """The latest changes to each tie that is drawn."""
    ties = {one: [(one.character, name) for name in one.names] for person in web.people for one in person.strands}
    changes = reading.index.trails(chain(*ties.values()))
    return {
        strand: sorted((dated for tie in ties[strand] for dated in changes[tie][-TRAIL:]), key=attrgetter("seq"))[
            -TRAIL:
        ]
        for strand in ties
    }


def _people(reading: Reading, cast: Cast, characters: list[int]) -> list[Person]:
    turns, renamed = reading.index.last_turns(characters), _renamings(reading, cast)
    numbers = {cast[number].pk: number for number in characters}
    ties = Relationship.objects.filter(character__in=numbers).order_by("character__number", "pk")
    people: dict[str, Person] = {}
    for row, name, standing, over in ties.values_list("character", "name", "standing", "over"):
        number, key = numbers[row], folded(name)
        strand = Strand(number, ENDED if over else standing, over, (name,), turns[number].get(name, 0))
        if key in renamed:
            name, key = renamed[key], folded(renamed[key])
        strands = people.setdefault(key, Person(name, [])).strands
        if strands and strands[-1].character == number:  # tied under both names
            twin = strands.pop()
            strand = replace(twin if twin.turned > strand.turned else strand, names=twin.names + strand.names)
        strands.append(strand)
    return list(people.values())


def _renamings(reading: Reading, cast: Cast) -> dict[str, str]:
    """Each character's present name, by the folded names that they have given up and nobody has taken since."""
    aliases = Alias.objects.filter(campaign=reading.campaign, page=None).order_by("character", "pk")
    former = {folded(name): cast[one].name for name, one in aliases.values_list("name", "character") if one in cast}
    taken = {folded(row.name) for row in cast.values()} if former else set()
    return {old: new for old, new in former.items() if old not in taken}
