"""A GM's say over the dice: entering real ones for a seat's next roll, and redoing a character's last."""

from typing import Any

from rules.core.dice import read_faces
from rules.core.refusal import require
from rules.core.sheets import Figure
from rules.core.story import Kind, Line
from rules.core.table import Actor, Table, Undoable, players
from rules.core.text import Phrase, count, isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.rolls import with_entered
from rules.engine.undo import TakeBackRoll, ThrowAgain
from rules.shared.corrections import REASON
from rules.shared.seating.seats import playing, seat_choices

ROLLS_LISTED = 8
NO_ROLLS = "A roll is listed here until another's move rests on it."


class PhysicalDiceEntered(Event, frozen=True, tag="physical_dice_entered"):
    written = {"reason": ""}
    seat: int
    faces: tuple[int, ...]
    by: str = ""  # empty where a correction in the same entry tells of it
    name: str = ""
    reason: str = ""

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return with_entered(table, self.seat, self.faces)

    def tell(self) -> tuple[Line, ...]:
        does = f"entered {listed(self.faces)} as" if self.faces else "cleared"
        text = f"{isolated(self.by)} {does} the physical dice for {isolated(self.name)}'s next roll."
        return (Line(f"{text} Reason: {self.reason}" if self.reason else text, Kind.CORRECTION),) if self.by else ()

    def confined(self) -> bool:
        return True


def _enter(turn: Turn[Any], seat: int, faces: tuple[int, ...], reason: str = "") -> None:
    name, before = playing(turn.table, seat).name, turn.table.entered_dice.get(seat, ())
    require(faces != before, "Those dice are entered already." if faces else "No dice are entered for that seat.")
    turn.emit(PhysicalDiceEntered(seat, faces, turn.actor.name, name, reason))


class EnterDice(Command, frozen=True, tag="enter_dice"):
    access = Access.GM
    seat: int
    faces: Phrase
    reason: Phrase = ""

    def decide(self, turn: Turn[Any]) -> None:
        _enter(turn, self.seat, read_faces(self.faces), self.reason)


class ClearDice(Command, frozen=True, tag="clear_dice"):
    access = Access.GM
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        _enter(turn, self.seat, ())


def sections(game: AnyGame, table: Table[Any], actor: Actor, shown: list[Figure]) -> tuple[Section, Section]:
    """The latest rolls can be redone, and those of the characters whose sheets are `shown`."""
    latest = sorted(table.last_rolls, key=lambda one: table.last_rolls[one].seq)[-ROLLS_LISTED:]
    rollers = sorted(table.last_rolls.keys() & {*latest, *(one.id for one in shown)})
    characters = game.characters(table.play)
    rolls = tuple(_redo(characters[one].name, table.last_rolls[one]) for one in rollers)
    earlier = " For an earlier roll, show its character below." * (len(rollers) < len(table.last_rolls))
    text = f"Everyone else's moves stay.{earlier}" if rolls else NO_ROLLS
    return Section("last-rolls", "Redo a roll", rolls, text, folded=True), _physical(table, actor)


def _redo(name: str, roll: Undoable) -> Offer:
    at = roll.seq, len(roll.later)
    return Offer(
        f"redo-{roll.seq}",
        (Button("Throw again", ThrowAgain(*at)), Button("Take it back", TakeBackRoll(*at), tone="quiet")),
        f"{isolated(name)} rolled {listed(roll.faces)}",
        f"This also takes back their {count(len(roll.later), 'move')} since." if roll.later else "",
        (Field("faces", "Set the faces (optional)", hint="Like this: 3 5. Leave it empty for fresh dice."),),
    )


def _physical(table: Table[Any], actor: Actor) -> Section:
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
