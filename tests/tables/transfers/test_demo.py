"""The demo's words were written for what its dice, cards and suggestions do, so its story is pinned."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from rules.core.story import Voice
from rules.registry import GAMES
from tables.transfers.demo import script
from tests.tables.readers import Reader

pytestmark = pytest.mark.django_db

PINNED = Path(__file__).parent / "demo_stories"


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_story_reads_as_it_was_written(game, tmp_path):
    reader = Reader(script.build(game, script.read(game)).campaign, 2)
    story = "\n".join(reader.html(f"nights/{night}.md") for night in (1, 2))
    pinned, now = PINNED / f"{game.slug}.md", tmp_path / f"{game.slug}.md"
    now.write_text(story, encoding="utf-8")
    advice = f"Read {now}. If the words still fit what happens, copy it to {pinned}; if not, mend the script."
    assert story == pinned.read_text(encoding="utf-8"), advice


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_it_shows_every_voice_and_a_world_that_keeps_its_secrets(game):
    story = script.read(game)
    written = [line.writing for record in script.perform(game, story)[0].log for line in record.lines if line.writing]
    assert {each.voice for each in written} == set(Voice)
    campaign = script.build(game, story).campaign
    assert sorted(campaign.pages.exclude(text="").values_list("name", flat=True)) == sorted(
        page.name for page in story.pages
    )
    reader = Reader(campaign, 2)
    book, world = reader.text("book/"), reader.text(f"{reader.table}world/")
    assert all(part in book for part in ("she/her", "Backstory", "Night 2 :", "Epilogue"))
    assert [page.name in world for page in story.pages] == [not page.hidden for page in story.pages]


@pytest.mark.parametrize(("dice", "fault"), [([1], "more dice than the script has"), ([1] * 9, "unused")])
def test_a_step_must_roll_exactly_its_dice(dice, fault):
    game = GAMES["nightbeasts"]
    step = {"by": "Ines", "move": "make_beast", "name": "Quill", "age": "Fresh", "dice": [2, 3, *dice]}
    with pytest.raises(RuntimeError, match=fault):
        script.perform(game, replace(script.read(game), steps=[step]))
