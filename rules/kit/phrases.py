"""A game's own words, which events may store, and which are left alone when a name is erased."""

from functools import cache

from msgspec import to_builtins

from rules.engine.game import AnyGame
from rules.kit.content import PLACEHOLDER, texts_in
from rules.kit.game import KitGame


@cache
def phrases(game: AnyGame) -> frozenset[str]:
    """Each run of words in its content tables that no placeholder interrupts."""
    tables = game.content.values() if isinstance(game, KitGame) else ()
    texts = texts_in([to_builtins(table.lines) for table in tables])
    return frozenset(run.strip(" .,") for text in texts for run in PLACEHOLDER.split(text)[::2])
