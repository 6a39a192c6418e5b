"""Fields of a sheet that the GM can correct, with the forms and commands that do it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from rules.core.refusal import STALE, found, require
from rules.core.sheets import FALLEN, C, SheetField
from rules.core.text import Name, folded, isolated, one_line
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.piles import without
from rules.shared.corrections import Correction, correction_form, log_correction


class Correctable(SheetField[C], frozen=True, kw_only=True):
    store: Callable[[Turn[Any], C, Any], None]  # emits the game's events for a new value, or refuses it
    choices: Callable[[Any, C], tuple[Choice, ...]] = lambda view, character: ()  # is given the state, too
    noun: str = ""  # within a sentence, if that is not the label in lower case
    hint: str = ""

    @property
    def what(self) -> str:
        return self.noun or self.label.lower()

    def offers(self, view: Any, character: C) -> Iterator[Offer]:
        raise NotImplementedError

    def _setting_form(self, character: C, command: Correction, field: Field) -> Offer:
        title = f"{self.label}: {isolated(self.words(self.value(character)))}"
        return correction_form(f"{self.key}-{character.id}", title, (Button(f"Set the {self.what}", command),), field)


class NumberField(Correctable[C], frozen=True):
    """A whole number within `bounds`. Any `choices` are a narrower run of numbers."""

    def offers(self, view: Any, character: C) -> Iterator[Offer]:
        choices = self.choices(view, character)
        field = Field("value", self.label, "radio" if choices else "number", choices, self.hint)
        yield self._setting_form(character, CorrectNumber(character.id, self.key, getattr(character, self.key)), field)


class TextField(Correctable[C], frozen=True):
    """A short text: one of its `choices`, if it has any."""

    def offers(self, view: Any, character: C) -> Iterator[Offer]:
        choices = self.choices(view, character)
        hinted = any(choice.hint for choice in choices)  # a select cannot show hints
        field = Field("value", self.label, "radio" if hinted else "select" if choices else "text", choices, self.hint)
        yield self._setting_form(character, CorrectText(character.id, self.key, getattr(character, self.key)), field)


class ListField(Correctable[C], frozen=True, kw_only=True):
    """Short texts, with `choices` as suggestions. An item may be blank only if `names` has a word for that."""

    one: str  # "a condition"
    limit: int = 1_000
    unique: bool = False
    read_items: Callable[[C], tuple[str, ...]] | None = None  # if the sheet shows more than each item's name

    def items(self, character: C) -> tuple[str, ...]:
        return cast(tuple[str, ...], (self.read_items or self.value)(character))

    def offers(self, view: Any, character: C) -> Iterator[Offer]:
        items, label = self.items(character), self.one.removeprefix("a ").capitalize()

        def form(verb: str, kind: type[AddItem | RemoveItem], field: Field) -> Offer:
            command = kind(character.id, self.key, len(items), str(field.choices[0].value) if field.choices else "")
            title = f"{verb} {self.one}"
            return correction_form(f"{verb.lower()}-{self.key}-{character.id}", title, (Button(title, command),), field)

        if len(items) < self.limit:
            yield form("Add", AddItem, Field("item", label, "text", self.choices(view, character), self.hint))
        if items:
            held = tuple(Choice(item, self.words({item: times})) for item, times in Counter(items).items())
            yield form("Remove", RemoveItem, Field("item", label, "select", held))


F = TypeVar("F", bound=Correctable[Any])


class FieldCorrection(Correction, frozen=True):
    character: int
    key: str

    def target(self, turn: Turn[Any], kind: type[F]) -> tuple[F, Any]:
        """The field and the character that this command names."""
        character = turn.character(self.character)
        require(character.status not in FALLEN, f"{character.who} is {character.status}. Restore them first.")
        field = next((field for field in turn.game.fields if field.key == self.key and isinstance(field, kind)), None)
        return found(field, "A sheet has no such value."), character

    def change(self, turn: Turn[Any], field: Correctable[Any], character: Any, before: Any, after: Any) -> None:
        log_correction(turn, field.what, before, after, self.reason, character.who, lambda v: isolated(field.words(v)))
        field.store(turn, character, after)


class CorrectNumber(FieldCorrection, frozen=True, tag="correct_number"):
    value: int

    def decide(self, turn: Turn[Any]) -> None:
        field, character = self.target(turn, NumberField)
        allowed = [choice.value for choice in field.choices(turn.state, character)] or field.bounds
        require(self.value in allowed, f"{character.who}'s {field.what} runs from {allowed[0]:,} to {allowed[-1]:,}.")
        self.change(turn, field, character, field.value(character), self.value)


class CorrectText(FieldCorrection, frozen=True, tag="correct_text"):
    value: Name

    def decide(self, turn: Turn[Any]) -> None:
        field, character = self.target(turn, TextField)
        allowed = [choice.value for choice in field.choices(turn.state, character)]
        require(self.value, f"{character.who}'s {field.what} cannot be blank.")
        require(self.value in allowed or not allowed, f"There is no such {field.what} at this table.")
        self.change(turn, field, character, field.value(character), self.value if allowed else one_line(self.value))


class ListCorrection(FieldCorrection, frozen=True):
    held: int  # how long the list was, so that a doubled move adds or removes one item
    item: Name

    def decide(self, turn: Turn[Any]) -> None:
        field, character = self.target(turn, ListField)
        items = field.items(character)
        require(self.held == len(items), STALE)
        self.change(turn, field, character, items, self.edit(field, items))

    def edit(self, field: ListField[Any], items: tuple[str, ...]) -> tuple[str, ...]:
        raise NotImplementedError


class AddItem(ListCorrection, frozen=True, tag="add_item"):
    def edit(self, field: ListField[Any], items: tuple[str, ...]) -> tuple[str, ...]:
        item = next((item for item in items if folded(item) == folded(self.item)), one_line(self.item))
        require(item or "" in field.names, f"Name {field.one} to add.")
        require(not (field.unique and item in items), f"{isolated(item)} is on that sheet already.")
        require(len(items) < field.limit, f"A sheet's list of {field.what} holds at most {field.limit:,}.")
        return (*items, item)


class RemoveItem(ListCorrection, frozen=True, tag="remove_item"):
    def edit(self, field: ListField[Any], items: tuple[str, ...]) -> tuple[str, ...]:
        require(self.item in items, "That is no longer on the sheet.")
        return without(items, self.item)
