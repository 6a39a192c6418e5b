"""Nightcrawl as the table meets it."""

from collections import Counter
from collections.abc import Collection, Mapping

from rules.engine.cards import Card
from rules.engine.commands import Command, Turn, kinds_in
from rules.engine.events import Event
from rules.engine.offers import Offer, Panel, Prompt, Section
from rules.engine.sheets import Sheet, SheetField, Status
from rules.engine.story import Phases
from rules.engine.table import Actor, Role
from rules.nightcrawl import checks, decisions, deck
from rules.nightcrawl.gm import house_rules, pacing, sheet_corrections, street_corrections
from rules.nightcrawl.play import (
    calls,
    cars,
    cash,
    character,
    complications,
    conditions,
    dawn,
    gear,
    obstacles,
    poles,
    presence,
    relationships,
    rewards,
    sunset,
    travel,
)
from rules.nightcrawl.screens import board, prompt, reference
from rules.nightcrawl.screens.board import View
from rules.nightcrawl.state import NUMBERS, ROAD, Character, State

_CONCEPTS = (
    calls, cars, cash, character, complications, conditions, dawn, decisions, deck, gear, house_rules, obstacles,
    pacing, poles, presence, relationships, rewards, sheet_corrections, street_corrections, sunset, travel,
)  # fmt: skip

_PLACES = (None, *ROAD)


class Nightcrawl:
    slug = "nightcrawl"
    title = "Nightcrawl"
    tagline = "Drive the city from sunset to dawn, chasing what the scanner says."
    gm_title = "host"
    odds, ranks = reference.ODDS, reference.RANKS
    commands = kinds_in(Command, *_CONCEPTS)
    events = kinds_in(Event, *_CONCEPTS)
    fields: tuple[SheetField[Character], ...] = (
        SheetField("number", "Number", bounds=NUMBERS, chart="The number's drift between Drive and Being"),
        SheetField("cash", "Cash", chart="Cash"),
        SheetField("pay", "Tonight's pay"),
        SheetField("gear", "Gear", names={"": "Re-roll"}),
        SheetField("conditions", "Conditions", lambda one: tuple(Counter(one.conditions).elements())),
        SheetField(
            "district",
            "District",
            lambda one: _PLACES.index(one.district),
            names=dict(enumerate(("Home", *map(str.title, ROAD)))),
            chart="The route driven",
            route=True,
        ),
    )

    def start(self) -> State:
        return State()

    def check(self, state: State) -> None:
        checks.check(state)

    def phases(self, state: State) -> Phases:
        return Phases(
            state.night, ("Sunset", "Night", "Dawn"), "Night" if state.stage.is_night else state.stage.title()
        )

    def characters(self, state: State) -> Mapping[int, Character]:
        return state.characters

    def sheet(self, character: Character) -> Sheet:
        return Sheet(
            character.name,
            character.type,
            character.status,
            f"Number {character.number}, {character.cash} cash",
            {field.key: field.value(character) for field in self.fields},
            relationships.as_ties(character.relationships),
        )

    def unsettled(self, state: State, character: int) -> str:
        return presence.unsettled(state, state.characters[character])

    def set_status(self, turn: Turn[State], character: int, status: Status) -> None:
        presence.set_status(turn, character, status)

    def view(self, state: State, gm: bool) -> View:
        """The host sees no more than a player."""
        return board.view(state)

    def unseen(self, state: State) -> tuple[Collection[Card], Collection[Card]]:
        return state.deck.undrawn, state.face_down.values()

    def board(self, view: View, actor: Actor) -> tuple[Panel, ...]:
        return board.board(view, actor)

    def crew(self, view: View) -> tuple[Panel, ...]:
        return view.sheets

    def prompt(self, view: View, actor: Actor) -> Prompt:
        return prompt.prompt(view, actor)

    def sheet_tools(self, view: View, actor: Actor) -> tuple[Section, ...]:
        if actor.role is Role.SPECTATOR:
            return ()
        sheets = (
            Section(
                f"sheet-{one.id}",
                one.name,
                (cash.trade_offer(one), character.rename_offer(one), *calls.meeting_offers(view, one)),
            )
            for number in actor.characters
            if (one := view.characters[number]).playing
        )
        return (
            *sheets,
            Section("another", "A new character", (character.making(view, actor, "another", folded=True),)),
        )

    def corrections(self, view: View) -> tuple[Section, ...]:
        sheets = (
            Section(
                f"correct-{one.id}",
                one.name,
                (*street_corrections.car_offers(view, one), *sheet_corrections.offers(view, one)),
                folded=True,
            )
            for one in view.characters.values()
        )
        return (*sheets, *street_corrections.scanner_sections(view))

    def house_rules(self, view: View) -> tuple[Section, ...]:
        return house_rules.sections(view)

    def secrets(self, view: View) -> tuple[Section, ...]:
        return ()

    def safety(self, view: View) -> tuple[Offer, ...]:
        return calls.redraw_offers(view)


NIGHTCRAWL = Nightcrawl()
