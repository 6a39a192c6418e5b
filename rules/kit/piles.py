"""Tuples that can hold one thing twice: cards with a second deck open, gear and conditions."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def without(pile: Iterable[T], *gone: T) -> tuple[T, ...]:
    """Less one copy of each that is there."""
    left = list(pile)
    for item in gone:
        if item in left:
            left.remove(item)
    return tuple(left)
