"""Dice and draws. The source of chance is always handed in."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from rules.engine.refusal import require
from rules.engine.text import count

T = TypeVar("T")


class Dice:
    """The chance available to one move. Faces entered from physical dice stand in for its open rolls."""

    def __init__(self, source: Random, entered: Sequence[int] = ()) -> None:
        self.source = source
        self.entered = entered
        self.entered_used = 0

    def roll(self, dice: int = 1, sides: int = 6) -> tuple[int, ...]:
        if not self.entered:
            return tuple(self.source.randint(1, sides) for _ in range(dice))
        needed = self.entered_used + dice
        faces = tuple(self.entered[self.entered_used : needed])
        require(
            len(faces) == dice,
            f"This roll needs {count(needed, 'die', 'dice')}, and the physical dice entered for you are "
            f"{len(self.entered)}. Ask for them to be entered again, or cleared.",
        )
        require(max(faces) <= sides, f"A physical die was entered as {max(faces)}, but this one has {sides} sides.")
        self.entered_used = needed
        return faces

    def die(self) -> int:
        return self.roll()[0]

    def secret_die(self) -> int:
        """A die that the mover must not know, so never one of their physical dice."""
        return self.source.randint(1, 6)

    def pick(self, options: Sequence[T]) -> T:
        return self.source.choice(options)

    @property
    def spent(self) -> bool:
        """Whether physical dice have run out, so that a move which rolls on by itself should stop."""
        return bool(self.entered) and self.entered_used == len(self.entered)
