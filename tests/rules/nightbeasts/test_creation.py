from itertools import product

import pytest

from rules.core.refusal import STALE
from rules.kit.house_rules import SetSwitch
from rules.nightbeasts.beast import Age
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.play.creation import MakeBeast, NotePower
from tests.rules.nightbeasts.coven import FACES, ILSE, Coven
from tests.rules.playing import ANN, BEN, GM, Playing


@pytest.fixture
def play():
    return Playing(NIGHTBEASTS)


@pytest.mark.parametrize(("age", "hunger", "powers"), [(Age.FRESH, 1, 2), (Age.MATURE, 2, 3), (Age.ROTTEN, 3, 4)])
def test_age_sets_the_starting_hunger_and_the_number_of_powers(play, age, hunger, powers):
    play.move(ANN, MakeBeast(0, "Ilse", age))
    assert (play.state.beasts[1].hunger, len(play.state.beasts[1].powers)) == (hunger, powers)


def first_power(tens, units):
    play = Playing(NIGHTBEASTS)
    play.force(tens, units)
    play.move(ANN, MakeBeast(0, "Ilse"))
    return play.state.beasts[1].powers[0].name


def test_d66_is_tens_then_units_and_gives_36_powers():
    table = {10 * tens + units: first_power(tens, units) for tens, units in product(FACES, FACES)}
    assert len(set(table.values())) == 36
    assert [table[roll] for roll in (11, 16, 21, 36, 53, 61, 63, 66)] == [
        *("Age Object", "Cause Remorse", "Cause Storm", "Flight"),
        *("Turn into Animals", "Steal Face", "Telekinesis", "X-Ray Vision"),
    ]


def test_a_duplicate_power_is_rolled_again_in_view_of_everyone(play):
    play.force(3, 6, 3, 6, 5, 4)
    play.move(ANN, MakeBeast(0, "Ilse"))
    assert play.state.beasts[1].power_names == ("Flight", "Scrying")
    assert play.told(BEN)[-3:] == [
        "36 is Flight.",
        "36 is Flight a second time, so it is rolled again.",
        "54 is Scrying.",
    ]


def test_powers_cannot_be_chosen_unless_the_house_rule_is_on(play):
    assert "rolled, not chosen" in play.refused(ANN, MakeBeast(0, "Ilse", powers=("Flight",)))


def test_under_the_house_rule_powers_are_chosen_and_any_left_over_are_rolled(play):
    play.move(GM, SetSwitch("choose_powers", True))
    play.move(ANN, MakeBeast(0, "Ilse", powers=("Flight", "Telepathy")))
    assert play.chance.uses == 0
    play.force(3, 6, 1, 1)
    play.move(BEN, MakeBeast(0, "Osric", powers=("Flight",)))
    assert [beast.power_names for beast in play.state.beasts.values()] == [
        ("Flight", "Telepathy"),
        ("Flight", "Age Object"),
    ]


def test_chosen_powers_come_from_the_table_and_fit_the_age(play):
    play.move(GM, SetSwitch("choose_powers", True))
    assert "not on this table" in play.refused(ANN, MakeBeast(0, "Ilse", powers=("Sparkle",)))
    assert "has 2 Powers" in play.refused(ANN, MakeBeast(0, "Ilse", powers=("Flight", "Scrying", "Telepathy")))


def test_a_double_tap_makes_one_beast(play):
    play.move(ANN, MakeBeast(0, "Ilse"))
    assert play.refused(ANN, MakeBeast(0, "Wren")) == STALE


def test_a_beast_needs_a_name_of_its_own(play):
    play.move(ANN, MakeBeast(0, "Ilse"))
    assert "already at the table" in play.refused(BEN, MakeBeast(0, "  iLSE"))
    assert "needs a name" in play.refused(BEN, MakeBeast(0, ""))


def test_six_players_can_all_press_the_button_that_they_were_first_shown():
    play = Playing(NIGHTBEASTS, players=6)
    for seat, command in [(seat, play.prompt(seat).offers[0].buttons[0].command) for seat in play.seats[1:]]:
        play.move(seat, command)
    assert len({beast.name for beast in play.state.beasts.values()}) == 6


def test_a_power_carries_a_note_onto_the_sheet():
    play = Coven()
    play.move(ANN, NotePower(ILSE, "Flight", "moth wings"))
    assert NIGHTBEASTS.sheet(play.ilse).values["powers"] == ("Flight (moth wings)", "Scrying")
    assert "does not have" in play.refused(ANN, NotePower(ILSE, "Telepathy", "x"))
