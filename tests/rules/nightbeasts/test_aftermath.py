import pytest

from rules.core.refusal import STALE
from rules.engine.codec import codec
from rules.nightbeasts.beast import Pool
from rules.nightbeasts.play.failing import DescribeFailure
from rules.nightbeasts.play.stakes import SetStakes
from tests.rules.nightbeasts.coven import OSRIC, Coven
from tests.rules.playing import ANN, BEN, GM


def question(play, seat):
    return next((offer for offer in play.offers(seat) if offer.key.startswith("after-")), None)


@pytest.mark.parametrize(("face", "label", "lead"), [(2, "cost", "The cost to"), (6, "extra", "And more, for")])
@pytest.mark.parametrize("seat", [ANN, GM])
def test_the_player_or_the_gm_can_take_the_suggestion_once(face, label, lead, seat):
    play = Coven()
    play.act(face, pool=Pool.HUMAN)
    offer = question(play, seat)
    assert offer.among_equals and play.labels(ANN)[0] == "Act: both dice"
    play.press(seat, f"That is the {label}")
    assert play.last_told() == f"{lead} Ilse: {offer.fiction}"
    assert (question(play, ANN), question(play, GM)) == (None, None)
    assert play.refused(seat, offer.buttons[0].command) == STALE


def test_only_its_player_and_the_gm_are_asked():
    play = Coven()
    play.act(1, 1)
    assert question(play, BEN) is None
    assert "Only that beast's player" in play.refused(BEN, question(play, ANN).buttons[0].command)


def test_typed_words_replace_the_suggestion_and_are_kept_even_when_they_come_second():
    play = Coven()
    play.act(1, 1)
    late = question(play, ANN).buttons[0].command
    play.press(GM, "That is the cost", text="The slates come down on the verger.")
    play.move(ANN, type(late)(late.beast, late.asked, late.roll, late.line, "I lose a shoe."))
    lines = play.story(BEN)[-2:]
    assert [(line.speaker, line.text) for line in lines] == [
        ("", "The slates come down on the verger."),
        ("Ilse", "I lose a shoe."),
    ]
    assert lines[0].writing.question == "What does it cost?"


def test_a_cost_said_aloud_records_no_words():
    play = Coven()
    play.act(1, 1)
    told = play.told()
    play.press(ANN, "We said it aloud")
    assert (play.told(), play.ilse.question) == (told, None)


def test_the_feeding_can_be_told_afterwards():
    play = Coven()
    play.feed(6)
    play.press(ANN, "Add to the story", text="She tastes of cloves.")
    assert play.story(BEN)[-1].writing.question == "How does the feeding go?"


def test_a_condition_is_cost_enough():
    play = Coven()
    play.act(1, 1, warning="shot")
    play.press(GM, "Give the condition")
    assert question(play, GM) is None


def test_the_gm_is_asked_for_the_cost_before_the_next_scene():
    play = Coven()
    play.act(1, 1)
    play.stake(beast=OSRIC)
    play.roll(4, 1, beast=OSRIC)
    assert play.labels(GM)[0] == "That is the cost"
    play.press_first(GM)
    assert play.labels(GM)[0] == "Set the scene"


def test_what_nobody_typed_is_stored_as_nothing():
    play = Coven()
    [stakes] = play.press(ANN, "Act: both dice")
    failure = play.do(DescribeFailure, "", by=BEN)[0]
    acted = play.roll(1, 1, 6)
    assert (stakes.want, failure.failure, acted.want, acted.failure_die) == ("", "", "", 6)
    assert acted.story().text == "Ilse takes the risk, and fails."
    assert play.do(SetStakes, "bar the door", Pool.HUMAN)[0].own_words() == {"want": "bar the door"}


def test_the_stock_phrases_of_an_old_log_are_nobodys_words():
    stored = """[{"event":"stakes_set","who":[1,"Ilse"],"want":"get the upper hand","pool":"both"},
        {"event":"failure_described","who":[1,"Ilse"],"by":"Ben","failure":"It goes wrong as they said aloud."}]"""
    assert [event.own_words() for event in codec(Coven().game).read_events(stored)] == [{}, {}]


def test_after_last_rolls_a_player_is_asked_for_their_own_cost_and_the_gm_can_still_name_it():
    play = Coven()
    play.act(4, 1)
    play.stake(beast=OSRIC)
    play.roll(4, 1, beast=OSRIC)
    play.stake()
    play.press(GM, "Call last rolls")
    play.roll(1, 1)
    assert (play.labels(ANN)[0], play.prompt(GM).waiting) == ("That is the cost", "Waiting for Ilse to name the cost.")
    assert play.button(GM, "That is the cost")
    play.press_first(ANN)
    assert play.labels(GM)[0] == "Set the scene"
