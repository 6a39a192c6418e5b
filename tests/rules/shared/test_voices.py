import pytest

from rules.core.story import Kind, Voice
from rules.core.table import Role
from rules.shared.safety import Pause
from rules.shared.writing.talk import Say
from rules.shared.writing.voices import offered
from tests.rules.playing import ANN, BEN, GM, Playing


def last(play):
    return play.story(GM)[-1]


@pytest.mark.parametrize(
    ("typed", "chosen", "voice"),
    [
        ("waits", "talk", Voice.TALK),
        ("waits", "narrator", Voice.NARRATOR),
        ("/ooc waits", "narrator", Voice.TALK),
        ("/Narrate\nwaits", "talk", Voice.NARRATOR),
        ("/ic waits", "talk", Voice.CHARACTER),
        ("/me waits", "narrator", Voice.CHARACTER),
    ],
)
def test_a_command_overrides_the_chosen_voice(play, typed, chosen, voice):
    character = play.make_character(ANN)
    name = play.game.characters(play.table.play)[character].name
    play.move(ANN, Say(typed, chosen))
    line = last(play)
    assert (line.text, line.writing.voice, line.writing.action) == ("waits", voice, typed.startswith("/me"))
    assert line.speaker == {Voice.TALK: "Ann", Voice.NARRATOR: "", Voice.CHARACTER: name}[voice]
    assert line.kind is (Kind.TALK if voice is Voice.TALK else Kind.STORY)


def test_nobody_speaks_in_a_voice_that_is_not_theirs(play):
    voice = f"character:{play.make_character(ANN)}"
    assert "no such character" in play.refused(BEN, Say("hello", voice))
    assert "can speak as an NPC" in play.refused(ANN, Say("hello", "npc", "Vera"))
    assert "Spectators" in play.refused(play.join("Sam", Role.SPECTATOR), Say("/narrate hello"))
    play.move(GM, Say("hello", "npc", "Vera"))
    assert (last(play).speaker, last(play).writing.by) == ("Vera", "Gwen")


def test_the_box_starts_as_story_only_when_solo(play):
    for table, first in ((play, "talk"), (Playing(play.game, players=0), "narrator")):
        assert offered(table.game, table.table, table.actor(GM)).first == first


def test_inline_dice_are_rolled_and_other_brackets_are_text(play):
    play.force(3, 4, 2)
    play.move(ANN, Say("[[2D6+1 sneak]] past [[Ward 9]] in [[d4]]"))
    assert last(play).text == "[[2d6 + 1]] sneak past [[Ward 9]] in [[d4]]"
    assert [roll.result for roll in last(play).writing.rolls] == [8, 2]
    assert "at most 10 rolls" in play.refused(ANN, Say("[[d6]]" * 11))
    assert "sides" in play.refused(ANN, Say("[[d1]]"))
    play.move(ANN, Pause())
    assert "paused" in play.refused(ANN, Say("[[d6]]"))
