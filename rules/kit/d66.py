"""Rolling d66 on a table of up to 36 lines, each as likely as the next."""

from collections.abc import Sequence
from itertools import product

from rules.core.dice import Dice

ROLLS = tuple(product(range(1, 7), repeat=2))


def roll_d66(dice: Dice, lines: Sequence[str]) -> tuple[int, int, str]:
    """The tens, the units and the line. A roll that is left over after the last line is rolled again."""
    while True:
        tens, units = dice.roll(2)
        place = ROLLS.index((tens, units)) // (len(ROLLS) // len(lines))
        if place < len(lines):
            return tens, units, lines[place]


def d66_labels(length: int) -> tuple[str, ...]:
    """The rolls that give each line: "11", or "11–13"."""
    each, names = len(ROLLS) // length, [f"{tens}{units}" for tens, units in ROLLS]
    spans = (names[place * each : (place + 1) * each] for place in range(length))
    return tuple(span[0] if each == 1 else f"{span[0]}–{span[-1]}" for span in spans)
