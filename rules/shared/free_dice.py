"""Any dice, for any reason, apart from the game's own rolls."""

from random import Random
from typing import Any, Literal

from msgspec.structs import replace

from rules.core.story import Audience, Die, Kind, Line
from rules.core.text import Phrase, count, isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.shared.formula import Notation
from rules.shared.notation import EXAMPLES, read_notation


class DiceRolled(Event, frozen=True, tag="dice_rolled"):
    lasting = reveals = True
    written = {"label": ""}
    seat: int
    name: str
    notation: str
    label: str
    dice: tuple[Die, ...]
    result: int
    secret: bool = False

    # What was compared with a target. Early logs lack this, and show a counted roll only by its dice's marks.
    compared: Literal["", "dice", "total"] = ""
    met: bool = False  # whether a compared total met the target

    def outcome(self) -> str:
        counted = any(die.mark in ("success", "miss") for die in self.dice)
        result = count(self.result, "success", "successes") if counted else str(self.result)
        faces = listed(f"{die.face} (dropped)" if die.mark == "dropped" else die.face for die in self.dice)
        source = "" if faces == result else f", from {faces}"
        if self.compared == "total":
            return f"{'success' if self.met else 'failure'}, with a total of {result}{source}"
        if self.compared == "dice":
            total = sum(die.face for die in self.dice if die.mark != "dropped")
            return f"{result}, counted die by die{source} ({total} in all)"
        return result + source

    def tell(self) -> tuple[Line, ...]:
        outcome = self.outcome()
        label = f" for “{isolated(self.label)}”" if self.label else ""
        name = isolated(self.name)
        if not self.secret:
            return (Line(f"{name} rolls {self.notation}{label}: {outcome}.", Kind.ROLL, self.dice),)
        readers = Audience((self.seat,), gms=True)
        return (
            Line(f"{name} rolls in secret.", Kind.ROLL),
            Line(f"{name}'s {self.notation}{label}: {outcome}.", Kind.ROLL, self.dice, audience=readers),
        )


def rolled(notation: Notation, chance: Random) -> DiceRolled:
    """Rolls the dice. The caller fills in the seat and its name."""
    dice, result = notation.roll(chance)
    roll = DiceRolled(0, "", str(notation), notation.label, dice, result)
    if notation.counts:
        return replace(roll, compared="dice")
    return replace(roll, compared="total", met=notation.target.met_by(result)) if notation.target else roll


def roll_freely(turn: Turn[Any], typed: str, secret: bool) -> None:
    # Physical dice are kept for the game's next roll.
    roll = rolled(read_notation(typed), turn.dice.source)
    turn.emit(replace(roll, seat=turn.actor.seat, name=turn.actor.name, secret=secret))


class RollDice(Command, frozen=True, tag="roll_dice"):
    access = Access.SEATED
    dice: Phrase
    secret: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        roll_freely(turn, self.dice, self.secret)


def section(gm_title: str) -> Section:
    roll = Offer(
        "free-roll",
        (
            Button("Roll", RollDice("2d6")),
            Button("Roll in secret", RollDice("2d6", secret=True), f"you and the {gm_title}", "quiet"),
        ),
        fields=(Field("dice", "What to roll", hint=EXAMPLES),),
    )
    return Section(
        "free-dice",
        "Dice",
        (roll,),
        "In the message box, /roll 2d6 rolls, /secret 2d6 rolls in secret, and /w with a name whispers.",
    )
