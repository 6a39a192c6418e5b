"""Real dice, rolled at someone's desk and entered by a GM for that seat's next roll."""

import re
from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import require
from rules.engine.story import Kind, Line
from rules.engine.table import Actor, Table, players
from rules.engine.text import Phrase, isolated, listed
from rules.shared.corrections import REASON, log_correction
from rules.shared.seating.seats import playing, seat_choices

ENTERED_LIMIT = 20


def _entered(table: Table[Any], seat: int, faces: tuple[int, ...]) -> Table[Any]:
    entered = {**table.entered_dice, seat: faces}
    return replace(table, entered_dice={number: dice for number, dice in entered.items() if dice})


class PhysicalDiceEntered(Event, frozen=True, tag="physical_dice_entered"):
    seat: int
    faces: tuple[int, ...]

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _entered(table, self.seat, self.faces)


class PhysicalDiceUsed(Event, frozen=True, tag="physical_dice_used"):
    seat: int
    left: tuple[int, ...]

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _entered(table, self.seat, self.left)

    def tell(self) -> tuple[Line, ...]:
        left = f" Still entered for the next roll: {listed(self.left)}." if self.left else ""
        return (Line(f"Rolled with physical dice.{left}", Kind.ROLL),)


def _enter(turn: Turn[Any], seat: int, faces: tuple[int, ...], reason: str) -> None:
    name, before = playing(turn.table, seat).name, turn.table.entered_dice.get(seat, ())
    require(faces != before, "Those dice are entered already." if faces else "No dice are entered for that seat.")
    what = f"the physical dice for {isolated(name)}'s next roll"
    log_correction(turn, what, before, faces, reason, words=listed)
    turn.emit(PhysicalDiceEntered(seat, faces))


class EnterDice(Command, frozen=True, tag="enter_dice"):
    access = Access.GM
    seat: int
    faces: Phrase
    reason: Phrase = ""

    def decide(self, turn: Turn[Any]) -> None:
        digits = re.sub(r"and|[\s,;+&/-]", "", self.faces.lower())
        require(re.fullmatch("[1-6]+", digits), "Type the faces that came up, each from 1 to 6, like this: 3 5.")
        require(len(digits) <= ENTERED_LIMIT, f"Enter at most {ENTERED_LIMIT} dice at a time.")
        _enter(turn, self.seat, tuple(map(int, digits)), self.reason)


class ClearDice(Command, frozen=True, tag="clear_dice"):
    access = Access.GM
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        _enter(turn, self.seat, (), "")


def section(table: Table[Any], actor: Actor) -> Section:
    seats = players(table)
    fields = (
        Field("seat", "Who rolls", "select", seat_choices(seats)),
        Field("faces", "Faces", hint="In the order that the game names its dice, like this: 3 5."),
        REASON,
    )
    roller = next((number for number in seats if number != actor.seat), actor.seat)
    enter = Offer("enter-dice", (Button("Enter the dice", EnterDice(roller, "")),), fields=fields)
    waiting = (
        Offer(
            f"clear-dice-{number}",
            (Button("Clear them", ClearDice(number), tone="quiet"),),
            text=f"Entered for {isolated(seats[number].name)}: {listed(faces)}.",
        )
        for number, faces in table.entered_dice.items()
        if number in seats
    )
    text = "They stand in for that person's next roll in the game, and the log marks it."
    return Section("physical-dice", "Physical dice", (enter, *waiting), text, folded=True)
