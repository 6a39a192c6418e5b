from msgspec.structs import replace

from rules.nightcrawl.play.dawn import BuyOff
from rules.nightcrawl.state import Pole, Stage
from tests.rules.nightcrawl.night import CLEAN, Night
from tests.rules.playing import ANN, GM


def worn_out(**amounts):
    return Night().having(conditions=["Tired", "Shot", "Soaked"], **amounts).dawn()


def test_the_nights_pay_is_added_at_dawn_and_carries_over():
    table = Night().at_the_fire()
    table.roll(CLEAN, "Test Drive")
    assert table.vic.cash == 2
    assert (table.dawn().vic.cash, table.vic.pay) == (9, 0)
    assert table.move_on().vic.cash == 9


def test_each_condition_the_player_picks_moves_the_number_one_point_for_good():
    table = worn_out(number=3)
    table.press(ANN, "Towards Drive: 3 to 4", condition="Shot")
    table.press(ANN, "Towards Drive: 4 to 5", condition="Soaked")
    table.until(Stage.FLOP)
    assert (table.vic.number, table.vic.conditions) == (5, {"Tired": 1})


def test_the_number_moves_in_one_direction_each_dawn():
    table = worn_out()
    table.press(ANN, "Towards Being: 4 to 3")
    assert "one direction" in table.refused(ANN, BuyOff(*table.at(), "Shot", Pole.DRIVE))
    table.dawn().press(ANN, "Towards Drive: 3 to 4")
    assert table.vic.number == 4


def test_the_number_stays_from_two_to_five():
    for number, pole in ((5, Pole.DRIVE), (2, Pole.BEING)):
        table = worn_out(number=number)
        assert "no further" in table.refused(ANN, BuyOff(*table.at(), "Shot", pole))


def test_towards_drive_is_the_direction_that_improves_drive_under_either_setting():
    table = worn_out()
    table.press(GM, "Turn on low number drives")
    buttons = {button.label: button.hint for button in table.prompt(ANN).offers[0].buttons}
    assert buttons["Towards Drive: 3 to 2"] == "Sheds 1 condition. Drive 97%, Being 56%"


def test_cash_clears_a_condition_only_where_the_house_has_set_a_price():
    table = worn_out(cash=12)
    assert "does not clear" in table.refused(ANN, BuyOff(*table.at(), "Shot"))
    table.press(GM, "Set the price of a condition", amount=5)
    table.press(ANN, "Pay 5 cash", condition="Shot")
    assert (table.vic.cash, table.vic.number, list(table.vic.conditions)) == (7, 4, ["Tired", "Soaked"])


def test_the_way_home_and_the_reflection_are_told_in_the_characters_voice():
    table = Night().dawn()
    table.press(ANN, "Go home", way_home="The long way, by the river.", reflection="Never again.")
    assert [(line.speaker, line.text) for line in table.story(ANN)[-2:]] == [
        ("Vic", "The long way, by the river."),
        ("Vic", "Never again."),
    ]


def test_the_first_button_sheds_all_that_the_number_allows():
    table = worn_out(number=2)
    assert "a different condition" in table.refused(ANN, replace(table.first().command, second="Tired"))
    table.press_first(ANN)
    assert (table.vic.number, table.vic.conditions, table.first().label) == (5, {}, "Go home")


def test_pay_corrected_at_dawn_arrives_at_that_dawn():
    table = Night().dawn().having(pay=6)
    assert (table.vic.cash, table.vic.pay) == (8, 0)
