import re

from rules.kit.fields import AddItem, CorrectNumber
from rules.kit.relationships import CorrectRelationship
from rules.registry import GAMES
from tests.rules.tall_tales import TALL_TALES
from tests.tables.readers import Reader, every_page, exported, imported
from tests.tables.stored import Stored


def test_a_game_that_only_declares_its_fields_has_a_whole_history(monkeypatch, loaded_dice):
    monkeypatch.setitem(GAMES, TALL_TALES.slug, TALL_TALES)
    stored = Stored(TALL_TALES.slug)
    loaded_dice.force(6)
    stored.press_first(2)
    stored.press_first(2)
    stored.move(1, CorrectNumber(1, "renown", 9))
    stored.move(1, AddItem(1, "doubts", 0, "burned, badly"))
    stored.move(1, CorrectRelationship(1, "Old Meg", "heckler"))
    for campaign in (stored.campaign, imported(exported(stored.campaign))):
        reader = Reader(campaign, 2)
        assert {reader.get(page).status_code for page in every_page(campaign)} == {200}
        life = reader.text("characters/1/")
        assert re.search("Ann pulls up a stool. Ann boasts: “[^”]+” The inn believes it.", life)
        assert "Renown began at 0 and stands at 9" in life
        assert "Doubts + burned, badly " in life
        assert "Renown 9 Doubts burned, badly Relationships Old Meg heckler" in reader.text("characters/1/sheet/")
