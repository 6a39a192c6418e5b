"""Any dice, for any reason, apart from the game's own rolls."""

from typing import Any

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.story import Audience, Die, Kind, Line
from rules.engine.text import Phrase, count, isolated, listed
from rules.shared.notation import read_notation


class DiceRolled(Event, frozen=True, tag="dice_rolled"):
    lasting = reveals = True
    seat: int
    name: str
    notation: str
    label: str
    dice: tuple[Die, ...]
    result: int
    secret: bool = False

    def tell(self) -> tuple[Line, ...]:
        counted = any(die.mark in ("success", "miss") for die in self.dice)
        result = count(self.result, "success", "successes") if counted else str(self.result)
        faces = listed(f"{die.face} (dropped)" if die.mark == "dropped" else die.face for die in self.dice)
        outcome = result if faces == result else f"{result}, from {faces}"
        label = f" for “{isolated(self.label)}”" if self.label else ""
        name = isolated(self.name)
        if not self.secret:
            return (Line(f"{name} rolls {self.notation}{label}: {outcome}.", Kind.ROLL, self.dice),)
        readers = Audience((self.seat,), gms=True)
        return (
            Line(f"{name} rolls in secret.", Kind.ROLL),
            Line(f"{name}'s {self.notation}{label}: {outcome}.", Kind.ROLL, self.dice, audience=readers),
        )


def roll_freely(turn: Turn[Any], typed: str, secret: bool) -> None:
    notation = read_notation(typed)
    # Physical dice are kept for the game's next roll.
    dice, result = notation.roll(turn.dice.source)
    turn.emit(DiceRolled(turn.actor.seat, turn.actor.name, str(notation), notation.label, dice, result, secret))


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
        fields=(Field("dice", "What to roll", hint="Such as 2d6 + 1, d20 sneak past, 4d6kh3, 2d6<=3 or d66."),),
    )
    return Section(
        "free-dice",
        "Dice",
        (roll,),
        "In the message box, /roll 2d6 rolls, /secret 2d6 rolls in secret, and /w with a name whispers.",
    )
