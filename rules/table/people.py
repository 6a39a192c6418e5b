"""NPCs. Typing a name anywhere makes one, and the same name is the same person."""

from typing import Any

from msgspec.structs import replace

from rules.moves import Event
from rules.story import Who
from rules.table.state import Person, Table
from rules.text import folded


class PersonMet(Event, frozen=True, tag="person_met"):
    name: str
    link: str = ""  # how they figure: "Vic's relationship", "at the house fire, night 2"
    who: Who | None = None

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        key = folded(self.name)
        person = table.people.get(key, Person(self.name))
        if self.link and self.link not in person.links:
            person = replace(person, links=(*person.links, self.link))
        return replace(table, people={**table.people, key: person})
