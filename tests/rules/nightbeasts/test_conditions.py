import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.nightbeasts.beast import Pool
from rules.nightbeasts.play.conditions import GiveCondition, HarmThreatened, ImposeCondition, WarnBeast, WarnOfCondition
from rules.nightbeasts.play.failing import RuleOnThreat
from rules.nightbeasts.play.healing import GrantSleep, Heal
from rules.nightbeasts.play.hunger import UsePower
from rules.nightbeasts.play.nights import SetScene
from rules.nightbeasts.play.stakes import BackOut, SetStakes
from rules.shared.seating.lending import SetStatus
from tests.rules.nightbeasts.coven import ILSE, OSRIC, Coven
from tests.rules.playing import ANN, BEN, GM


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
    assert "Only the GM" in play.refused(ANN, GiveCondition(ILSE, 1, False))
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


def test_a_spoken_warning_is_affirmed_in_the_log_and_the_player_has_no_veto():
    play = Coven()
    play.press(GM, "I warned them", condition="a broken arm")
    assert play.told(ANN)[-2:] == ["Ilse takes a condition: a broken arm.", "The GM affirms having warned Ilse aloud."]
    assert (play.ilse.conditions, play.ilse.harms) == (("a broken arm",), ())
    assert play.refused(GM, ImposeCondition(ILSE, "a broken arm", 0)) == STALE


def test_a_beast_can_be_warned_at_any_time_and_its_next_stakes_carry_it():
    play = Coven()
    play.move(GM, WarnBeast(ILSE, "shot"))
    assert "warned of a condition: shot" in play.prompt(ANN).offers[0].text
    play.stake()
    assert play.ilse.stakes.warning == "shot"


def test_a_written_warning_needs_no_affirming_and_is_spent_by_its_condition():
    play = Coven()
    play.move(GM, WarnBeast(ILSE, "shot"))
    play.press(GM, "I warned them")
    assert (play.ilse.conditions, play.ilse.looming.warning) == (("shot",), "")
    assert not any("aloud" in line for line in play.told())


def test_a_stored_condition_that_awaited_the_player_is_now_the_gms_to_affirm():
    play = Coven()
    play.table = HarmThreatened(play.ilse.who, 1, "shot", warned=False).apply_to(play.table)
    play.press_first(GM)
    assert (play.ilse.conditions, play.last_told()) == (("shot",), "The GM affirms having warned Ilse aloud.")


def test_nothing_heals_while_a_ruling_is_pending():
    play = Coven(conditions=["shot", "rattled"])
    play.act(1, 1, warning="torched")
    assert not [label for label in play.labels(ANN) if label.startswith("Heal")]
    assert "yet to rule" in play.refused(ANN, play.current(Heal, "shot"))
    assert "no ruling to come" in play.refused(GM, GrantSleep(0, (ILSE,)))
    play.press(GM, "Let it go")
    assert play.labels(ANN)[0] == "Heal shot"


def backed_out():
    play = Coven()
    play.stake(failure="The slates give.", warning="shot")
    play.do(RuleOnThreat, True, by=GM)
    play.do(BackOut)
    return play


def perils(play, want="cross the roof"):
    play.do(SetStakes, want, Pool.BOTH)
    return play.ilse.stakes.warning, play.ilse.stakes.supernatural, play.ilse.stakes.failure


@pytest.mark.parametrize(
    ("want", "failure"), [("", "The slates give."), ("cross the roof", "The slates give."), ("hide", "")]
)
def test_backing_out_sheds_only_the_failure_of_some_other_action(want, failure):
    assert perils(backed_out(), want) == ("shot", True, failure)


def test_neither_a_safe_power_nor_sitting_out_sheds_them():
    play = backed_out()
    play.power(1)
    play.stake()
    play.move(ANN, SetStatus(ILSE, Status.AWAY))
    play.move(ANN, SetStatus(ILSE, Status.PLAYING))
    assert perils(play) == ("shot", True, "The slates give.")


@pytest.mark.parametrize("way", ["roll", "scene", "lift"])
def test_they_go_with_a_roll_a_new_scene_or_the_gms_word(way):
    play = backed_out()
    if way == "roll":
        play.act(5, 1, 1)
    elif way == "scene":
        play.move(GM, SetScene(1, "The street."))
    else:
        play.press(GM, "Lift Ilse's warning")
        play.press(GM, "Lift Ilse's failure die")
    assert perils(play) == ("", False, "")


def test_with_two_stakes_open_each_form_is_about_one_beast():
    play = Coven()
    play.stake()
    play.stake(beast=OSRIC)
    for seat, kind in ((GM, "warn-"), (BEN, "failure-")):
        forms = [offer for offer in play.offers(seat) if offer.key.startswith(kind)]
        assert [offer.buttons[0].command.beast for offer in forms] == [ILSE, OSRIC]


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
