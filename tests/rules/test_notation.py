from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.engine.refusal import Refusal
from rules.shared.notation import DICE_LIMIT, SIDES_LIMIT, Notation, Pool, read_notation
from tests.rules.playing import Loaded

quick = settings(derandomize=True, max_examples=300, deadline=None)


def rolled(typed, *faces):
    chance = Loaded()
    chance.faces.extend(faces)
    dice, result = read_notation(typed).roll(chance)
    assert [die.face for die in dice] == list(faces)
    return result


@pytest.mark.parametrize(
    ("typed", "faces", "result"),
    [
        ("2d6", (3, 4), 7),
        ("2D6 + 1", (3, 4), 8),
        (" 2 d 6−1 ", (3, 4), 6),
        ("d20 sneak past", (17,), 17),
        ("4d6kh3", (1, 5, 2, 6), 13),
        ("4d6 DL1", (1, 5, 2, 6), 13),
        ("2d20kl", (9, 4), 4),
        ("3d6dh1", (2, 2, 2), 4),
        ("2d6<=3", (3, 4), 1),
        ("2d6 ≥ 3", (3, 4), 2),
        ("3d6<3", (3, 4, 2), 1),
        ("3d6kh2=1", (1, 1, 1), 2),
        ("d66", (5, 2), 52),
        ("1D66 a Power", (1, 6), 16),
        ("d%", (100,), 100),
        ("d8 - d4 + 2 + 3", (1, 4), 2),
    ],
)
def test_dice_as_people_type_them(typed, faces, result):
    assert rolled(typed, *faces) == result


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("d20 sneak past", "sneak past"),
        ("d20 + 2 damage", "damage"),
        ("2d6 kick the door", "kick the door"),
        ("2d6 keep quiet in room 12", "keep quiet in room 12"),
        ("2d6: 2nd try", "2nd try"),
        ("2d6, крадусь 🌙", "крадусь 🌙"),
        ("2d6 # +3 if Vic helps", "+3 if Vic helps"),
    ],
)
def test_words_after_the_dice_are_a_label(typed, label):
    assert read_notation(typed).label == label


@pytest.mark.parametrize(
    "typed",
    [
        *("", "d", "6", "2d", "two d6", "0d6", "d1", "d0", "101d6", "d1001", "60d6+60d6", "2d6+", "2d6 + dex"),
        *("2d6 - dex", "2d6*2", "2d6 x 2", "2d6/2", "2d6!", "2d6 !", "2d6r1", "2d6 r1", "2d6 3", "2d6 d8"),
        *("2d6 and d8", "2d6.5", "2d6,5", "2d6²", "d20 sneak +3", "d20 sneak -1", "d20 plus 3", "d20 adv"),
        *("d20 with advantage", "2d6kh3", "2d6kh0", "2d6dl2", "4d6d1", "4d6 keep 3", "4d6 drop lowest", "2d6+1<=3"),
        *("2d6<=3+1", "2d6<=", "2d6=<3", "2d66", "d66+1", "d66>30", "d666", "4dF", "(2d6)", "2d6 (+1)"),
        *("d6+1234567", "٢d٦", "1.5d6", "2d6++1"),
    ],
)
def test_what_is_in_doubt_is_refused(typed):
    with pytest.raises(Refusal):
        read_notation(typed)


def test_limits_are_named_and_reachable():
    assert len(read_notation(f"{DICE_LIMIT}d{SIDES_LIMIT}").roll(Random(0))[0]) == DICE_LIMIT
    for typed, message in (("101d6", "100 dice"), ("d1001", "1,000 sides"), ("d6" + "+1" * 20, "20 parts")):
        with pytest.raises(Refusal, match=message):
            read_notation(typed)


def test_a_d66_gives_each_of_its_36_results_once():
    results = Counter(rolled("d66", *faces) for faces in product(range(1, 7), repeat=2))
    assert results == {10 * tens + units: 1 for tens, units in product(range(1, 7), repeat=2)}


@st.composite
def pools(draw):
    count = draw(st.integers(1, 20))
    keep = draw(st.integers(1, count))
    sides = draw(st.integers(2, SIDES_LIMIT).filter(lambda sides: sides not in (66, 666)))
    return Pool(count, sides, keep, keep < count and draw(st.booleans()), draw(st.sampled_from((1, -1))))


sums = st.builds(Notation, st.lists(pools(), min_size=1, max_size=4).map(tuple), st.integers(-999, 999))


@quick
@given(sums, st.booleans(), st.sampled_from(("", " ", "  ", "\u00a0")))
def test_case_and_spacing_make_no_difference(notation, capitals, space):
    typed = str(notation).replace(" ", space)
    assert read_notation(typed.upper() if capitals else typed) == notation


@quick
@given(sums, st.integers())
def test_the_total_is_what_the_kept_dice_show(notation, seed):
    dice, total = notation.roll(Random(seed))
    expected, rest = notation.bonus, list(dice)
    for pool in notation.pools:
        faces, rest = sorted(die.face for die in rest[: pool.count]), rest[pool.count :]
        assert 1 <= faces[0] <= faces[-1] <= pool.sides
        expected += pool.sign * sum(faces[: pool.keep] if pool.lowest else faces[-pool.keep :])
    assert (total, rest) == (expected, [])


@quick
@given(st.text("0126dDkhl+-<=># x%", max_size=14) | st.text(max_size=30))
def test_any_text_is_refused_or_means_the_same_when_written_back(typed):
    try:
        notation = read_notation(typed)
    except Refusal:
        return
    assert read_notation(f"{notation} # {notation.label}") == notation
