from collections import Counter
from itertools import product

import pytest

from rules.nightcrawl.play import poles
from rules.nightcrawl.state import HouseRules, Pole, Roll
from tests.rules.nightcrawl.night import Night
from tests.rules.playing import ANN

EVERY_ROLL = list(product(range(1, 7), repeat=2))
ODDS = [(2, 5, (16, 16, 4)), (3, 4, (9, 18, 9)), (4, 3, (4, 16, 16)), (5, 2, (1, 10, 25))]


@pytest.mark.parametrize(("drive", "being", "expected"), ODDS)
def test_every_roll_played_through_the_table_gives_the_known_odds(drive, being, expected):
    gear, connections = Counter(), Counter()
    for faces in EVERY_ROLL:
        driver, talker = Night().having(number=drive, cash=1), Night().having(number=being, cash=1)
        driver.roll(faces, "Prepare")
        talker.roll(faces, "Connect")
        gear[len(driver.vic.gear)] += 1
        connections[talker.vic.connections] += 1
    assert gear == connections == dict(enumerate(expected))


@pytest.mark.parametrize(("drive", "being", "expected"), ODDS)
def test_the_odds_shown_are_the_known_odds_and_low_number_drives_swaps_them(drive, being, expected):
    printed, swapped = HouseRules(), HouseRules(low_number_drives=True)
    assert poles.ways(poles.target(printed, Pole.DRIVE, drive)) == expected
    assert poles.ways(poles.target(printed, Pole.BEING, being)) == expected
    assert poles.ways(poles.target(swapped, Pole.DRIVE, being)) == expected
    assert poles.ways(poles.target(swapped, Pole.BEING, drive)) == expected


@pytest.mark.parametrize(("pole", "number"), list(product(Pole, range(2, 6))))
def test_doubles_are_six_rolls_and_never_give_exactly_one_success(pole, number):
    rolls = [Roll(poles.target(HouseRules(), pole, number), faces) for faces in EVERY_ROLL]
    doubles = [roll.successes for roll in rolls if roll.doubles]
    assert len(doubles) == 6
    assert set(doubles) == {0, 2}


def test_choosing_a_number_shows_the_real_odds_of_both_poles():
    table = Night()
    number = table.prompt(table.join("Ben")).offers[0].fields[2]
    assert [(choice.value, choice.hint) for choice in number.choices] == [
        (2, "Drive 56%, Being 97%"),
        (3, "Drive 75%, Being 89%"),
        (4, "Drive 89%, Being 75%"),
        (5, "Drive 97%, Being 56%"),
    ]


def test_a_roll_is_told_in_words_with_its_successes_marked():
    table = Night()
    table.roll((2, 6), "Prepare")
    line = next(line for line in table.story(ANN) if line.dice)
    assert line.text == "Vic tests Drive to prepare: 2 and 6, one success."
    assert [(die.face, die.mark) for die in line.dice] == [(2, "success"), (6, "miss")]
