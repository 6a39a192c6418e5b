from rules.nightcrawl.play.gear import Reroll
from tests.rules.nightcrawl.night import CLEAN, NONE, ONE, Night
from tests.rules.playing import ANN


def test_gear_re_rolls_one_die_before_the_result_is_applied():
    table = Night().having(gear=[""]).flop()
    table.roll(ONE, "House fire")
    assert not table.vic.job.arrived
    table.roll([3], "Re-roll the 6")
    assert (table.vic.job.arrived, table.vic.conditions, table.vic.gear) == (True, {}, ())
    assert [die.fresh for line in table.story(ANN) for die in line.dice] == [True, True, False, True]


def test_the_new_die_stands_even_when_it_is_worse():
    table = Night().having(gear=[""]).flop()
    table.roll(ONE, "House fire")
    table.force(5)
    table.move(ANN, Reroll(*table.at(), die=0))
    assert table.vic.roll.successes == 0


def test_several_re_rolls_may_be_spent_on_one_test():
    table = Night().having(gear=["", ""]).at_the_fire()
    table.roll(NONE, "Test Drive")
    table.roll([1], "Re-roll the 5")
    table.roll([2], "Re-roll the 6")
    assert (table.vic.pay, table.vic.cash, table.vic.conditions) == (7, 2, {})


def test_only_the_final_dice_count_as_doubles():
    unmade, made = (Night().having(gear=[""]).flop() for _ in range(2))
    unmade.roll((2, 2), "House fire")
    unmade.roll([1], "Re-roll a 2")
    made.roll(ONE, "House fire")
    made.roll([1], "Re-roll the 6")
    assert (unmade.vic.complication, made.vic.complication.faces) == (None, (1, 1))


def test_a_clean_result_needs_no_confirming_even_with_gear():
    table = Night().having(gear=[""]).flop()
    table.roll(CLEAN, "House fire")
    assert (table.vic.job.arrived, table.vic.gear) == (True, ("",))


def test_the_player_picks_which_named_gear_applies():
    table = Night().having(gear=["Crowbar", "Flares"]).flop()
    table.roll(ONE, "House fire")
    assert "does not have" in table.refused(ANN, Reroll(*table.at(), 1, "Jetpack"))
    table.roll([2], "Re-roll", gear="Flares")
    assert table.vic.gear == ("Crowbar",)


def test_gear_lasts_the_night_and_expires_at_dawn():
    table = Night().having(gear=[""]).flop().move_on().move_on()
    assert table.vic.gear
    assert not table.move_on().vic.gear
