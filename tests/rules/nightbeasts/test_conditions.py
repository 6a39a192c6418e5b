import pytest

from rules.engine.refusal import STALE
from rules.engine.sheets import Status
from rules.nightbeasts.beast import Pool
from rules.nightbeasts.play.conditions import AcceptCondition, GiveCondition, ProposeCondition, WarnOfCondition
from rules.nightbeasts.play.hunger import UsePower
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN, GM


@pytest.mark.parametrize(("dice", "failure"), [((3,), ""), ((5, 6), "You slip.")])
def test_after_a_warning_the_gm_may_give_the_condition_on_a_cost_or_a_failure(dice, failure):
    play = Coven()
    play.act(*dice, pool=Pool.HUMAN, failure=failure, warning="shot")
    assert (play.ilse.conditions, play.labels(GM)[0]) == ((), "Give the condition")
    play.press_first(GM)
    assert play.ilse.conditions == ("shot",)
    assert play.refused(GM, GiveCondition(ILSE, 1, True)) == STALE


def test_the_gm_can_let_a_warned_condition_go_and_the_player_cannot():
    play = Coven()
    play.act(1, 1, warning="shot")
    assert "the GM decides" in play.refused(ANN, AcceptCondition(ILSE, 1, False))
    play.press(GM, "Let it go")
    assert (play.ilse.conditions, play.ilse.harms) == ((), ())


@pytest.mark.parametrize(("face", "warning"), [(4, "shot"), (6, "shot"), (1, "")])
def test_a_good_roll_or_one_with_no_warning_leaves_the_gm_nothing_to_give(face, warning):
    play = Coven()
    play.act(face, pool=Pool.HUMAN, warning=warning)
    assert play.refused(GM, GiveCondition(ILSE, 1, True)) == STALE


def test_a_warning_comes_before_the_roll_and_can_be_lifted():
    play = Coven()
    play.stake(warning="shot")
    play.press(GM, "Lift Ilse's warning")
    play.roll(1, 1)
    assert play.ilse.harms == ()
    assert play.refused(GM, play.current(WarnOfCondition, "shot")) == STALE


@pytest.mark.parametrize(("answer", "conditions"), [("Accept", ("rattled",)), ("Refuse", ())])
def test_a_condition_with_no_warning_needs_the_players_acceptance(answer, conditions):
    play = Coven()
    play.move(GM, ProposeCondition(ILSE, "rattled"))
    assert "only the beast's player" in play.refused(GM, GiveCondition(ILSE, 1, True))
    assert "yet to answer" in play.refused(GM, ProposeCondition(ILSE, "rattled"))
    play.press(ANN, answer)
    assert (play.ilse.conditions, play.ilse.harms) == (conditions, ())


def test_a_third_condition_removes_the_beast_from_play_alive():
    play = Coven(conditions=["shot", "shot"])
    play.act(1, 1, warning="torched")
    assert "removes Ilse from play" in play.button(GM, "Give the condition").confirm
    play.press_first(GM)
    assert play.ilse.status is Status.REMOVED
    assert play.refused(ANN, play.current(UsePower, "Flight")) == "Ilse is removed from play, and can do nothing."


def test_removal_drops_whatever_else_was_open():
    play = Coven(conditions=["shot", "rattled"])
    play.act(1, 1, warning="torched")
    play.act(1, 1, warning="staked")
    play.stake()
    play.press_first(GM)
    assert (play.ilse.conditions, play.ilse.harms, play.ilse.stakes) == (("shot", "rattled", "torched"), (), None)
