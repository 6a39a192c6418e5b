from itertools import product

import pytest

from rules.nightcrawl.additions.meetings import CarsMet
from rules.nightcrawl.play.poles import Tested as Rolled
from rules.nightcrawl.play.travel import SettleTravel
from rules.nightcrawl.state import ROAD
from rules.shared.physical import EnterDice
from tests.rules.nightcrawl.night import CLEAN, CLUBS, DIAMONDS, HEARTS, NONE, ONE, SPADES, Night, cards
from tests.rules.playing import ANN, BEN, GM


def test_hearts_to_diamonds_is_four_tests_one_in_each_district():
    table = Night().flop(HEARTS)
    events = table.roll(CLEAN * 4, "Overdose")
    places = [event.purpose for event in events if isinstance(event, Rolled)]
    assert places == ["in Hearts", "in Spades", "in Clubs", "in Diamonds"]
    assert table.vic.job.arrived


@pytest.mark.parametrize(("start", "end"), list(product(range(4), repeat=2)))
def test_reaching_a_call_takes_its_distance_plus_one_tests(start, end):
    table = Night().flop(ROAD[start], deck=f"A{ROAD[end][0].upper()} 2H 3H")
    table.roll(CLEAN * (abs(start - end) + 1), "Shooting")
    assert (table.vic.district, table.vic.job.arrived) == (ROAD[end], True)


def test_with_one_success_the_player_may_take_the_condition():
    table = Night().flop()
    table.roll(ONE, "House fire")
    table.press(ANN, "Take the condition", condition="Hungry")
    assert (table.vic.conditions, len(table.vic.job.ahead)) == ({"Hungry": 1}, 1)


def test_an_added_obstacle_is_a_new_card_faced_by_that_car_only():
    table = Night(players=2).flop()
    table.roll(ONE, "House fire")
    table.force(cards=cards("QD"))
    table.press(ANN, "Take an obstacle")
    table.roll(CLEAN, "House fire", BEN)
    assert (list(table.vic.job.ahead), table.vic.conditions) == (cards("3C QD"), {})
    assert list(table.mo.job.ahead) == cards("3C")


def test_with_no_success_both_are_suffered_and_the_car_still_advances():
    table = Night().flop()
    table.roll(NONE, "Fatal")
    assert "exactly one" in table.refused(ANN, SettleTravel(*table.at(), "condition", "Tired"))
    table.press(ANN, "Take both", drive_on=False)
    assert (len(table.vic.conditions), len(table.vic.job.ahead), table.vic.district) == (1, 2, SPADES)
    assert table.first().label == "Drive on"


def test_settling_a_test_drives_on_until_the_next_choice():
    table = Night().flop()
    table.roll(ONE, "Fatal")
    table.roll(CLEAN + ONE, "Take the condition")
    assert (table.vic.district, table.vic.roll.faces) == (HEARTS, ONE)


def test_conditions_have_no_cap_and_the_same_one_counts_twice():
    table = Night().having(conditions=["Tired"] * 9).flop()
    table.roll(ONE, "House fire")
    table.press(ANN, "Take the condition", condition=" tired")
    assert table.vic.conditions == {"Tired": 10}


def test_driving_on_stops_when_the_physical_dice_run_out():
    table = Night().flop(HEARTS)
    table.move(GM, EnterDice(ANN, "1 2 3 4"))
    uses = table.chance.uses
    table.press(ANN, "Overdose")
    assert (table.vic.district, table.first().label, table.chance.uses) == (CLUBS, "Drive on", uses)


def test_position_carries_between_calls():
    table = Night().flop()
    table.roll(CLEAN * 2, "Overdose")
    assert table.move_on().vic.district is DIAMONDS


def test_a_driver_who_clears_drive_on_stops_in_every_district_from_then_on():
    table = Night().flop(HEARTS)
    table.roll(ONE, "Overdose")
    table.press(ANN, "Take the condition", drive_on=False)
    for district in (CLUBS, DIAMONDS):
        table.roll(CLEAN, "Drive on")
        assert (table.vic.district, table.vic.roll, table.vic.job.arrived) == (district, None, False)
    table.move_on("AH").roll(CLEAN, "Shooting")
    assert table.vic.district is CLUBS
    table.roll(CLEAN * 3, "Drive on", drive_on=True)
    assert table.vic.job.arrived


@pytest.mark.parametrize(("held", "first"), [([], "Take the condition"), (["Tired"], "Take an obstacle")])
def test_the_condition_comes_first_only_while_dawn_could_shed_it(held, first):
    table = Night().having(conditions=held).flop()
    table.roll(ONE, "House fire")
    assert table.first().label == first
    assert table.first().command.condition not in held


def test_cars_at_one_call_meet_and_each_has_its_own_scene():
    table = Night(players=2).flop()
    assert not any(isinstance(event, CarsMet) for event in table.roll(CLEAN, "House fire"))
    table.roll(CLEAN, "House fire", BEN)
    assert table.told()[-1].startswith("Mo finds Vic already at the scene. ") and table.told()[-1].endswith("?")
    ann, ben = (table.prompt(seat).offers[0] for seat in (ANN, BEN))
    assert ann.fiction != ben.fiction and ann.text.endswith("Also here: Mo.")
