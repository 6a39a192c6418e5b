"""Dice and draws. The source of chance is always handed in."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from rules.core.refusal import require
from rules.core.text import count, folded

T = TypeVar("T")

ENTERED_LIMIT = 20


def read_faces(typed: str) -> tuple[int, ...]:
    digits = re.sub(r"and|[\s,;+&/-]", "", folded(typed))
    require(re.fullmatch("[1-6]+", digits), "Type the faces that came up, each from 1 to 6, like this: 3 5.")
    require(len(digits) <= ENTERED_LIMIT, f"Enter at most {ENTERED_LIMIT} dice at a time.")
    return tuple(map(int, digits))


class Dice:
    """One move's six-sided dice and draws. Faces entered from physical dice stand in for its open rolls."""

    def __init__(self, source: Random, entered: Sequence[int] = ()) -> None:
        self.source = source
        self.entered = entered
        self.rolled: tuple[int, ...] = ()  # every face so far, but for secret dice

    def roll(self, dice: int = 1) -> tuple[int, ...]:
        if self.entered:
            needed = len(self.rolled) + dice
            faces = tuple(self.entered[len(self.rolled) : needed])
            require(
                len(faces) == dice,
                f"This roll needs {count(needed, 'die', 'dice')}, not the {len(self.entered)} entered for it. "
                "They must be entered again, or cleared.",
            )
        else:
            faces = tuple(self.source.randint(1, 6) for _ in range(dice))
        self.rolled += faces
        return faces

    def die(self) -> int:
        return self.roll()[0]

    def secret_die(self) -> int:
        """A die that never uses up a physical one, whose face the mover would know."""
        return self.source.randint(1, 6)

    def seed(self) -> int:
        """A seed for shuffling. It is never 0, which means that there is none yet."""
        return self.source.getrandbits(48) + 1

    def pick(self, options: Sequence[T]) -> T:
        return self.source.choice(options)

    @property
    def spent(self) -> bool:
        """Whether physical dice have run out, so that a move which rolls on by itself should stop."""
        return bool(self.entered) and len(self.rolled) == len(self.entered)
