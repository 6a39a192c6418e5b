"""Redoing a roll and undoing written moves, through the database."""

import pytest
from msgspec.structs import replace

from rules.engine.undo import ThrowAgain
from rules.registry import GAMES
from tables.play.log import commit, load, rebuild
from tests.tables.readers import Reader, exported, imported
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]


@pytest.mark.parametrize("game", GAMES)
def test_a_roll_thrown_again_is_stored_rebuilt_and_imported_alike(game, monkeypatch):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 3)
    stored = Stored(game)
    for _ in range(3):
        while not (rolls := [roll for roll in stored.press(1).table.last_rolls.values() if roll.later]):
            pass
        stale, roll = stored.head, rolls[0]
        stored.move(1, ThrowAgain(roll.seq, len(roll.later)))
        assert load.catch_up(stale) == stored.load() == stored.head
        assert stored.campaign.entries.filter(voided=True, seq__in=(roll.seq, *roll.later)).count() > 1
    changes = stored.campaign.entries.filter(voided=False).order_by("seq").values_list("changes")
    saved = list(changes.all())
    rebuild.rebuild(stored.campaign)
    assert list(changes.all()) == saved
    copy = imported(exported(stored.campaign))
    assert stored.game.characters(load.latest(copy.pk, copy.rules).table.play) == stored.game.characters(stored.state)


def test_the_way_home_stays_in_the_story_when_going_home_is_undone():
    stored = Stored(players=["Ann"])
    while not (home := [offer for offer in stored.offers(2) if offer.key.startswith("home-")]):
        stored.press(1)
    command = replace(home[0].buttons[0].command, way_home="By the river, windows down")
    stored.move(2, command)
    stored.undo()
    text = Reader(stored.campaign, 2).text(f"characters/{command.character}/")
    assert "By the river, windows down" in text
    assert "drives home" not in text
