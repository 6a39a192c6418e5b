"""A game made from declarations, which gets its sheets, drawers and the prompts of idle seats from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from rules.core.dealer import Dealing
from rules.core.sheets import PRESENT, C, Figure, Sheet, Status, Tie
from rules.core.table import Actor, Role, Table
from rules.core.text import listed
from rules.engine.commands import S, Turn
from rules.engine.game import Game, V, nothing
from rules.engine.offers import Button, Offer, Prompt, Section
from rules.kit import dealing, fields, house_rules
from rules.kit.content import ContentTable
from rules.kit.house_rules import HouseRule, OwnTable
from rules.kit.relationships import Relationships
from rules.kit.roll_tables import ideas, oracle, rolling
from rules.kit.roll_tables.catalogue import Family
from rules.shared.seating.lending import SetStatus

Offers = tuple[Offer, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class KitGame(Game[S, V, C]):
    package: str  # every command and event that is defined in it belongs to the game
    noun: str = "character"

    kind: Callable[[C], str]
    summary: Callable[[C], str]
    relationships: Relationships[C] = Relationships()  # noqa: RUF009 - it is frozen

    settings: tuple[HouseRule, ...] = ()
    rules_in_force: Callable[[Any], object] = lambda state: state  # of a state or a view: what holds the settings

    tables: tuple[ContentTable[Any], ...] = ()  # those that a GM may add to or replace
    idea_tables: tuple[ContentTable[Any], ...] = ()  # named as in `ideas.KINDS`
    families: tuple[Family, ...] = ()
    cues: Callable[[Table[S]], Iterable[dealing.Cue[Any]]] = nothing  # the suggestions that are on offer now

    moves: Callable[[V, Actor, list[C]], Prompt]  # of a player or GM, given their characters who are playing
    awaited: Callable[[V, Actor], str]  # a sentence for a seat with no move
    new_character: Callable[[V, Actor, bool], Offers]  # true when the forms are for the drawer
    character_tools: Callable[[V, C], Offers] = nothing

    # What the declarations do not cover.
    character_corrections: Callable[[V, C], Offers] = nothing
    other_corrections: Callable[[V], tuple[Section, ...]] = nothing

    @property
    def modules(self) -> tuple[ModuleType, ...]:
        packages = [import_module(name) for name in ("rules.engine", "rules.shared", "rules.kit", self.package)]
        found = (module for each in packages for module in walk_packages(each.__path__, f"{each.__name__}."))
        return *packages, *(import_module(module.name) for module in found)

    @cached_property
    def content(self) -> dict[str, ContentTable[Any]]:
        return {table.name: table for table in (*self.tables, *self.idea_tables)}

    @property
    def printed_tables(self) -> list[OwnTable]:
        return [rule for rule in self.settings if isinstance(rule, OwnTable)]

    def all_cues(self, table: Table[S]) -> Iterable[dealing.Cue[Any]]:
        return *self.cues(table), *map(dealing.Cue, self.idea_tables)

    def sheet(self, character: C) -> Sheet:
        values = {field.key: field.value(character) for field in self.fields if not field.heading}
        ties = self.ties(character)
        return Sheet(character.name, self.kind(character), character.status, self.summary(character), values, ties)

    def ties(self, character: C) -> tuple[Tie, ...]:
        return tuple(self.relationships.read(character))

    def settle(self, turn: Turn[S]) -> None:
        # Talk and free rolls change nothing, so they call for nothing new.
        idle = turn.events and not any(event.changes_state for event in turn.events)
        if isinstance(turn.state, Dealing) and not idle:
            dealing.settle(turn, self.all_cues(turn.table))

    def prompt(self, view: V, actor: Actor) -> Prompt:
        if actor.role is Role.SPECTATOR:
            return Prompt(waiting=f"You are watching. {self.awaited(view, actor)}")
        own, lent = self._present(view, actor.characters), self._present(view, actor.lent)
        prompt = self.moves(view, actor, [character for character in own if character.playing])
        new = () if own or lent or actor.is_gm else self.new_character(view, actor, False)
        extras = (*(_come_back(character) for character in own if not character.playing), *prompt.extras)
        if offers := self._with_the_way_back(view, new) + prompt.offers:
            return Prompt(offers, extras=extras)
        return Prompt(waiting=_absence(own, lent) + self.awaited(view, actor), extras=extras)

    def _with_the_way_back(self, view: V, forms: Offers) -> Offers:
        """Someone who left and took a new seat is asked for a character while their own sits out."""
        away = [one.who for one in self.characters(view).values() if one.status is Status.AWAY] if forms else []
        if not away:
            return forms
        names = listed(away, "or") if len(away) <= 3 else f"your {self.noun}"
        back = f"Played here before? The {self.gm_title} can give {names} back to you, under Table, Seats."
        return replace(forms[0], text=f"{forms[0].text} {back}".lstrip()), *forms[1:]

    def sheet_tools(self, view: V, actor: Actor, shown: Iterable[C]) -> tuple[Section, ...]:
        sections = [
            Section(f"sheet-{character.id}", character.name, offers)
            for character in shown
            if character.id in actor.characters and (offers := self.character_tools(view, character))
        ]
        if offers := self.new_character(view, actor, True):
            folded = bool(sections) and not offers[0].folded
            sections.append(Section("another", f"A new {self.noun}", offers, folded=folded))
        return tuple(sections)

    def sheet_corrections(self, view: V, character: C) -> Section:
        correctable = (field for field in self.fields if isinstance(field, fields.Correctable))
        forms = (offer for field in correctable for offer in field.offers(view, character))
        offers = *self.character_corrections(view, character), *forms, *self.relationships.offers(character)
        return Section(f"correct-{character.id}", character.name, offers, folded=True)

    def corrections(self, view: V) -> tuple[Section, ...]:
        return self.other_corrections(view)

    def house_rules(self, view: V) -> tuple[Section, ...]:
        return house_rules.sections(self, view)

    def table_tools(self, table: Table[S], actor: Actor) -> tuple[Section, ...]:
        if not actor.is_gm:
            return ()
        return oracle.SECTION, *ideas.sections(table.play, self.idea_tables), rolling.section(self, table, actor)

    def _present(self, view: V, numbers: Iterable[int]) -> list[C]:
        characters = self.characters(view)
        return [characters[number] for number in numbers if characters[number].status in PRESENT]


def _come_back(character: Figure) -> Offer:
    button = Button(f"Bring {character.who} back", SetStatus(character.id, Status.PLAYING))
    return Offer(f"come-back-{character.id}", (button,))


def _absence(own: list[C], lent: list[C]) -> str:
    """Why a seat has no move, if it is that its characters are elsewhere."""
    if away := [character.who for character in own if not character.playing]:
        return f"{listed(away)} {'is' if len(away) == 1 else 'are'} sitting out. "
    if lent and not own:
        return f"You have lent {listed(character.who for character in lent)}. End the loan under Characters. "
    return ""
