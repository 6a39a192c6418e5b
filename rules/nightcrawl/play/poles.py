"""Drive and Being: testing one with two dice, and the odds."""

from typing import Any

from rules.core.story import Die, Kind, Line
from rules.core.text import percent
from rules.engine.commands import Turn
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.state import Character, HouseRules, Pole, Roll, State, Target


def target(rules: HouseRules, pole: Pole, number: int) -> Target:
    return Target(pole, number, at_most=(pole is Pole.DRIVE) != rules.low_number_drives)


def towards(rules: HouseRules, pole: Pole, number: int) -> int:
    """The number one point on, in the direction that improves this pole."""
    return number + 1 if target(rules, pole, number).at_most else number - 1


def _faces_that_hit(target: Target) -> int:
    return target.number if target.at_most else 7 - target.number


# Each is by how many of a die's faces are a success.
_WAYS = [((6 - hits) ** 2, 2 * hits * (6 - hits), hits**2) for hits in range(7)]
_CHANCES = [percent(36 - none, 36) for none, _, _ in _WAYS]
_ODDS = [
    f"{percent(two, 36)} two successes, {percent(one, 36)} one, {percent(none, 36)} none" for none, one, two in _WAYS
]


def ways(target: Target) -> tuple[int, int, int]:
    """Of the 36 rolls, how many give no success, one and two."""
    return _WAYS[_faces_that_hit(target)]


def chance(target: Target) -> str:
    """Of at least one success."""
    return _CHANCES[_faces_that_hit(target)]


def odds(target: Target) -> str:
    return _ODDS[_faces_that_hit(target)]


def both_chances(rules: HouseRules, number: int) -> str:
    return ", ".join(f"{pole} {chance(target(rules, pole, number))}" for pole in Pole)


def dice_of(roll: Roll, kept: int | None = None) -> tuple[Die, ...]:
    return tuple(
        Die(face, mark="success" if roll.target.met_by(face) else "miss", fresh=index != kept)
        for index, face in enumerate(roll.faces)
    )


def result(roll: Roll) -> str:
    successes = ("no successes", "one success", "two successes")[roll.successes]
    return f"{roll.faces[0]} and {roll.faces[1]}, {successes}{', and doubles' if roll.doubles else ''}"


def roll_line(lead: str, roll: Roll, kept: int | None = None) -> Line:
    text, dice = f"{lead}: {result(roll)}.", dice_of(roll, kept)
    return Line(text, Kind.ROLL, dice, tone="good" if roll.successes == 2 else "" if roll.successes else "bad")


class Tested(CharacterEvent, frozen=True, tag="tested"):
    reveals = True
    roll: Roll
    purpose: str  # "to prepare", "in Clubs"

    def changes(self, character: Character) -> dict[str, Any]:
        return {"roll": self.roll}

    def tell(self) -> tuple[Line, ...]:
        return (roll_line(f"{self.who} tests {self.roll.target.pole} {self.purpose}", self.roll),)


class DiceStood(CharacterEvent, frozen=True, tag="dice_stood"):
    """The dice are final."""

    complication: bool

    def changes(self, character: Character) -> dict[str, Any]:
        complication = character.roll if self.complication else character.complication
        return {"roll": None, "stakes": (), "complication": complication}


def roll_test(turn: Turn[State], character: Character, pole: Pole, purpose: str) -> Roll:
    first, second = turn.dice.roll(2)
    roll = Roll(target(turn.state.rules, pole, character.number), (first, second))
    turn.emit(Tested(character.who, roll, purpose))
    return roll


def let_stand(turn: Turn[State], character: Character, roll: Roll) -> None:
    turn.emit(DiceStood(character.who, roll.doubles))


def could_improve(character: Character, roll: Roll) -> bool:
    """Whether the player might want to spend gear on this roll before it is applied."""
    return bool(character.gear) and (roll.successes < 2 or roll.doubles)
