import pytest

from rules.registry import GAMES
from tests.rules.playing import Playing


@pytest.fixture(params=GAMES)
def play(request):
    """Gwen, Ann and Ben, at a table of each game."""
    return Playing(GAMES[request.param])
