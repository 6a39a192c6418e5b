"""Nightbeasts as the table sees it."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from rules.engine.cards import Card
from rules.engine.commands import Command, Turn, kinds_in
from rules.engine.events import Event
from rules.engine.offers import Offer, Panel, Prompt, Section
from rules.engine.sheets import Sheet, SheetField, Status, Tie
from rules.engine.story import Phases
from rules.engine.table import Actor
from rules.nightbeasts import checks
from rules.nightbeasts.beast import STARVATION, Age, Beast
from rules.nightbeasts.content import POWERS
from rules.nightbeasts.gm import corrections, house_rules
from rules.nightbeasts.play import (
    actions,
    conditions,
    creation,
    failing,
    feeding,
    healing,
    hunger,
    nights,
    presence,
    risen,
    rolloff,
    stakes,
    ties,
)
from rules.nightbeasts.screens import board, prompt
from rules.nightbeasts.state import Phase, State, View

_CONCEPTS = (
    *(creation, hunger, feeding, risen, stakes, failing, actions, conditions, healing, rolloff),
    *(ties, nights, presence, corrections, house_rules),
)
_PHASES = tuple(phase.value for phase in Phase)


def _powers(beast: Beast) -> tuple[str, ...]:
    return tuple(f"{power.name} ({power.note})" if power.note else power.name for power in beast.powers)


def _victims(beast: Beast) -> tuple[str, ...]:
    return tuple(f"{victim.name} ({'dead' if victim.dead else 'stunned'})" for victim in beast.victims[::-1])


class Nightbeasts:
    slug = "nightbeasts"
    title = "Nightbeasts"
    tagline = "Vampires with terrible Powers, and a red die that counts what each one costs."
    gm_title = "GM"
    ages = tuple(Age)  # these two are for the rules page
    powers = POWERS
    commands = kinds_in(Command, *_CONCEPTS)
    events = kinds_in(Event, *_CONCEPTS)
    fields: tuple[SheetField[Beast], ...] = (
        SheetField("age", "Age"),
        SheetField("hunger", "Hunger", bounds=range(1, STARVATION + 1), chart="Hunger over time"),
        SheetField("minimum_hunger", "Minimum Hunger", lambda beast: beast.age.minimum_hunger),
        SheetField("powers", "Powers", _powers),
        SheetField("conditions", "Conditions"),
        SheetField("stunned", "Victims stunned"),
        SheetField("killed", "Victims killed"),
        SheetField("victims", "Latest victims", _victims),
    )

    def start(self) -> State:
        return State()

    def check(self, state: State) -> None:
        checks.check(state)

    def phases(self, state: State) -> Phases:
        return Phases(state.night, _PHASES, state.phase.value)

    def characters(self, state: State) -> Mapping[int, Beast]:
        return state.beasts

    def sheet(self, character: Beast) -> Sheet:
        return Sheet(
            character.name,
            character.age.value,
            character.status,
            ", ".join((f"Hunger {character.hunger}", *character.conditions)),
            {field.key: field.value(character) for field in self.fields},
            tuple(
                Tie(tie.name, ", ".join(filter(None, (tie.nature, tie.standing))), tie.over) for tie in character.ties
            ),
        )

    def unsettled(self, state: State, character: int) -> str:
        return presence.unsettled(state.beasts[character])

    def set_status(self, turn: Turn[State], character: int, status: Status) -> None:
        presence.set_status(turn, character, status)

    def view(self, state: State, gm: bool) -> View:
        view = board.public_view(state)
        return replace(view, graves=state.graves) if gm else view

    def unseen(self, state: State) -> tuple[Collection[Card], Collection[Card]]:
        return (), ()

    def board(self, view: View, actor: Actor) -> tuple[Panel, ...]:
        return board.board(view, actor)

    def crew(self, view: View) -> tuple[Panel, ...]:
        return board.crew(view)

    def prompt(self, view: View, actor: Actor) -> Prompt:
        return prompt.prompt(view, actor)

    def sheet_tools(self, view: View, actor: Actor) -> tuple[Section, ...]:
        return prompt.sheet_tools(view, actor)

    def corrections(self, view: View) -> tuple[Section, ...]:
        return corrections.corrections(view)

    def house_rules(self, view: View) -> tuple[Section, ...]:
        return house_rules.house_rules(view)

    def secrets(self, view: View) -> tuple[Section, ...]:
        return risen.secrets(view)

    def safety(self, view: View) -> tuple[Offer, ...]:
        return ()


NIGHTBEASTS = Nightbeasts()
