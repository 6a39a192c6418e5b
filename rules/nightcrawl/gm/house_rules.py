"""The settings of one campaign. The log tells of each change, which counts only from then on."""

from typing import Literal

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import require
from rules.engine.text import NAME_LIMIT, PHRASE_LIMIT, Document, Name, folded, isolated, listed
from rules.kit.pasted import pasted_list
from rules.nightcrawl.content import INCIDENTS, TYPES
from rules.nightcrawl.decisions import changed
from rules.nightcrawl.play.cash import Cash
from rules.nightcrawl.play.sunset import QUARTERS
from rules.nightcrawl.state import ROAD, City, State
from rules.shared.corrections import log_correction

TYPE_LIMIT = 30

Switch = Literal["low_number_drives", "hard_mode"]
Amount = Literal["starting_cash", "condition_price"]

_SWITCHES: dict[Switch, tuple[str, str]] = {
    "low_number_drives": (
        "Low number drives",
        "Drive succeeds at or over the number, and Being at or under. Numbers are mirrored, so no odds change.",
    ),
    "hard_mode": ("Hard mode", "Gear is named when it is gained, and re-rolls a die only where it would help."),
}
_AMOUNTS: dict[Amount, tuple[str, str]] = {
    "starting_cash": ("Starting cash", "What a new character has. Both Sunset actions together cost 2."),
    "condition_price": ("Price of a condition", "Cash that clears one condition at Dawn. At 0, cash cannot."),
}


class SwitchSet(GameEvent[State], frozen=True, tag="switch_set"):
    rule: Switch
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
    rule: Amount
    amount: int

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, **{self.rule: self.amount}))


class DistrictsNamed(GameEvent[State], frozen=True, tag="districts_named"):
    names: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, rules=replace(state.rules, districts=self.names))


class TypeWritten(GameEvent[State], frozen=True, tag="type_written"):
    name: str
    events: tuple[str, ...]  # none removes the type

    def apply(self, state: State) -> State:
        types = {name: events for name, events in (state.rules.types | {self.name: self.events}).items() if events}
        return replace(state, rules=replace(state.rules, types=types))


class SetSwitch(Command, frozen=True, tag="set_switch"):
    access = Access.GM
    rule: Switch
    on: bool

    def decide(self, turn: Turn[State]) -> None:
        words = ("off", "on")
        log_correction(
            turn, f"“{_SWITCHES[self.rule][0]}”", words[getattr(turn.state.rules, self.rule)], words[self.on]
        )
        turn.emit(SwitchSet(self.rule, self.on))
        if self.rule == "low_number_drives":
            turn.emit(NumbersMirrored({one.id: 7 - one.number for one in turn.state.characters.values()}))


class SetAmount(Command, frozen=True, tag="set_amount"):
    access = Access.GM
    rule: Amount
    amount: Cash

    def decide(self, turn: Turn[State]) -> None:
        log_correction(turn, f"the {_AMOUNTS[self.rule][0].lower()}", getattr(turn.state.rules, self.rule), self.amount)
        turn.emit(AmountSet(self.rule, self.amount))


class NameDistricts(Command, frozen=True, tag="name_districts"):
    access = Access.GM
    names: Document

    def decide(self, turn: Turn[State]) -> None:
        names = pasted_list(self.names, len(ROAD), "districts")
        require(max(map(len, names)) <= NAME_LIMIT, f"A district's name can be at most {NAME_LIMIT} characters.")
        log_correction(
            turn, "the districts", listed(map(isolated, turn.state.rules.districts)), listed(map(isolated, names))
        )
        turn.emit(DistrictsNamed(names))


class WriteType(Command, frozen=True, tag="write_type"):
    access = Access.GM
    name: Name
    events: Document

    def decide(self, turn: Turn[State]) -> None:
        types = turn.state.rules.types
        require(self.name, "A type needs a name.")
        require(folded(self.name) not in map(folded, TYPES), "The game has that type already. Give yours another name.")
        name = next((name for name in types if folded(name) == folded(self.name)), self.name)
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


def _settings(city: City) -> tuple[Offer, ...]:
    switches = (
        Offer(
            f"switch-{rule.replace('_', '-')}",
            (Button(f"Turn {'off' if on else 'on'} {title.lower()}", SetSwitch(rule, not on)),),
            f"{title}: {'on' if on else 'off'}",
            text,
            rule="settings",
        )
        for rule, (title, text) in _SWITCHES.items()
        for on in [getattr(city.rules, rule)]
    )
    amounts = (
        Offer(
            f"amount-{rule.replace('_', '-')}",
            (Button(f"Set the {title.lower()}", SetAmount(rule, getattr(city.rules, rule))),),
            fields=(Field("amount", title, "number", hint=text),),
        )
        for rule, (title, text) in _AMOUNTS.items()
    )
    return (*switches, *amounts)


def _types(city: City) -> tuple[Offer, ...]:
    events = Field(
        "events", "Its 13 events", "prose", hint=f"One a line, ace to king. They meet: {listed(INCIDENTS).lower()}."
    )
    written = (
        Offer(
            f"type-{index}-{len(city.rules.types)}",
            (Button("Save", WriteType(name, "\n".join(lines))), Button("Remove", RemoveType(name), tone="danger")),
            name,
            fields=(events,),
            folded=True,
        )
        for index, (name, lines) in enumerate(city.rules.types.items())
    )
    add = Button("Add the type", WriteType("", ""))
    return (
        *written,
        Offer(f"new-type-{len(city.rules.types)}", (add,), fields=(Field("name", "Name of the type"), events)),
    )


def sections(city: City) -> tuple[Section, ...]:
    districts = Offer(
        "districts",
        (Button("Name the districts", NameDistricts("\n".join(city.rules.districts))),),
        fields=(Field("names", "District names", "prose", hint=f"One a line: {'; '.join(QUARTERS.values())}."),),
    )
    return (
        Section("settings", "Settings", _settings(city)),
        Section("city", "Your own city", (districts,), folded=True),
        Section("types", "Your own types", _types(city), folded=True),
    )
