"""A free roll, once it has been read: dice and numbers that are added and multiplied, and perhaps a target."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import prod
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from rules.core.story import Die

EXPLOSION_LIMIT = 20  # for each die; even a d2 gets this far only once in a million

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class Pool(Struct, frozen=True):
    """Dice of one kind, of which the highest or lowest few may be kept."""

    count: int
    sides: int
    keep: int
    lowest: bool = False
    explodes: bool = False
    fate: bool = False  # three sides, which show -1, 0 and 1

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    def __str__(self) -> str:
        kept = "" if self.keep == self.count else f"{'kl' if self.lowest else 'kh'}{self.keep}"
        return f"{self.count if self.count > 1 else ''}d{'F' if self.fate else self.sides}{'!' * self.explodes}{kept}"

    def roll(self, chance: Random) -> list[Die]:
        faces = [face for _ in range(self.count) for face in self._throws(chance)]
        best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.lowest)
        dropped = best_first[self.keep :] if self.keep < self.count else ()
        return [Die(face, self.sides, "dropped" if place in dropped else "") for place, face in enumerate(faces)]

    def _throws(self, chance: Random) -> list[int]:
        """One die, and those that it adds by exploding."""
        throws = [chance.randint(self.faces[0], self.faces[-1])]
        while self.explodes and throws[-1] == self.sides and len(throws) <= EXPLOSION_LIMIT:
            throws.append(chance.randint(1, self.sides))
        return throws


D66 = Pool(1, 66, 1)


class Sum(Struct, frozen=True):
    terms: tuple[tuple[int, Formula], ...]  # each with its sign, 1 or -1

    def __str__(self) -> str:
        terms = (f"{'-' if sign < 0 else '+'} {_bracketed(term)}" for sign, term in self.terms)
        return " ".join(terms).removeprefix("+ ")


class Product(Struct, frozen=True):
    factors: tuple[Formula, ...]

    def __str__(self) -> str:
        return " × ".join(map(_bracketed, self.factors))


Formula = int | Pool | Sum | Product


def _bracketed(formula: Formula) -> str:
    return f"({formula})" if isinstance(formula, Sum) else str(formula)


def largest(formula: Formula) -> int:
    """A size that the total cannot exceed, above or below zero."""
    match formula:
        case Pool():
            return formula.keep * formula.faces[-1] * (1 + EXPLOSION_LIMIT * formula.explodes)
        case Sum():
            return sum(largest(term) for _, term in formula.terms)
        case Product():
            return prod(map(largest, formula.factors))
    return formula


def _total(formula: Formula, chance: Random, rolled: list[Die]) -> int:
    """Rolls from left to right, and appends the dice to `rolled`."""
    match formula:
        case Pool():
            dice = formula.roll(chance)
            rolled += dice
            return sum(die.face for die in dice if not die.mark)
        case Sum():
            return sum(sign * _total(term, chance, rolled) for sign, term in formula.terms)
        case Product():
            return prod(_total(factor, chance, rolled) for factor in formula.factors)
    return formula


class Target(Struct, frozen=True):
    comparison: str
    number: int

    def met_by(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)

    def suits_counting(self, formula: Formula) -> bool:
        """Whether to count die by die unasked: several like dice, of which each could meet the target or miss it."""
        if not isinstance(formula, Pool) or formula.keep == 1 or formula.fate:
            return False
        return len({self.met_by(face) for face in formula.faces}) == 2


class Notation(Struct, frozen=True):
    formula: Formula
    target: Target | None = None
    counts: bool = False  # compares each die with the target, rather than the total
    label: str = ""

    def __str__(self) -> str:
        """The roll as it would be typed, without its label."""
        text = str(self.formula)
        if not self.target:
            return text
        if self.counts != self.target.suits_counting(self.formula):
            text = f"{'count' if self.counts else 'total'} {text}"
        return f"{text}{' ' * text.endswith('!')}{self.target.comparison}{self.target.number}"

    def roll(self, chance: Random) -> tuple[tuple[Die, ...], int]:
        """The dice, and their total or the number of successes."""
        if self.formula == D66:
            tens, units = Pool(2, 6, 2).roll(chance)
            return (tens, units), 10 * tens.face + units.face
        dice: list[Die] = []
        total = _total(self.formula, chance, dice)
        if not (self.counts and self.target):
            return tuple(dice), total
        marked = tuple(
            die if die.mark else replace(die, mark="success" if self.target.met_by(die.face) else "miss")
            for die in dice
        )
        return marked, sum(die.mark == "success" for die in marked)
