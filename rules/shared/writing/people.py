"""People whom play brings in. The same name is the same person, and each has a page in the World."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Kind, Line, Who
from rules.core.table import Person, Table
from rules.core.text import folded, isolated, one_line
from rules.engine.commands import Turn
from rules.engine.events import Event

PEOPLE_LIMIT = 2_000


def _without(table: Table[Any], name: str) -> dict[str, Person]:
    people = dict(table.people)
    people.pop(folded(name), None)
    return people


def _with_latest(table: Table[Any], person: Person) -> Table[Any]:
    return replace(table, people={**_without(table, person.name), folded(person.name): person})


class PersonMet(Event, frozen=True, tag="person_met"):
    name: str
    link: str = ""  # how they figure: "Vic's relationship", "at the house fire, night 2"
    who: Who | None = None
    formerly: str = ""  # the name that they were met under before

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        person = table.people.get(folded(self.name), Person(self.name))
        if folded(self.name) not in table.people and (earlier := table.people.get(folded(self.formerly))):
            person = Person(self.name, earlier.links, earlier.name)
            table = replace(table, people=_without(table, earlier.name))
        if self.link and self.link not in person.links:
            person = replace(person, links=(*person.links, self.link))
        return _with_latest(table, person)


def meet(turn: Turn[Any], name: str, link: str, who: Who | None = None, formerly: str = "") -> None:
    """Records that play has brought someone in. It ignores `PEOPLE_LIMIT`, so that it never refuses a move."""
    turn.emit(PersonMet(one_line(name), link, who, formerly))


def require_room(table: Table[Any], name: str) -> None:
    """Enforces `PEOPLE_LIMIT`, for a move that does nothing but add someone."""
    room = folded(name) in table.people or len(table.people) < PEOPLE_LIMIT
    require(room, f"Play has brought in {PEOPLE_LIMIT:,} people. Make a page in the World for this one.")


class PersonNoted(Event, frozen=True, tag="person_noted"):
    """From before the World, which makes a page of the note."""

    lasting = True
    name: str
    note: str
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _with_latest(table, table.people.get(folded(self.name), Person(self.name)))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} made a note of {isolated(self.name)}.", Kind.TABLE),)


class PersonRemoved(Event, frozen=True, tag="person_removed"):
    lasting = True
    name: str
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, people=_without(table, self.name))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} took {isolated(self.name)} off the list of NPCs.", Kind.TABLE),)
