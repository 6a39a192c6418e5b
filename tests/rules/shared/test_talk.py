import pytest

from rules.core.refusal import Refusal
from rules.core.sheets import Status
from rules.core.table import Role
from rules.engine.codec import codec
from rules.nightcrawl.game import NIGHTCRAWL
from rules.nightcrawl.play.character import MakeCharacter
from rules.shared.physical import EnterDice
from rules.shared.safety import Pause
from rules.shared.seating.lending import LendCharacter, SetStatus
from rules.shared.seating.roles import LeaveTable
from rules.shared.writing.talk import Say
from tests.rules.playing import ANN, BEN, GM, Playing


def readers(play, words):
    return [play.table.seats[seat].name for seat in play.seats if any(words in text for text in play.told(seat))]


def test_everyone_hears_talk_even_from_a_spectator_at_a_paused_table(play):
    sam = play.join("Sam", Role.SPECTATOR)
    play.move(ANN, Pause())
    play.move(sam, Say("\\o/ and/or hello"))
    assert readers(play, "\\o/ and/or hello") == ["Gwen", "Ann", "Ben", "Sam"]
    assert play.refused(ANN, Say("/r 2d6")) == "The table is paused."


@pytest.mark.parametrize(
    "typed", ["/roll 2d6+1 sneak", "/R 2D6 + 1 sneak", " / r 2d6+1 sneak", "/r2d6+1 sneak", "／ｒ　２ｄ６＋１ sneak"]
)
def test_a_roll_is_told_with_its_dice(play, typed):
    play.force(3, 4)
    play.move(ANN, Say(typed))
    assert play.told(BEN)[-1] == "Ann rolls 2d6 + 1 for “sneak”: 8, from 3 and 4."


def test_a_free_roll_leaves_physical_dice_for_the_game_and_cannot_be_undone(play):
    play.move(GM, EnterDice(ANN, "6 6"))
    play.force(1, 4)
    play.move(ANN, Say("/r 2d6<=3"))
    assert play.told()[-1] == "Ann rolls 2d6<=3: 1 success, counted die by die, from 1 and 4 (5 in all)."
    assert play.table.entered_dice == {ANN: (6, 6)}
    assert play.table.last_move.seq < len(play.log)


@pytest.mark.parametrize(
    ("typed", "faces", "told"),
    [
        ("2d6>=7", (6, 4), "2d6>=7: success, with a total of 10, from 6 and 4."),
        ("d20+5>=15", (9,), "d20 + 5>=15: failure, with a total of 14, from 9."),
        ("d20>=15", (15,), "d20>=15: success, with a total of 15."),
        ("total 2d6<=3", (1, 4), "total 2d6<=3: failure, with a total of 5, from 1 and 4."),
    ],
)
def test_a_roll_says_that_its_total_was_compared(play, typed, faces, told):
    play.force(*faces)
    play.move(ANN, Say(f"/r {typed}"))
    assert play.told()[-1] == f"Ann rolls {told}"


def test_a_roll_stored_by_an_earlier_release_reads_as_it_did(play):
    stored = """[{"event": "dice_rolled", "seat": 2, "name": "Ann", "notation": "2d6>=7", "label": "", "result": 0,
        "dice": [{"face": 6, "mark": "miss"}, {"face": 4, "mark": "miss"}]}]"""
    [rolled] = codec(play.game).read_events(stored)
    assert rolled.tell()[0].text == "Ann rolls 2d6>=7: 0 successes, from 6 and 4."


def test_the_notice_of_a_secret_roll_gives_nothing_away(play):
    play.force(17)
    play.move(ANN, Say("/secret d20 poison"))
    assert readers(play, "d20 for “poison”: 17") == ["Gwen", "Ann"]
    assert (play.told(BEN)[-1], play.story(BEN)[-1].dice) == ("Ann rolls in secret.", ())


@pytest.mark.parametrize(
    ("typed", "hearer"),
    [
        ("/w ben psst", "Ben"),
        ("/WHISPER @Ben, psst", "Ben"),
        ("\\w Ben psst", "Ben"),
        ("/w gm psst", "Gwen"),
        ("/w mary  jane psst", "Mary Jane"),
        ("/w Mary psst", "Mary Jane"),
        ("/w Cho: psst", "Cho"),
        ('/w "Cho" psst', "Cho"),
        ("/w Cho Min: psst", "Cho Min"),
        ("/w “cho min” psst", "Cho Min"),
        ("/w ЮЛЯ psst", "Юля"),
    ],
)
def test_a_whisper_reaches_only_the_person_named(play, typed, hearer):
    for name in ("Mary Jane", "Cho", "Cho Min", "Юля"):
        play.join(name)
    play.move(ANN, Say(typed))
    assert set(readers(play, "psst")) == {"Ann", hearer}
    assert play.told(ANN)[-1] == "psst"


@pytest.mark.parametrize(
    "typed",
    ["/wisper Ben psst", "/w Bne psst", "/w Ben", "/w", "/", "//x", "/roll", "/roll psst", "／x psst", "/wBen psst"],
)
def test_a_command_that_cannot_be_read_is_never_said_aloud(play, typed):
    assert isinstance(play.attempt(ANN, Say(typed)), Refusal)


@pytest.mark.parametrize("typed", ["/w Cho Min is lying", "/w Cho Mni psst", "/w gm psst"])
def test_a_name_that_could_mean_two_people_is_refused(play, typed):
    for name in ("Cho", "Cho Min", "GM"):
        play.join(name)
    assert "could mean two people" in play.refused(ANN, Say(typed))


@pytest.mark.parametrize("mark", ["\u200f", "\u200b ", "\ufeff", "\u2066"])
def test_an_invisible_mark_before_a_whisper_does_not_make_it_public(play, mark):
    play.move(ANN, Say(f"{mark}/w Ben xylophone"))
    assert readers(play, "xylophone") == ["Ann", "Ben"]


def test_a_whisper_to_a_character_reaches_whoever_plays_it_unless_a_seat_has_that_name(play):
    character = play.make_character(BEN)
    name = play.game.sheet(play.game.characters(play.state)[character]).name
    play.move(ANN, Say(f"/w {name.lower()} first"))
    play.move(BEN, LendCharacter(character, GM))
    play.move(ANN, Say(f'/w "{name}" second'))
    play.join(name, Role.PLAYER)
    play.move(ANN, Say(f"/w {name} third"))
    heard = [readers(play, words) for words in ("first", "second", "third")]
    assert heard == [["Ann", "Ben"], ["Gwen", "Ann"], ["Ann", name]]


def where_ben_plays(name):
    play = Playing(NIGHTCRAWL)
    play.join("Vic Jones")
    play.move(BEN, MakeCharacter(0, name, "Cabbie", 3))
    return play


@pytest.mark.parametrize("status", [Status.PLAYING, Status.AWAY, Status.RETIRED])
@pytest.mark.parametrize("name", ["Ann Lee", "Vic", "Host Jr"])
def test_a_characters_name_is_not_taken_for_a_seats_that_begins_alike(name, status):
    play = where_ben_plays(name)
    if status is not Status.PLAYING:
        play.move(BEN, SetStatus(1, status))
    cho = play.join("Cho")
    assert "could mean two people" in play.refused(cho, Say(f"/w {name} psst"))
    play.move(cho, Say(f"/w {name}: psst"))
    assert readers(play, "psst") == ["Ben", "Cho"]


@pytest.mark.parametrize("typed", ["/w gm psst", '/w "GM" psst'])
def test_a_character_called_gm_does_not_hear_what_is_for_the_gm(typed):
    play = where_ben_plays("GM")
    play.move(ANN, Say(typed))
    assert readers(play, "psst") == ["Gwen", "Ann"]


def test_a_whisper_to_a_character_whose_player_has_left_is_not_sent():
    play = where_ben_plays("Vic")
    play.move(BEN, LeaveTable())
    assert play.refused(ANN, Say("/w Vic: psst")).startswith("Nothing was sent")
