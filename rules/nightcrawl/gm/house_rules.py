"""The settings of a campaign, its districts' names, and its own incidents and types."""

from typing import Literal

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.text import PHRASE_LIMIT, Document, Name, folded, isolated, listed, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer
from rules.kit.house_rules import Amount, OwnTable, Switch
from rules.kit.pasted import pasted_list
from rules.kit.roll_tables.catalogue import Family
from rules.nightcrawl.content import INCIDENTS, TYPES, mid_sentence
from rules.nightcrawl.decisions import changed
from rules.nightcrawl.play.sunset import QUARTERS
from rules.nightcrawl.state import City, HouseRules, State
from rules.shared.corrections import log_correction

TYPE_LIMIT = 30


class SwitchSet(GameEvent[State], frozen=True, tag="switch_set"):
    rule: Literal["low_number_drives", "hard_mode", "once_a_night"]
    on: bool

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, **{self.rule: self.on}))


class NumbersMirrored(GameEvent[State], frozen=True, tag="numbers_mirrored"):
    numbers: dict[int, int]

    def apply(self, state: State) -> State:
        return changed(state, *(replace(state.characters[one], number=number) for one, number in self.numbers.items()))

    def about(self) -> tuple[int, ...]:
        return tuple(self.numbers)

    def confined(self) -> bool:
        return False


class AmountSet(GameEvent[State], frozen=True, tag="amount_set"):
    rule: Literal["starting_cash", "condition_price"]
    amount: int

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, **{self.rule: self.amount}))


class DistrictsNamed(GameEvent[State], frozen=True, tag="districts_named"):
    names: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, districts=self.names))


class IncidentsSet(GameEvent[State], frozen=True, tag="incidents_set"):
    incidents: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, incidents=self.incidents))


class TypeWritten(GameEvent[State], frozen=True, tag="type_written"):
    name: str
    events: tuple[str, ...]  # none removes the type

    def apply(self, state: State) -> State:
        types = {name: events for name, events in (state.rules.types | {self.name: self.events}).items() if events}
        return replace(state, rules=replace(state.rules, types=types))


def _swap_poles(turn: Turn[State], on: bool) -> None:
    mirrored = {character.id: 7 - character.number for character in turn.state.characters.values()}
    turn.emit(SwitchSet("low_number_drives", on), NumbersMirrored(mirrored))


SETTINGS = (
    Switch(
        "low_number_drives",
        "Low number drives",
        "Drive succeeds at or over the number, and Being at or under. Numbers are mirrored, so no odds change.",
        _swap_poles,
        rule="settings",
    ),
    Switch(
        "hard_mode",
        "Hard mode",
        "Gear is named when it is gained, and re-rolls a die only where it would help.",
        lambda turn, on: turn.emit(SwitchSet("hard_mode", on)),
        rule="settings",
    ),
    Switch(
        "once_a_night",
        "Once a night",
        "Each of Sunset's two actions can be taken only once.",
        lambda turn, on: turn.emit(SwitchSet("once_a_night", on)),
        rule="settings",
    ),
    Amount(
        "starting_cash",
        "Starting cash",
        "What a new character has. Both Sunset actions together cost 2.",
        lambda turn, cash: turn.emit(AmountSet("starting_cash", cash)),
    ),
    Amount(
        "condition_price",
        "Price of a condition",
        "Cash that clears one condition at Dawn. At 0, cash cannot.",
        lambda turn, cash: turn.emit(AmountSet("condition_price", cash)),
    ),
    OwnTable(
        "districts",
        "District names",
        f"One a line: {'; '.join(QUARTERS.values())}.",
        lambda turn, names: turn.emit(DistrictsNamed(names)),
        printed=HouseRules().districts,
        items="districts",
        title="Districts",
        button="Name the districts",
    ),
    OwnTable(
        "incidents",
        "Incidents",
        "One a line, ace to king, or with ranges such as 2-5. A printed one keeps its details and jobs at any rank.",
        lambda turn, incidents: turn.emit(IncidentsSet(incidents)),
        rule="events",
        printed=INCIDENTS,
        items="incidents",
        title="Incidents",
    ),
)


class WriteType(Command, frozen=True, tag="write_type"):
    access = Access.GM
    name: Name
    events: Document
    rewrite: bool = False  # only a type's own form may replace it

    def decide(self, turn: Turn[State]) -> None:
        types = turn.state.rules.types
        require(self.name, "A type needs a name.")
        require(folded(self.name) not in map(folded, TYPES), "The game has that type already. Give yours another name.")
        name = next((name for name in types if folded(name) == folded(self.name)), one_line(self.name))
        taken = f"You have a type called {isolated(name)} already. Give this one another name, or edit that one."
        require(self.rewrite or name not in types, taken)
        require(name in types or len(types) < TYPE_LIMIT, f"A campaign holds at most {TYPE_LIMIT} types of its own.")
        events = pasted_list(self.events, len(INCIDENTS), "events")
        require(max(map(len, events)) <= PHRASE_LIMIT, f"An event can be at most {PHRASE_LIMIT} characters.")
        log_correction(turn, f"the events of {isolated(name)}", "; ".join(types.get(name, ())), "; ".join(events))
        turn.emit(TypeWritten(name, events))


class RemoveType(Command, frozen=True, tag="remove_type"):
    access = Access.GM
    name: Name
    events: Document = ""  # sent by the form that it shares with `WriteType`

    def decide(self, turn: Turn[State]) -> None:
        types = turn.state.rules.types
        require(self.name in types, "There is no such type at this table.")
        users = [one.who for one in turn.state.characters.values() if one.type == self.name]
        require(not users, f"That is the type of {listed(users)}. Correct that first.")
        log_correction(turn, f"the events of {isolated(self.name)}", "; ".join(types[self.name]), "")
        turn.emit(TypeWritten(self.name, ()))


def _type_form(city: City, name: str) -> Offer:
    incidents = listed(map(mid_sentence, city.rules.incidents))
    hint = f"One a line, ace to king, or with ranges such as 2-5. They meet: {incidents}."
    events, types = Field("events", "Its 13 events", "prose", hint=hint), city.rules.types
    if not name:
        fields = Field("name", "Name of the type"), events
        return Offer(f"new-type-{len(types)}", (Button("Add the type", WriteType("", "")),), fields=fields)
    save = Button("Save", WriteType(name, "\n".join(types[name]), True))
    buttons = save, Button("Remove", RemoveType(name), tone="danger")
    return Offer(f"type-{list(types).index(name)}-{len(types)}", buttons, name, fields=(events,))


OWN_TYPES = Family(
    "type", lambda city: city.rules.types, _type_form, lambda turn, name, events: WriteType(name, events).decide(turn)
)
