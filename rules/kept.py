"""A move changes one character and every seat is shown them all, so what is made from a character is kept with it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def kept(make: F) -> F:
    """Keep the latest result on the first argument, a frozen struct with a dict, for as long as the others are equal.

    It goes when that struct does, however many tables there are. Neither it nor the others may refer to the struct.
    """
    name = f"{make.__module__}.{make.__name__}"

    @wraps(make)
    def keeping(owner: Any, *others: Any) -> Any:
        held = owner.__dict__.get(name)
        if held is None or held[0] != others:
            held = owner.__dict__[name] = others, make(owner, *others)
        return held[1]

    return cast(F, keeping)
