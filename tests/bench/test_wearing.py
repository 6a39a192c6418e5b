"""A small seeded run of the measure of wear."""

from collections import Counter

import pytest

from rules.kit.dealing import LinesDealt
from rules.registry import GAMES
from tests.bench.wearing import Wear, campaign, seen_before


def test_repeats_are_counted_by_night():
    wear = Wear(3)
    for night, key in ((1, "a"), (1, "b"), (2, "a"), (3, "b"), (3, "c"), (3, "d"), (3, "e")):
        wear.note(night, LinesDealt(drawn={"scenes": key}))
    assert (wear.first_repeat("table scenes"), seen_before([wear], "table scenes")) == (2, 0.25)


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_a_seed_gives_one_campaign(game):
    one, again, other = (campaign(game, seed, nights=2) for seed in (1, 1, 2))
    assert one == again != other
    assert Counter(night for notes in one.repeats.values() for night, _ in notes).keys() == {1, 2}
