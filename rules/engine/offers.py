"""The moves open to a seat, and the panels of its screen. All are values: what is equal is not sent again.

A move makes hundreds, and none is part of a cycle, so the garbage collector is spared them.
"""

from collections.abc import Hashable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from rules.core.cards import Card
from rules.core.story import Die
from rules.engine.commands import Command


class Choice(Struct, frozen=True, gc=False):
    value: str | int
    label: str
    hint: str = ""


def by_name(names: Iterable[str]) -> tuple[Choice, ...]:
    """Choices that read as what they send, each once."""
    return tuple(Choice(name, name) for name in dict.fromkeys(names))


class Field(Struct, frozen=True, gc=False):
    """Lets the player edit one attribute of a command, and starts at the value in the offer's first button."""

    name: str
    label: str
    # "switch" edits a bool and "checks" a tuple; "radio", "select" and "checks" need choices.
    kind: Literal["text", "prose", "number", "radio", "select", "switch", "checks"] = "text"
    choices: tuple[Choice, ...] = ()  # for "text", these are suggestions
    hint: str = ""
    base: str = ""  # the command's attribute for the text that an edit began from, if edits are merged
    fold: str = ""  # neighbours with one title are folded away under it; for optional writing, repeat the label


class Button(Struct, frozen=True, gc=False):
    label: str
    command: Command  # complete as it stands; the offer's fields overwrite the attributes that they name
    hint: str = ""  # the odds or the price, in a few words
    # "another" asks for a different fiction. It is drawn small after the others, and is never an offer's first button.
    tone: Literal["", "quiet", "danger", "another"] = ""
    confirm: str = ""  # a question asked before the move is sent


class Offer(Struct, frozen=True, gc=False):
    """One decision, shown as one form."""

    # Unique on the screen and fit for an element id. What was typed survives for as long as the key is the same.
    key: str
    buttons: tuple[Button, ...]
    title: str = ""
    text: str = ""  # the price, or what is at stake, in a line
    fields: tuple[Field, ...] = ()
    dice: tuple[Die, ...] = ()
    cards: tuple[Card, ...] = ()
    rule: str = ""  # an anchor on the game's rules page
    folded: bool = False  # shows only its title until opened
    figure: "Panel | None" = None  # a picture above the title, drawn by one of the game's own macros
    fiction: str = ""  # what happens in the story; it is set large, between a small title and the price
    among_equals: bool = False  # a story choice, in which no button is highlighted
    links: tuple[tuple[str, str], ...] = ()  # beside the buttons: each a label, and an address relative to the table

    @property
    def folds(self) -> list[tuple[str, list[tuple[Field, object]]]]:
        """Runs of fields with the values that they start at. Each has the title that it is folded under, or none."""
        command, runs = self.buttons[0].command, groupby(self.fields, attrgetter("fold"))
        return [(title, [(field, getattr(command, field.name)) for field in run]) for title, run in runs]

    @property
    def toned_buttons(self) -> list[tuple[Button, str]]:
        """In the order that they are drawn. The first is "primary", unless it has a tone or is among equals."""
        toned: list[tuple[Button, str]] = [(button, button.tone) for button in self.buttons if button.tone != "another"]
        if toned and not (self.among_equals or toned[0][1]):
            toned[0] = toned[0][0], "primary"
        return toned + [(button, button.tone) for button in self.buttons if button.tone == "another"]


class Prompt(Struct, frozen=True, gc=False):
    """What a seat can do now."""

    offers: tuple[Offer, ...] = ()  # "Your move": the natural next step is the first button
    waiting: str = ""  # with no offers, a sentence that says for whom
    extras: tuple[Offer, ...] = ()  # open, but nobody is waiting for them; shown outside "Your move"


class Picker(Struct, frozen=True, gc=False):
    """Chooses whose forms a drawer shows."""

    options: tuple[tuple[int, str], ...]  # each a number and a label
    picked: int


class Section(Struct, frozen=True, gc=False):
    """A group of offers in a drawer."""

    key: str
    title: str
    offers: tuple[Offer, ...] = ()
    text: str = ""
    cards: tuple[Card, ...] = ()
    folded: bool = False
    items: tuple[str, ...] = ()  # a list in plain text, shown above the offers
    picker: Picker | None = None


class Panel(Struct, frozen=True, gc=False):
    """A part of the screen that is rendered and sent by itself."""

    id: str  # of the element that wraps it
    macro: str  # "folder/template.html:macro", which is called with `data`
    data: Hashable
    beside: bool = False  # a panel of the board that lies under "Your move", and not above the story
    # Sent by themselves when nothing else has changed. The macro is given their HTML after `data`.
    parts: tuple["Panel", ...] = ()
