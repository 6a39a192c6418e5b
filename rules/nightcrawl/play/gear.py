"""Gear: a second throw of one die, while a Night test has yet to take effect."""

from typing import Any

from rules.core.refusal import STALE, found, require
from rules.core.story import Line
from rules.core.text import Name, count, percent
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.piles import without
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CharacterEvent, Decision, key
from rules.nightcrawl.play import obstacles, poles, travel
from rules.nightcrawl.state import Character, City, Roll, State

UNNAMED = "Gear re-roll"


def choices(character: Character) -> tuple[Choice, ...]:
    return tuple(Choice(item, item or UNNAMED) for item in dict.fromkeys(character.gear))


def labels(character: Character) -> tuple[str, ...]:
    unnamed = character.gear.count("")
    return (*filter(None, character.gear), *([count(unnamed, "re-roll")] if unnamed else []))


class DieRerolled(CharacterEvent, frozen=True, tag="die_rerolled"):
    reveals = True
    gear: str
    die: int
    before: int
    roll: Roll

    def changes(self, character: Character) -> dict[str, Any]:
        return {"gear": without(character.gear, self.gear), "roll": self.roll}

    def tell(self) -> tuple[Line, ...]:
        gear = f"gear ({mid_sentence(self.gear)})" if self.gear else "gear"
        return (poles.roll_line(f"{self.who} spends {gear} to re-roll the {self.before}", self.roll, 1 - self.die),)


class Reroll(Decision, frozen=True, tag="reroll"):
    die: int
    gear: Name = ""

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return bool(character.roll and character.gear)

    def answer(self, turn: Turn[State], character: Character) -> None:
        before = found(character.roll, STALE)
        require(self.die in (0, 1), "A test has only two dice.")
        require(self.gear in character.gear, f"{character.who} does not have that gear.")
        face = turn.dice.die()
        roll = Roll(before.target, (before.faces[0], face) if self.die else (face, before.faces[1]))
        turn.emit(DieRerolled(character.who, self.gear, self.die, before.faces[self.die], roll))
        character = turn.state.characters[character.id]
        if character.stakes:
            obstacles.settle_if_no_choice(turn, character, roll)
        else:
            travel.settle_if_clean(turn, character, roll)


def offer(character: Character, roll: Roll) -> Offer:
    hit = percent(sum(map(roll.target.met_by, range(1, 7))), 6)
    missed = [die for die, face in enumerate(roll.faces) if not roll.target.met_by(face)]
    buttons = tuple(
        Button(
            f"Re-roll {'a' if roll.doubles else 'the'} {roll.faces[die]}",
            Reroll(*character.at, die, character.gear[0]),
            f"Needs {roll.target}: {hit}",
        )
        for die in ([0] if roll.doubles else missed)
    )
    return Offer(
        key("reroll", character),
        buttons,
        "Spend gear?",
        f"You rolled {poles.result(roll)}. You have {count(len(character.gear), 're-roll')}, good until Dawn.",
        (Field("gear", "Gear that applies", "select", choices(character)),) if any(character.gear) else (),
        poles.dice_of(roll),
        rule="gear",
    )
