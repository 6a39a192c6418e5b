"""A seeded run of the measure of wear."""

from collections import Counter
from statistics import mean

import pytest

from rules.kit.dealing import LinesDealt
from rules.registry import GAMES
from tests.bench.wearing import Wear, campaign, seen_before

FRESH = {
    "nightcrawl": ("complication_arose.text", "obstacle_met.scene", "call_answered.scene", "call_answered.angle"),
    "nightbeasts": ("scene_set.text", "fed.victim"),
}
GM_CLICKS = {"nightcrawl": 28, "nightbeasts": 7.5}  # a night. Nightcrawl's host plays a character too.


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


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_the_tenth_night_is_as_good_as_the_first(game):
    # As many as the benchmark plays, since one campaign's clicks stray by two or three a night with its dice.
    campaigns = [campaign(game, seed) for seed in range(10)]
    sources = {source for wear in campaigns for source in wear.seen}
    assert sources >= set(FRESH[game.slug])
    assert {source: share for source in FRESH[game.slug] if (share := seen_before(campaigns, source)) >= 0.2} == {}
    for wear in campaigns:
        assert wear.first_repeat("complication_arose.text") > 10
        assert all(held.total() == len(held) <= 8 for held in wear.conditions)
        assert wear.open_threads < 12
    assert mean(wear.gm_clicks / wear.nights for wear in campaigns) <= GM_CLICKS[game.slug]
