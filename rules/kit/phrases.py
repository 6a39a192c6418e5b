"""A game's own words, which events may store, and which are left alone when a name is erased."""

from collections.abc import Iterator
from functools import cache

from msgspec import to_builtins

from rules.engine.game import AnyGame
from rules.kit.content import PLACEHOLDER
from rules.kit.game import KitGame


@cache
def phrases(game: AnyGame) -> frozenset[str]:
    """Each run of words in its content tables that no placeholder interrupts."""
    tables = game.content.values() if isinstance(game, KitGame) else ()
    return frozenset(_runs([to_builtins(table.lines) for table in tables]))


def _runs(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from (run.strip(" .,") for run in PLACEHOLDER.split(value)[::2])
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _runs(each)
