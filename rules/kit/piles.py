"""Tuples that can hold one thing twice: cards with a second deck open, gear and conditions."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def without(pile: Iterable[T], *gone: T) -> tuple[T, ...]:
    """The pile with one copy of each of these removed. One that is not in it is ignored."""
    left = list(pile)
    for item in gone:
        if item in left:
            left.remove(item)
    return tuple(left)
