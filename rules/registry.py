"""The games that a table can play."""

from rules.engine.game import AnyGame
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightcrawl.game import NIGHTCRAWL

_GAMES: tuple[AnyGame, ...] = (NIGHTCRAWL, NIGHTBEASTS)

GAMES = {game.slug: game for game in _GAMES}
