"""Picking a suggestion without chance, since offers are made from the state alone."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

from rules.core.text import folded

T = TypeVar("T")


def suggestion(options: Sequence[T], turn: int) -> T:
    """A different one each turn."""
    return options[turn % len(options)]


def in_turn(options: tuple[T, ...], turn: int) -> tuple[T, ...]:
    """All of them, with this turn's suggestion first."""
    first = turn % len(options)
    return options[first:] + options[:first]


def unused(names: tuple[str, ...], turn: int, taken: Iterable[str]) -> str:
    """The first name from this turn's on that is not taken, numbered once they all are."""
    used = {folded(name) for name in taken}
    candidates = (name if lap == 1 else f"{name} {lap}" for lap in count(1) for name in in_turn(names, turn))
    return next(name for name in candidates if folded(name) not in used)
