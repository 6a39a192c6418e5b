import pytest

from rules.core.refusal import STALE
from rules.kit.fields import CorrectNumber
from rules.nightcrawl.gm.street_corrections import CorrectCallObstacles
from rules.nightcrawl.state import Standing
from tests.rules.nightcrawl.night import CLEAN, FIRE, HEARTS, NONE, ONE, SPADES, VIC, Night, cards
from tests.rules.playing import ANN, GM


@pytest.mark.parametrize(
    ("label", "fields", "told", "value", "after"),
    [
        ("Set the cash", {"value": 9}, "cash from 2 to 9", "cash", 9),
        ("Set the pay", {"value": 3}, "pay from 0 to 3", "pay", 3),
        ("Set the number", {"value": 2}, "number from 4 to 2", "number", 2),
        (
            "Add a condition",
            {"item": "Shot"},
            "conditions from Tired to Tired, Shot",
            "conditions",
            ("Tired", "Shot"),
        ),
        ("Remove a condition", {}, "conditions from Tired to none", "conditions", ()),
        ("Add gear", {}, "gear from Flares to Flares, Re-roll", "gear", ("Flares", "")),
        ("Remove gear", {}, "gear from Flares to none", "gear", ()),
        ("Move the car", {"district": HEARTS}, "district from Clubs to Hearts", "district", 1),
    ],
)
def test_a_correction_is_logged_with_who_before_after_and_why(label, fields, told, value, after):
    table = Night().having(gear=["Flares"], conditions=["Tired"]).flop()
    table.press(GM, label, reason="misclick", **fields)
    assert f"Gwen changed Vic's {told}. Reason: misclick" in table.told()
    assert table.game.sheet(table.vic).values[value] == after


def test_a_correction_cannot_break_the_range_of_the_number():
    assert "2 to 5" in Night().refused(GM, CorrectNumber(VIC, "number", 6))


def test_the_host_can_reopen_a_relationship_that_is_over():
    table = Night().having(relationships={"Rosa": Standing.OVER}).having(relationships={"rosa": Standing.BAD})
    assert table.standings() == {"Rosa": Standing.BAD}


def test_a_correction_to_the_sheet_leaves_the_players_open_decision_alone():
    table = Night().flop()
    before = table.prompt(ANN)
    assert table.having(cash=7).prompt(ANN) == before


def test_a_car_moved_from_the_scene_must_drive_back():
    table = Night().at_the_fire()
    table.roll(ONE, "Test Drive")
    table.press(GM, "Move the car", district=SPADES)
    table.roll(CLEAN * 2, "Drive on")
    assert table.first().label == "Test Drive"


def test_a_waived_test_is_clean_even_when_its_dice_are_down():
    table = Night().flop()
    table.roll(NONE, "House fire")
    table.press(GM, "Waive")
    table.press(GM, "Waive")
    assert (table.vic.conditions, table.vic.cash, table.vic.pay) == ({}, 2, 7)


def test_an_obstacle_added_to_a_call_reaches_the_cars_already_on_it_once():
    table = Night().at_the_fire()
    table.force(cards=cards("QD"))
    table.move(GM, CorrectCallObstacles(FIRE, held=1))
    assert list(table.vic.job.ahead) == list(table.state.calls[FIRE].obstacles) == cards("3C QD")
    assert table.refused(GM, CorrectCallObstacles(FIRE, held=1)) == STALE


def test_removing_the_last_obstacle_pays_a_car_at_the_scene():
    table = Night().at_the_fire()
    table.press(GM, "Remove the 3 of clubs")
    assert (table.vic.pay, table.vic.done) == (7, True)


def test_a_call_with_no_obstacle_left_pays_on_arrival():
    table = Night().flop()
    table.move(GM, CorrectCallObstacles(FIRE, held=1, remove=0))
    table.roll(CLEAN, "House fire")
    assert table.vic.pay == 7


def test_a_written_call_is_played_like_any_other():
    table = Night(type="Cabbie").flop()
    table.force(cards=cards("8H 9H"))
    table.press(GM, "Put it on the scanner", incident="Piano on the freeway", person="Maestro")
    table.roll(CLEAN, "Piano on the freeway")
    table.roll(CLEAN, "Test Drive")
    assert table.vic.pay == 8
    assert table.table.people["maestro"].links == ("Piano on the freeway in Clubs, night 1",)


def test_the_host_can_give_a_round_back():
    table = Night().flop()
    table.press(ANN, "Pass")
    table.press(GM, "Let them act again")
    assert table.first().label.startswith("House fire")
