import textwrap
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.refusal import Refusal
from rules.kit.pasted import Pasted, pasted_list, pasted_table

DISTRICTS = ("Old Town", "10 Downing Street", "Docks, east side", "Чертаново")
EVENTS = ("A house fire", "2 cars collide", "24-hour diner", *(f"Trouble at pier {n}" for n in range(10)))
POWERS = tuple(f"Gift of {first}{second}" for first, second in product("abcdef", repeat=2))
RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
D66 = tuple(tens + units for tens, units in product("123456", repeat=2))

SHAPES = ("{n}. {item}", "{n}) {item}", "({n}) {item}", "{n} {item}", "{n}: {item}", "{n} - {item}", "{n} – {item}")
SHEETS = ("{n}\t{item}", "\t{n}\t{item}\t\t", "| {n} | {item} |", '{n},"{item}"', "{n};{item};;", "#{n} {item}")
COLUMNS = ('"{n}","{item}"', '"{n}";"{item}"', "{item}\t{n}")
BARE = ("{item}", "  {item}\u00a0", "- {item}", "* {item}", "•\t{item}", "1. {item}", "{item}\t\t", '"{item}"')


def typed(shape, items, labels=None):
    labels = labels or range(1, len(items) + 1)
    return [shape.format(n=label, item=item) for label, item in zip(labels, items, strict=True)]


def refusal(lines, expected=13):
    with pytest.raises(Refusal) as refused:
        pasted_list("\n".join(lines), expected, "events")
    return str(refused.value)


@pytest.mark.parametrize("shape", SHAPES + SHEETS + COLUMNS + BARE)
@pytest.mark.parametrize("items", [DISTRICTS, EVENTS, POWERS], ids=["districts", "events", "powers"])
def test_every_shape_of_list_gives_the_same_items(shape, items):
    for title, between in product(("", "\ufeff", "Our city:\n", "# Ours\n\n", "Events\n"), ("\n", "\r\n", "\n\t\n")):
        text = title + between.join(typed(shape, items)) + between
        assert pasted_list(text, len(items), "events") == items, text


@pytest.mark.parametrize("shape", SHAPES + SHEETS)
@pytest.mark.parametrize(
    ("items", "labels"),
    [
        (EVENTS, RANKS),
        (EVENTS, ("Ace", *RANKS[1:10], "jack", "QUEEN", "King")),
        (POWERS, D66),
        (POWERS, ["-".join(label) for label in D66]),
        (DISTRICTS, ("Hearts", "Spades", "Clubs", "Diamonds")),
        (DISTRICTS, "♥♠♣♦"),
    ],
)
def test_labels_say_where_each_item_goes(shape, items, labels):
    lines = typed(shape, items, labels)
    text = "\n".join(["Roll\tResult", *lines[1:], lines[0]])
    assert pasted_list(text, len(items), "events") == items


@pytest.mark.parametrize(
    "text",
    [
        "Old Town, The Docks, Midtown, The Hills",
        "Old Town\tThe Docks\tMidtown\tThe Hills",
        "Our city\n\nOld Town\nThe Docks\nMidtown\nThe Hills\n\n",
        "OUR CITY\nOld Town\nThe Docks\nMidtown\nThe Hills",
        "Our city\n- Old Town\n- The Docks\n- Midtown\n- The Hills",
        "```\nOld Town\nThe Docks\nMidtown\nThe Hills\n```",
        "a) Old Town\nb) The Docks\nc) Midtown\nd) The Hills",
        '1\t"Old\nTown"\n2\tThe Docks\n3\tMidtown\n4\tThe Hills',
        "| No | Name |\n|---|:--|\n| 1 | Old Town |\n| 2 | The Docks |\n| 3 | Midtown |\n| 4 | The Hills |",
    ],
)
def test_other_layouts(text):
    assert pasted_list(text, 4, "districts") == ("Old Town", "The Docks", "Midtown", "The Hills")


def test_a_d66_table_can_be_a_grid_or_several_columns():
    rows = [POWERS[start : start + 6] for start in range(0, 36, 6)]
    bare = "\n".join("\t".join(row) for row in rows)
    headed = "\t1\t2\t3\t4\t5\t6\n" + "\n".join("\t".join((str(n), *row)) for n, row in enumerate(rows, 1))
    cells = typed("{n}\t{item}", POWERS, D66)
    columns = "\n".join("\t".join(cells[row::12]) for row in range(12))
    thirds = "\n".join("\t".join(cells[row::18]) for row in range(18))
    assert {pasted_list(text, 36, "Powers") for text in (bare, headed, columns, thirds)} == {POWERS}


def test_names_that_begin_with_numbers_or_quotes_are_kept_whole():
    names = ("5 Points", "9 Elms", '"Little" Italy', "1 Police Plaza")
    assert pasted_list("\n".join(names), 4, "districts") == names


def test_a_further_column_is_kept():
    assert pasted_list("\n".join(typed("{n}\t{item}\tat night", EVENTS)), 13, "events")[0] == "A house fire: at night"


def test_a_wrong_list_names_its_problem():
    numbered = typed("{n}. {item}", EVENTS)
    assert refusal(EVENTS[:12]) == "That is 12 events, and 13 are needed, one a line."
    assert refusal([]) == "That is 0 events, and 13 are needed, one a line."
    assert "That is 12 events" in refusal(["Our events:", *EVENTS[:12]])
    assert "If “Cabbie” is a title" in refusal(["Cabbie", *EVENTS])
    assert "Nothing is labelled 7." in refusal(numbered[:6] + numbered[7:])
    assert "Nothing is labelled Q." in refusal(typed("{n} {item}", EVENTS[:12], (*RANKS[:11], "K")))
    assert "More than one line is labelled 3." in refusal([*numbered, "3. Again"])
    assert "“14. One more” is not one of the 13" in refusal([*numbered, "14. One more"])
    assert "“0. One more” is not one of the 13" in refusal(["0. One more", *numbered])
    assert "“Page two” is not one of" in refusal([numbered[0], "Page two", *numbered[1:]])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text('1234AKſ♥.)-#|":,;\t x', max_size=8), max_size=6))
def test_any_text_gives_the_right_number_of_items_or_a_refusal(lines):
    try:
        items = pasted_list("\n".join(lines), 4, "districts")
    except Refusal:
        return
    assert len(items) == 4
    assert all(items)


def test_a_row_of_invisible_marks_is_blank():
    assert pasted_list("Docks\n\u200f\nMills\nStrip\n\u2060\nHill", 4, "districts") == (
        "Docks",
        "Mills",
        "Strip",
        "Hill",
    )


@pytest.mark.parametrize("shape", SHAPES + SHEETS + COLUMNS + BARE)
@pytest.mark.parametrize("items", [DISTRICTS, EVENTS, POWERS], ids=["districts", "events", "powers"])
def test_a_table_of_any_length_reads_the_same_shapes(shape, items):
    assert pasted_table("\n".join(typed(shape, items))).lines == tuple((item, 1) for item in items)


@pytest.mark.parametrize("shape", SHAPES + SHEETS + COLUMNS)
@pytest.mark.parametrize("dash", ["-", "–", " - ", " – "])
def test_a_range_is_a_weight(shape, dash):
    weather = ("Fog", "Rain", "Hail", "2 moons")
    labels = (f"1{dash}3", "4", f"5{dash}11", "12")
    table = pasted_table("\n".join(["Weather (d12)", *typed(shape, weather, labels)]))
    assert (table.title, table.lines) == ("Weather", tuple(zip(weather, (3, 1, 7, 1), strict=True)))


@pytest.mark.parametrize(
    ("labels", "weights"),
    [
        (("01-50", "51-99", "00"), (50, 49, 1)),
        (("01–10", "11–90", "91–00"), (10, 80, 10)),
        (("11-16", "21-46", "51-66"), (6, 18, 12)),
        (("A-5", "6-10", "J-K"), (5, 5, 3)),
        (("2-6", "7", "8-12"), (15, 6, 15)),
        (("1 to 2", "3 to 5", "6"), (2, 3, 1)),
    ],
)
def test_ranges_count_the_throws_of_their_dice(labels, weights):
    table = pasted_table("\n".join(typed("{n} {item}", ("Low", "Middle", "High"), labels)))
    assert table.lines == tuple(zip(("Low", "Middle", "High"), weights, strict=True))


def test_a_range_fills_several_places_of_a_fixed_list():
    assert pasted_list("A-10 Quiet\nJ Loud\nQ-K Fatal", 13, "events") == ("Quiet",) * 10 + ("Loud", "Fatal", "Fatal")


LONG = (
    "A ladder left against the wall of the bank, with 2 rungs sawn through and a note",
    "Geese",
    "The night porter, asleep on his feet outside the Hotel Splendid since Tuesday",
    "An ambulance that has been following you for 40 minutes with a flat tyre",
)


@pytest.mark.parametrize("shape", ["{n} {item}", "{n}. {item}", "• {item}", "{n}\n{item}"])
@pytest.mark.parametrize("width", range(32, 76, 3))
def test_lines_that_a_page_wrapped_are_whole_again(shape, width):
    wrapped = (textwrap.fill(part, width) for line in typed(shape, LONG) for part in line.splitlines())
    text = "\n".join(["Roadside", "d4 Sight", *wrapped])
    assert pasted_list(text, 4, "sights") == LONG
    assert pasted_table(text) == Pasted("Roadside", tuple((item, 1) for item in LONG))


def test_broken_words_and_ligatures_are_mended():
    text = "1 A ﬁre that is still burn-\ning\n2 A night-\nshift nurse\n3 An am\u00ad\nbulance"
    assert [line for line, _ in pasted_table(text).lines] == [
        "A fire that is still burning",
        "A night-shift nurse",
        "An ambulance",
    ]


@pytest.mark.parametrize(
    "lines",
    [("12 Elm Street", "40 Mill Lane", "7 Canal Side"), ("fog, then rain",), ("A dog", "A cat", "2 rats", "moths")],
)
def test_a_bare_table_is_left_as_it_is(lines):
    assert pasted_table("\n".join(lines)).lines == tuple((line, 1) for line in lines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1-4 Fog\n4-6 Rain", "More than one line is labelled 4"), ("1-2 Fog\n5-6 Rain", "Nothing is labelled 3 and 4")],
)
def test_ranges_that_overlap_or_leave_a_gap_are_named(text, cause):
    with pytest.raises(Refusal, match=cause):
        pasted_table(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text('01236AKſ♥.)-–#|":,;\t x\u00ad', max_size=8), max_size=6))
def test_any_text_gives_a_table_or_a_refusal(lines):
    with suppress(Refusal):
        assert all(text and weight > 0 for text, weight in pasted_table("\n".join(lines)).lines)


def test_a_paragraph_above_a_table_is_neither_dropped_nor_rolled():
    with pytest.raises(Refusal, match="4 lines come before the first label"):
        pasted_table("\n".join(["Roll", "Once", "Each", "Night", *typed("{n} {item}", EVENTS)]))


def test_a_spreadsheet_s_separator_line_is_not_a_title_but_a_word_like_it_is():
    assert pasted_table("sep=;\n1;Rats\n2;Fog\n3;Damp").title == ""
    assert pasted_table("sepulchres:\n1. Rats\n2. Fog\n3. Damp").title == "sepulchres"


def test_a_numbered_first_line_that_ends_with_a_colon_is_not_a_title():
    items = ("The note says:", *"abcdefg")
    assert pasted_table("\n".join(typed("{n}. {item}", items))) == Pasted("", tuple((item, 1) for item in items))


@pytest.mark.parametrize(
    ("text", "line"), [("1-4 Fog\n", ("Fog", 4)), ("1–3. fog", ("fog", 3)), ("1-4 rats", ("1-4 rats", 1))]
)
def test_a_table_s_only_line_can_have_a_weight(text, line):
    assert pasted_table(text).lines == (line,)
