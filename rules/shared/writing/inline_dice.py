"""Dice inside writing: "She waits [[d6]] hours". The text holds only the notation, so no edit can reach a result."""

import re
from random import Random

from rules.core.refusal import require
from rules.core.story import INLINE_DICE, InlineRoll
from rules.shared.free_dice import rolled
from rules.shared.notation import read_notation

ROLL_LIMIT = 10

# Other double brackets, such as a wiki's links, stay text.
_LIKE_DICE = re.compile(r"(?<![^\W\d])[dwtkдкｄ] ?(?:[\d%]|f\b)", re.IGNORECASE)


def asked_for(text: str) -> list[str]:
    return [match[1] for match in INLINE_DICE.finditer(text) if _LIKE_DICE.search(match[1])]


def roll_inline(text: str, chance: Random) -> tuple[str, tuple[InlineRoll, ...]]:
    """The text with each roll's notation in its usual form, and the rolls. A label becomes part of the text."""
    require(len(asked_for(text)) <= ROLL_LIMIT, f"Nothing was sent. A message holds at most {ROLL_LIMIT} rolls.")
    rolls = []

    def roll(match: re.Match[str]) -> str:
        if not _LIKE_DICE.search(match[1]):
            return match[0]
        dice = rolled(read_notation(match[1]), chance)
        rolls.append(InlineRoll(dice.notation, dice.dice, dice.result, dice.outcome()))
        return f"[[{dice.notation}]] {dice.label}".rstrip()

    return INLINE_DICE.sub(roll, text), tuple(rolls)
