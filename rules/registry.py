"""The games that a table can play."""

from rules.game import AnyGame

_GAMES: tuple[AnyGame, ...] = ()

GAMES = {game.slug: game for game in _GAMES}
