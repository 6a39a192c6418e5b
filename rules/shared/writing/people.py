"""NPCs. Typing a name anywhere makes one, and the same name is the same person."""

from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Kind, Line, Who
from rules.engine.table import Actor, Person, Role, Table
from rules.engine.text import PROSE_LIMIT, Phrase, Prose, folded, isolated, one_line
from rules.shared.writing.merging import merge

PEOPLE_LIMIT = 2_000
NOTES_LIMIT = 400_000
# The rest are a plain list, so that the drawer stays light however long the campaign runs.
RECENT = 12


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

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        person = table.people.get(folded(self.name), Person(self.name))
        if self.link and self.link not in person.links:
            person = replace(person, links=(*person.links, self.link))
        return _with_latest(table, person)


def meet(turn: Turn[Any], name: str, link: str, who: Who | None = None) -> None:
    """Someone whom play brings in. A full list never holds up a move."""
    turn.emit(PersonMet(one_line(name), link, who))


def require_room(table: Table[Any], name: str) -> None:
    """For a move that does nothing but add someone."""
    room = folded(name) in table.people or len(table.people) < PEOPLE_LIMIT
    require(room, f"A campaign keeps {PEOPLE_LIMIT:,} NPCs. Remove one first.")


class PersonNoted(Event, frozen=True, tag="person_noted"):
    """Makes the NPC if need be, so what was written outlives an undo of the move that introduced them."""

    lasting = True
    name: str
    note: str
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _with_latest(table, replace(table.people.get(folded(self.name), Person(self.name)), note=self.note))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} made a note of {isolated(self.name)}.", Kind.TABLE),)


class NotePerson(Command, frozen=True, tag="note_person"):
    """Adds an NPC, or changes their note. With no `base`, the text is added to the note they have."""

    access = Access.PLAYER
    while_paused = True
    name: Phrase
    note: Prose = ""
    base: Prose = ""

    def decide(self, turn: Turn[Any]) -> None:
        require(folded(self.name), "An NPC needs a name.")
        person = turn.table.people.get(folded(self.name), Person(one_line(self.name)))
        others = _without(turn.table, self.name).values()
        require_room(turn.table, self.name)
        note = merge(self.base, person.note, self.note)
        # With nothing new to say, this still brings an earlier NPC back among those who have a form.
        has_form = folded(self.name) in list(turn.table.people)[-RECENT:]
        require(
            note != person.note or not has_form, f"{isolated(person.name)} is on the list, with that note, already."
        )
        require(len(note) <= PROSE_LIMIT, f"An NPC's note holds at most {PROSE_LIMIT:,} characters.")
        require(
            len(note) + sum(len(other.note) for other in others) <= NOTES_LIMIT,
            f"The notes on NPCs hold {NOTES_LIMIT:,} characters in all. Shorten one first.",
        )
        turn.emit(PersonNoted(person.name, note, turn.actor.name))


class PersonRemoved(Event, frozen=True, tag="person_removed"):
    lasting = True
    name: str
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, people=_without(table, self.name))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.by)} took {isolated(self.name)} off the list of NPCs.", Kind.TABLE),)


class RemovePerson(Command, frozen=True, tag="remove_person"):
    access = Access.GM
    while_paused = True
    name: Phrase

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(PersonRemoved(found(turn.table.people.get(folded(self.name)), STALE).name, turn.actor.name))


def sections(table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    people = list(table.people.items())
    if actor.role is Role.SPECTATOR:
        return (_directory("NPCs", people),) if people else ()
    fields = (Field("name", "Name"), Field("note", "Who they are (optional)"))
    add = Offer("add-npc", (Button("Add the NPC", NotePerson("")),), "Add an NPC", fields=fields, folded=True)
    recent = (_offer(key, person, actor.is_gm) for key, person in reversed(people[-RECENT:]))
    latest = Section("npcs", "NPCs", (add, *recent), "" if people else "Anyone named in play appears here.")
    if len(people) <= RECENT:
        return (latest,)
    earlier = _directory(f"Earlier NPCs ({len(people) - RECENT})", people[:-RECENT])
    return latest, replace(earlier, text="To edit one, type their name under “Add an NPC”: they move to the top.")


def _directory(title: str, people: list[tuple[str, Person]]) -> Section:
    items = (" · ".join(filter(None, (person.name, person.note, *person.links))) for _, person in sorted(people))
    return Section("npc-directory", title, items=tuple(items), folded=True)


def _offer(key: str, person: Person, gm: bool) -> Offer:
    buttons = [Button("Save", NotePerson(person.name, person.note, person.note))]
    if gm:
        buttons.append(Button("Remove", RemovePerson(person.name), tone="quiet", confirm="Remove this NPC for good?"))
    fields = (Field("note", "Who they are", "prose", base="base"),)
    links = " · ".join(person.links)
    return Offer(f"npc-{key.encode().hex()}", tuple(buttons), person.name, links, fields, folded=True)
