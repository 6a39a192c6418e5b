from rules.core.refusal import STALE
from rules.nightcrawl.gm.pacing import MoveOn
from rules.nightcrawl.state import Stage
from tests.rules.nightcrawl.night import CLEAN, NONE, Night
from tests.rules.playing import ANN, BEN, GM


def test_the_host_sees_who_is_busy_and_moves_on_once_nobody_is():
    table = Night(players=2).flop()
    table.press(ANN, "Pass")
    assert table.prompt(GM).offers == table.prompt(ANN).offers == ()
    assert table.prompt(GM).waiting == "Waiting for Mo."
    assert "still waiting for Mo" in table.refused(GM, MoveOn(1, Stage.FLOP))
    table.press(BEN, "Pass")
    assert table.first(GM).label == "Deal the turn"
    assert table.prompt(ANN).waiting == "Waiting for the host to deal the turn."


def test_a_doubled_advance_deals_one_round():
    table = Night().flop().move_on()
    assert table.refused(GM, MoveOn(1, Stage.FLOP, regardless=True)) == STALE


def test_sunset_waits_for_a_seated_player_who_has_no_character_yet():
    table = Night()
    table.join("Ben")
    table.press(ANN, "Head out")
    assert table.prompt(ANN).waiting == "Waiting for Ben."
    table.press(GM, "Deal the flop anyway")
    assert table.state.stage is Stage.FLOP


def test_going_on_without_someone_makes_no_choice_for_them():
    table = Night().flop()
    table.roll(NONE, "House fire")
    table.press(GM, "Deal the turn anyway")
    assert (table.vic.job, table.vic.roll, table.vic.conditions, table.vic.pay) == (None, None, {}, 0)


def test_successes_that_were_paid_for_wait_for_an_absent_player():
    table = Night()
    table.roll((1, 6), "Connect")
    assert table.move_on().first().label == "Start a relationship"


def test_someone_joining_mid_night_picks_a_district_and_answers_the_same_round():
    table = Night().flop()
    ben = table.join("Ben")
    table.make_character(ben)
    assert table.labels(ben) == ["Head out"]
    table.press_first(ben)
    assert "Pass" in table.labels(ben)


def test_nobody_waits_for_a_character_who_sits_out_and_they_can_come_back():
    table = Night(players=2).flop()
    table.press(ANN, "Pass")
    table.press(BEN, "Sit out")
    assert table.prompt(BEN).waiting.startswith("Mo is sitting out.")
    table.press_first(GM)
    table.press(BEN, "Come back")
    assert "Pass" in table.labels(BEN)


def test_a_driver_who_retires_mid_call_hands_over_the_wheel_and_may_make_another_character():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    table.roll(CLEAN + NONE, "Overdose")
    table.press_first(ANN)
    table.press(ANN, "Retire")
    assert table.mo.job.arrived and table.first(BEN).label == "Test Drive"
    assert table.first(ANN).label == "Join the night shift"
    assert len(table.game.crew(table.view)) == 1
