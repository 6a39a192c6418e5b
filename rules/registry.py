"""The games that a table can play."""

from rules.game import AnyGame
from rules.nightcrawl.game import NIGHTCRAWL

_GAMES: tuple[AnyGame, ...] = (NIGHTCRAWL,)

GAMES = {game.slug: game for game in _GAMES}
