"""Refusing a move, with a sentence that says why."""

from typing import TypeVar

T = TypeVar("T")

STALE = "The table has moved on since then, so nothing was done."


class Refusal(Exception):
    """A plain sentence for the sender of a move that changes nothing."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)


def found(value: T | None, otherwise: str) -> T:
    if value is None:
        raise Refusal(otherwise)
    return value
