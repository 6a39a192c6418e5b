"""The host's hand on a character's sheet."""

from typing import Any, Literal

from rules.engine.commands import Command, Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.engine.refusal import require
from rules.engine.text import Name, isolated
from rules.kit.piles import without
from rules.nightcrawl.decisions import CharacterEvent, character_in
from rules.nightcrawl.play import conditions, gear, relationships
from rules.nightcrawl.play.cash import Cash
from rules.nightcrawl.play.character import number_field, rename, require_number, require_type, type_field
from rules.nightcrawl.state import Character, City, Standing, State
from rules.shared.corrections import Correction, correction_form, log_correction

GEAR_LIMIT = 50


class AmountCorrected(CharacterEvent, frozen=True, tag="amount_corrected"):
    what: Literal["number", "cash", "pay"]
    value: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {self.what: self.value}


class CorrectAmount(Correction, frozen=True, tag="correct_amount"):
    character: int
    what: Literal["number", "cash", "pay"]
    value: Cash

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        if self.what == "number":
            require_number(self.value)
        log_correction(turn, self.what, getattr(character, self.what), self.value, self.reason, character.who)
        turn.emit(AmountCorrected(character.who, self.what, self.value))


class CorrectName(Correction, frozen=True, tag="correct_name"):
    character: int
    name: Name

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        log_correction(turn, "name", isolated(character.name), isolated(self.name), self.reason, character.who)
        rename(turn, character, self.name)


class TypeCorrected(CharacterEvent, frozen=True, tag="type_corrected"):
    type: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"type": self.type}


class CorrectType(Correction, frozen=True, tag="correct_type"):
    character: int
    type: Name

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require_type(turn.state.rules, self.type)
        log_correction(turn, "type", character.type, self.type, self.reason, character.who)
        turn.emit(TypeCorrected(character.who, self.type))


class CorrectCondition(Correction, frozen=True, tag="correct_condition"):
    character: int
    give: bool
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        (conditions.gain if self.give else conditions.lose)(turn, character, self.condition)
        before, after = (", ".join(conditions.labels(one)) for one in (character, turn.state.characters[character.id]))
        log_correction(turn, "conditions", before, after, self.reason, character.who)


class GearCorrected(CharacterEvent, frozen=True, tag="gear_corrected"):
    gear: tuple[str, ...]

    def changes(self, character: Character) -> dict[str, Any]:
        return {"gear": self.gear}


class CorrectGear(Correction, frozen=True, tag="correct_gear"):
    character: int
    give: bool
    gear: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        if self.give:
            require(len(character.gear) < GEAR_LIMIT, f"A car holds at most {GEAR_LIMIT} pieces of gear.")
            turn.emit(GearCorrected(character.who, (*character.gear, self.gear)))
        else:
            require(self.gear in character.gear, f"{character.who} does not have that gear.")
            turn.emit(GearCorrected(character.who, without(character.gear, self.gear)))
        before, after = (", ".join(gear.labels(one)) for one in (character, turn.state.characters[character.id]))
        log_correction(turn, "gear", before, after, self.reason, character.who)


class CorrectRelationship(Correction, frozen=True, tag="correct_relationship"):
    character: int
    name: Name
    standing: Standing

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        relationship = relationships.named(character, self.name)
        what, before = f"standing with {isolated(self.name)}", relationship.standing if relationship else ""
        log_correction(turn, what, before, self.standing, self.reason, character.who)
        if relationship:
            relationships.change(turn, character, relationship, self.standing)
        else:
            relationships.create(turn, character, self.name, self.standing)


def offers(city: City, character: Character) -> tuple[Offer, ...]:
    one = character.id

    def single(name: str, title: str, label: str, command: Command, *fields: Field) -> Offer:
        return correction_form(f"{name}-{one}", title, (Button(label, command),), *fields)

    standings = tuple(Choice(standing.value, standing.title()) for standing in reversed(Standing))
    known = tuple(Choice(relationship.name, relationship.name) for relationship in character.relationships)
    removals = []
    if character.conditions:
        remove = CorrectCondition(one, False, next(iter(character.conditions)))
        field = Field("condition", "Condition", "select", conditions.choices(character))
        removals.append(single("cure", "Remove a condition", "Remove the condition", remove, field))
    if character.gear:
        field = Field("gear", "Gear", "select", gear.choices(character))
        removals.append(
            single("take", "Remove gear", "Remove the gear", CorrectGear(one, False, character.gear[0]), field)
        )
    return (
        single(
            "cash",
            f"Cash: {character.cash}",
            "Set the cash",
            CorrectAmount(one, "cash", character.cash),
            Field("value", "Cash", "number"),
        ),
        single(
            "pay",
            f"Tonight's pay: {character.pay}",
            "Set the pay",
            CorrectAmount(one, "pay", character.pay),
            Field("value", "Pay", "number"),
        ),
        single(
            "number",
            f"Number: {character.number}",
            "Set the number",
            CorrectAmount(one, "number", character.number),
            number_field(city.rules, "value"),
        ),
        single(
            "afflict",
            "Give a condition",
            "Give the condition",
            CorrectCondition(one, True, "Tired"),
            Field("condition", "Condition"),
        ),
        single("equip", "Give gear", "Give the gear", CorrectGear(one, True), Field("gear", "Its name (optional)")),
        *removals,
        single(
            "relationship",
            "Add or change a relationship",
            "Set the relationship",
            CorrectRelationship(one, known[0].label if known else "", Standing.TENSE),
            Field("name", "With", choices=known),
            Field("standing", "Standing", "select", standings),
        ),
        single("name", "Name", "Set the name", CorrectName(one, character.name), Field("name", "Name")),
        single(
            "type", f"Type: {character.type}", "Set the type", CorrectType(one, character.type), type_field(city.rules)
        ),
    )
