import re
from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.refusal import Refusal
from rules.shared.formula import EXPLOSION_LIMIT, Notation, Pool, Product, Sum
from rules.shared.notation import DICE_LIMIT, SIDES_LIMIT, read_notation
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
        ("d1,000", (999,), 999),
        ("d8 - d4 + 2 + 3", (1, 4), 2),
        ("2d6*3", (3, 4), 21),
        ("1 + 2d6 x 10", (3, 4), 71),
        ("(2d6 + 1) × 3", (3, 4), 24),
        ("10 - (d4 - [d6 * 2])", (3, 4), 15),
        ("2d6!", (6, 6, 1, 4), 17),
        ("d6 ! + 1", (6, 2), 9),
        ("3d6! >=5", (6, 5, 1, 2), 2),
        ("4dF + 2", (-1, 0, 1, -1), 1),
    ],
)
def test_dice_as_people_type_them(typed, faces, result):
    assert rolled(typed, *faces) == result


@pytest.mark.parametrize(
    "typed",
    [
        *("2W6*3-1>=7", "2t6x3-1=>7", "2k6 X 3 - 1 > = 7", "2д6х3—1≥7", "2К6·3–1⩾7", "2в6*3-1>=7", "2 D6*3-1>=7."),
        *("２ｄ６＊３－１＞＝７", "２Ｄ６×３ー１≧７。", "\u200f٢d٦*٣-١>=٧", "۲d۶*۳-۱>=۷", "२d६*३−१>=७", "2d6✖️3➖1>=7"),
    ],
)
def test_other_keyboards_give_the_same_roll(typed):
    assert read_notation(typed) == read_notation("2d6*3-1>=7")


@pytest.mark.parametrize(
    ("typed", "counts"),
    [
        *((typed, True) for typed in ("2d6<=3", "5d10>=8", "3d6>=5", "4d6=6", "count 2d6>=7", "Count d6>4")),
        *((typed, False) for typed in ("2d6>=7", "2d6<=6", "2d6>6", "2d6=7", "d20>=15", "d20+5>=15", "2d6+1<=3")),
        *((typed, False) for typed in ("2d20kh1>=15", "4dF>=1", "4dF>-2", "total 3d6>=5", "sum 2d6<=3", "(2d6)<=3")),
    ],
)
def test_dice_are_counted_only_when_each_could_meet_the_target_or_miss_it(typed, counts):
    notation = read_notation(typed)
    assert notation.counts is counts
    assert read_notation(str(notation)) == notation


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("d20 sneak past", "sneak past"),
        ("d20 + 2 damage", "damage"),
        ("2d6 kick the door", "kick the door"),
        ("2d6 keep quiet in room 12", "keep quiet in room 12"),
        ("2d6: 2nd try", "2nd try"),
        ("2d6, крадусь 🌙", "крадусь 🌙"),
        ("２ｄ６　第３の扉ー", "第３の扉ー"),
        ("2d6 (quietly)", "(quietly)"),
        ("4df for the door", "for the door"),
        ("2d6 xylophone", "xylophone"),
        ("2d6 # +3 if Vic helps", "+3 if Vic helps"),
    ],
)
def test_words_after_the_dice_are_a_label(typed, label):
    assert read_notation(typed).label == label


@pytest.mark.parametrize(
    "typed",
    [
        *("", "d", "6", "2d", "two d6", "0d6", "d1", "d0", "101d6", "d1001", "60d6+60d6", "2d6+", "2d6 + dex"),
        *("2d6 - dex", "2d6*", "6x4d6", "2d6/2", "2d6!!", "2d6!>4", "2d6r1", "2d6 r1", "2d6 3", "2d6 d8"),
        *("2d6 and d8", "2d6.5", "2d6,5", "2d6²", "d20 sneak +3", "d20 sneak -1", "d20 plus 3", "d20 adv"),
        *("d20 with advantage", "2d6kh3", "2d6kh0", "2d6dl2", "4d6d1", "4d6 keep 3", "4d6 drop lowest", "4d6!kh3"),
        *("2d6<=3+1", "2d6<=", "4dF!", "2d66", "d66+1", "d66>30", "d666", "(2d6", "2d6)", "2d6 (+1)"),
        *("d6+1234567", "count 2d6", "count 2d6+1>3", "2d6 2W6", "2(d6)", "2*3", "1.5d6", "2d6++1"),
    ],
)
def test_what_is_in_doubt_is_refused(typed):
    with pytest.raises(Refusal):
        read_notation(typed)


def test_limits_are_named_and_reachable():
    assert len(read_notation(f"{DICE_LIMIT}d{SIDES_LIMIT}").roll(Random(0))[0]) == DICE_LIMIT
    assert rolled("(" * 10 + "d1000*1000*1000" + ")" * 10, 1000) == 1_000_000_000
    assert rolled("d2!", *[2] * (EXPLOSION_LIMIT + 1)) == 42
    for typed, message in (
        ("101d6", "100 dice"),
        ("d1001", "1,000 sides"),
        ("d6" + "+1" * 20, "20 parts"),
        ("(" * 4000, "10 levels"),
        ("d1000*1000*1001", "1,000,000,000"),
        ("9" * 5000 + "d6", "999,999"),
    ):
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
    return Pool(count, sides, keep, keep < count and draw(st.booleans()))


def signed(parts):
    return st.lists(st.tuples(st.sampled_from((1, -1)), parts), min_size=2, max_size=2).map(tuple).map(Sum)


parts = pools() | st.integers(0, 99)
products = st.tuples(signed(parts), st.integers(0, 99)).map(Product)
sums = st.builds(lambda pool, rest: Notation(Sum(((1, pool), (-1, rest)))), pools(), parts | products | signed(parts))


@quick
@given(sums, st.booleans(), st.sampled_from(("", " ", "  ", "\u00a0")))
def test_case_and_spacing_make_no_difference(notation, capitals, space):
    typed = str(notation).replace(" ", space)
    assert read_notation(typed.upper() if capitals else typed) == notation


@quick
@given(sums, st.integers())
def test_the_total_is_what_the_kept_dice_show(notation, seed):
    dice, total = notation.roll(Random(seed))
    rest = list(dice)

    def kept(match):
        pool = read_notation(match[0]).formula
        faces = sorted(rest.pop(0).face for _ in range(pool.count))
        assert 1 <= faces[0] <= faces[-1] <= pool.sides
        return str(sum(faces[: pool.keep] if pool.lowest else faces[-pool.keep :]))

    arithmetic = re.sub(r"\d*d\w+", kept, str(notation)).replace("×", "*")
    assert (total, rest) == (eval(arithmetic), [])


@quick
@given(st.text("0126dDkhl+-<=># x%*()!F", max_size=14) | st.text(max_size=30))
def test_any_text_is_refused_or_means_the_same_when_written_back(typed):
    try:
        notation = read_notation(typed)
    except Refusal:
        return
    assert read_notation(f"{notation} # {notation.label}") == notation
