"""The fields of a character's sheet, and the events of the host's corrections to them."""

from functools import partial
from typing import Any, Literal

from rules.core.sheets import SheetField
from rules.engine.commands import Turn
from rules.engine.offers import by_name
from rules.kit.fields import ListField, NumberField, TextField
from rules.kit.piles import without
from rules.nightcrawl.additions import saving
from rules.nightcrawl.content import ROAD_CONDITIONS
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.play import conditions, dawn
from rules.nightcrawl.play.cash import dock_pay
from rules.nightcrawl.play.character import NUMBER_HINT, number_choices, rename, type_choices
from rules.nightcrawl.state import NUMBERS, ROAD, Character, Stage, State

GEAR_LIMIT = 50

Amount = Literal["number", "cash", "pay"]


class AmountCorrected(CharacterEvent, frozen=True, tag="amount_corrected"):
    what: Amount
    value: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {self.what: self.value}


class TypeCorrected(CharacterEvent, frozen=True, tag="type_corrected"):
    type: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"type": self.type}


class GearCorrected(CharacterEvent, frozen=True, tag="gear_corrected"):
    gear: tuple[str, ...]

    def changes(self, character: Character) -> dict[str, Any]:
        return {"gear": self.gear}


def _set_amount(what: Amount, turn: Turn[State], character: Character, value: int) -> None:
    turn.emit(AmountCorrected(character.who, what, value))


def _set_pay(turn: Turn[State], character: Character, pay: int) -> None:
    _set_amount("pay", turn, character, pay)
    dock_pay(turn, character.id)
    if turn.state.stage is Stage.DAWN:
        dawn.total_pay(turn)


def _set_conditions(turn: Turn[State], character: Character, after: tuple[str, ...]) -> None:
    for condition in without(after, *conditions.each(character)):
        conditions.gain(turn, character, condition)
    for condition in without(conditions.each(character), *after):
        conditions.lose(turn, character, condition)


FIELDS: tuple[SheetField[Character], ...] = (
    NumberField(
        "number",
        "Number",
        bounds=NUMBERS,
        chart="The number's drift between Drive and Being",
        choices=lambda city, character: number_choices(city.rules),
        hint=NUMBER_HINT,
        store=partial(_set_amount, "number"),
    ),
    NumberField("cash", "Cash", chart="Cash", store=partial(_set_amount, "cash")),
    NumberField("pay", "Tonight's pay", noun="pay", store=_set_pay),
    SheetField("goal", "Saving for", saving.label),
    ListField(
        "gear",
        "Gear",
        names={"": "Re-roll"},
        one="gear",
        limit=GEAR_LIMIT,
        hint="Its name is optional.",
        store=lambda turn, character, gear: turn.emit(GearCorrected(character.who, gear)),
    ),
    ListField(
        "conditions",
        "Conditions",
        conditions.each,
        one="a condition",
        choices=lambda city, character: by_name(ROAD_CONDITIONS.texts),
        store=_set_conditions,
    ),
    SheetField(
        "district",
        "District",
        lambda character: (None, *ROAD).index(character.district),
        names=dict(enumerate(("Home", *map(str.title, ROAD)))),
        chart="The route driven",
        route=True,
    ),
    TextField("name", "Name", heading=True, store=rename),
    TextField(
        "type",
        "Type",
        heading=True,
        choices=lambda city, character: type_choices(city.rules),
        store=lambda turn, character, name: turn.emit(TypeCorrected(character.who, name)),
    ),
)
