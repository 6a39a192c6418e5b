from collections import Counter
from itertools import product
from math import log, sqrt
from random import Random, SystemRandom

import pytest

from rules.core.cards import DECK
from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.shared.notation import read_notation
from tables.play.log import chance

SAMPLES = 60_000
FALSE_ALARM = 1e-12
FACES = range(1, 7)


def is_uniform(sample, outcomes):
    """Pearson's chi-squared, against the Laurent-Massart bound on its upper tail."""
    seen = Counter(sample() for _ in range(SAMPLES))
    expected = SAMPLES / len(outcomes)
    statistic = sum((seen[outcome] - expected) ** 2 / expected for outcome in outcomes)
    freedom, rarity = len(outcomes) - 1, -log(FALSE_ALARM)
    return seen.keys() == set(outcomes) and statistic < freedom + 2 * sqrt(freedom * rarity) + 2 * rarity


def test_the_tables_dice_and_draws_are_the_operating_systems_and_uniform():
    assert type(chance.source) is SystemRandom
    dice, d20 = Dice(chance.source), read_notation("d20")
    assert is_uniform(dice.die, FACES)
    assert is_uniform(dice.secret_die, FACES)
    assert is_uniform(lambda: dice.roll(2), list(product(FACES, repeat=2)))
    assert is_uniform(lambda: dice.pick(DECK), DECK)
    assert is_uniform(lambda: d20.roll(dice.source)[1], range(1, 21))


def test_the_measure_notices_a_draw_made_by_taking_a_byte_modulo_52():
    chance = Random(0)
    assert not is_uniform(lambda: DECK[chance.getrandbits(8) % 52], DECK)


def test_physical_dice_stand_in_for_open_rolls_only():
    dice = Dice(Random(0), (6, 2, 3))
    assert dice.roll(2) == (6, 2)
    dice.secret_die()
    assert not dice.spent
    assert dice.die() == 3
    assert dice.spent


def test_too_few_physical_dice_are_never_topped_up_by_chance():
    with pytest.raises(Refusal, match="needs 2 dice"):
        Dice(Random(0), (6,)).roll(2)
