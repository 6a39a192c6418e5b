"""What a drawer weighs, which must not grow with the cast."""

import pytest
from msgspec.structs import replace

from rules.registry import GAMES
from rules.shared.drawers import LISTED, contents
from rules.shared.seating.cast import CHARACTER_LIMIT
from tables.play.log.load import Version
from tables.play.render.html import Renderer
from tables.play.render.screens import Screens
from tests.rules.playing import ANN, GM, Playing

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


def with_cast(game, count):
    """Copies of one character, since making hundreds takes a while."""
    play = Playing(game, players=1)
    number = play.make_character(ANN)
    cast = game.characters(play.state)
    cast |= {id: replace(cast[number], id=id, name=f"Marguerite {id}") for id in range(2, count + 1)}
    play.table = replace(play.table, cast=dict.fromkeys(cast, play.table.cast[number]))
    return play


@every_game
def test_a_gms_drawers_stay_small_with_the_largest_cast(game):
    screens = Screens(Version(0, game, 0, with_cast(game, CHARACTER_LIMIT).table))
    for drawer in ("corrections", "seats"):
        assert len(Renderer().slot(screens.drawer(screens.actors[GM], drawer)).encode()) < 50_000


@every_game
@pytest.mark.parametrize(("drawer", "prefix"), [("corrections", "correct-"), ("seats", "cast-")])
def test_a_small_cast_is_listed_and_of_a_large_one_any_can_be_picked(game, drawer, prefix):
    def shown(play, picked=""):
        sections = contents(game, play.table, play.actor(GM), drawer + picked)
        return [int(one.key.removeprefix(prefix)) for one in sections if one.key.startswith(prefix)]

    assert shown(with_cast(game, LISTED)) == [1, 2, 3, 4, 5, 6]
    large = with_cast(game, LISTED + 1)
    assert [shown(large, picked) for picked in ("", ":7", ":8", ":x")] == [[1], [7], [1], [1]]
    assert contents(game, large.table, large.actor(ANN), "corrections:7") == ()
