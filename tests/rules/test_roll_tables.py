from collections import Counter
from itertools import product
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.dealer import ContentLine
from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.core.text import one_line
from rules.engine.codec import codec, write
from rules.kit.content import read_written
from rules.kit.d66 import ROLLS, d66_labels, roll_d66
from rules.kit.house_rules import SetTable
from rules.kit.pasted import pasted_table
from rules.kit.roll_tables.editing import AmendTable, DeleteRollTable, SaveRollTable, typed_out
from rules.kit.roll_tables.oracle import ODDS, AskOracle
from rules.kit.roll_tables.packing import AddTables, packed
from rules.kit.roll_tables.rolling import OpenTable, RollOnTable
from rules.nightcrawl.game import NIGHTCRAWL
from rules.nightcrawl.gm.house_rules import WriteType
from rules.shared.safety import SetBoundary
from tests.rules.evenings import as_sent, screen
from tests.rules.playing import ANN, GM, Playing
from tests.rules.tall_tales import TALL_TALES
from tests.rules.test_conformance import ODD_VALUES
from tests.rules.test_dealing import BEAR, PLAIN, inn, leaf_through

WEATHER = "Weather (d6)\n1-4 Fog\n5 A rain of frogs\n6 A lost dog"


def with_weather():
    play = inn()
    play.press(GM, "New table")
    play.press(GM, "Save the table", lines=WEATHER)
    return play


def rolls(play, times):
    return Counter(play.press(GM, "Roll on it")[0].text for _ in range(times))


def test_a_pasted_table_takes_its_title_and_rolls_by_its_ranges():
    play = with_weather()
    seen = rolls(play, 600)
    assert 360 < seen["Fog"] < 440
    assert len(seen) == 3
    assert "Gwen rolls on “Weather”: Fog." in play.told(ANN)


def test_a_player_learns_nothing_of_a_table_or_a_secret_roll():
    play, bare = with_weather(), inn()
    assert play.told(ANN) == bare.told(ANN)
    play.press(GM, "Edit")
    play.press(GM, "Roll on it in secret")
    assert screen(TALL_TALES, play.table, play.actor(ANN)) == screen(TALL_TALES, bare.table, bare.actor(ANN))
    assert play.told(ANN) == [*bare.told(ANN), "Gwen rolls in secret."]
    assert play.told(GM)[-1].startswith("Gwen rolls on “Weather”")


def test_a_roll_keeps_to_lines_and_marks_veils():
    play = with_weather()
    play.move(ANN, SetBoundary("fog", False, ("animals",)))
    play.move(ANN, SetBoundary("Frogs", True))
    assert rolls(play, 20).keys() == {"A rain of frogs"}
    assert play.told(ANN)[-1].endswith("A rain of frogs. Veiled: Frogs. Keep it off screen.")
    play.move(ANN, SetBoundary("Frogs", False))
    assert "crosses one of the group's lines" in play.refused(GM, RollOnTable("own-1"))


def test_two_gms_edits_are_both_kept_and_a_save_outlives_a_deletion():
    play = inn()
    base = "Fog\nRain\nHail"
    play.move(GM, SaveRollTable(0, "Weather", base))
    play.move(GM, SaveRollTable(1, "Weather", "Mist\nRain\nHail", base))
    play.move(GM, SaveRollTable(1, "Weather", "Fog\nRain\nHail\nSnow", base))
    assert typed_out(play.table.roll_tables[1].lines) == "Mist\nRain\nHail\nSnow"
    play.move(GM, DeleteRollTable(1))
    play.move(GM, SaveRollTable(1, "Weather", base, base))
    assert typed_out(play.table.roll_tables[2].lines) == base


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.tuples(st.from_regex(r"[12Aa][12 Aa.:,-]{0,5}", fullmatch=True), st.integers(1, 12)), min_size=1, max_size=6
    )
)
def test_the_editor_shows_a_table_as_text_that_reads_back_the_same(written):
    lines = tuple(ContentLine(text=one_line(f"{text}x"), weight=weight) for text, weight in written)
    assert pasted_table(typed_out(lines)).lines == tuple((line.text, line.weight) for line in lines)


def test_the_games_table_is_added_to_replaced_and_restored():
    play = inn()
    play.move(GM, AmendTable("boasts", "I ate the map.\nI owe the wind money."))
    assert len(set(leaf_through(play, 30))) == PLAIN + 2
    assert play.told(ANN)[-1] == "Gwen changed a table: “Boasts” has 2 lines added."
    play.move(GM, AmendTable("boasts", f"I ate the map.\n{BEAR}", True, "I ate the map.\nI owe the wind money."))
    assert set(leaf_through(play, 6)) == {"I ate the map.", BEAR}
    play.move(ANN, SetBoundary("", False, ("animals",)))
    assert set(leaf_through(play, 3)) == {"I ate the map."}
    play.press(GM, "Edit")
    play.press(GM, "Save the table", lines="")
    assert len(set(leaf_through(play, 30))) == PLAIN - 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (SaveRollTable(0, "", "Fog\nRain"), "Give the table a name."),
        (SaveRollTable(0, "Empty", " "), "Type or paste the table's lines first."),
        (SaveRollTable(0, "WEATHER", "Fog"), "You have a table called “WEATHER” already."),
        (SaveRollTable(0, "Long", "x" * 501), "is over 500 characters"),
        (SaveRollTable(0, "Many", "Fog\n" * 1001), "at most 1,000 lines"),
        (AmendTable("boasts", "{nmae} knows."), "has no {nmae}. It can fill in {name}."),
    ],
)
def test_a_table_that_will_not_do_is_refused_with_the_cause(command, cause):
    assert cause in with_weather().refused(GM, command)


def test_the_drawer_stays_small_with_as_many_tables_as_a_campaign_holds():
    play = inn(0)
    for number in range(100):
        play.move(GM, SaveRollTable(0, f"Table {number}", "\n".join(f"Line {'x' * 80} {n}" for n in range(25))))
    assert "at most 100 tables" in play.refused(GM, SaveRollTable(0, "One more", "Fog"))
    assert len(write(TALL_TALES.table_tools(play.table, play.actor(GM)))) < 10_000


@pytest.mark.parametrize("odds", ODDS)
def test_the_oracle_says_yes_as_often_as_its_odds(odds):
    play = inn(0)
    for faces in product(range(1, 7), repeat=2):
        play.force(*faces)
        play.move(GM, AskOracle("Is it locked?", odds))
    answers = Counter(line.partition("): ")[2] for line in play.told()[-36:])
    assert sum(times for answer, times in answers.items() if answer.startswith("Yes")) == 6 * odds
    assert (len(answers), answers["Yes."]) == (6, 4 * odds)


@pytest.mark.parametrize("length", [6, 7, 10, 18, 19, 36])
def test_d66_gives_every_line_of_a_shorter_table_the_same_chance(length):
    lines, labels = [str(place) for place in range(length)], d66_labels(length)
    rolled = [roll_d66(Dice(Random(0), (*faces, 1, 1)), lines) for faces in ROLLS]
    first_time = [(f"{t}{u}", line) for faces, (t, u, line) in zip(ROLLS, rolled, strict=True) if (t, u) == faces]
    assert Counter(line for _, line in first_time) == dict.fromkeys(lines, 36 // length)
    assert all(labels[int(line)][:2] <= roll <= labels[int(line)][-2:] for roll, line in first_time)


def carried(play):
    return AddTables(read_written(msgspec.json.decode(write(packed(play.game, play.table)))))


def test_tables_travel_to_another_campaign_and_overwrite_nothing():
    play, other = with_weather(), inn(seed=1)
    play.move(GM, AmendTable("boasts", "I ate the map."))
    other.move(GM, SaveRollTable(0, "Weather", "Sun\nMore sun"))
    other.move(GM, AmendTable("boasts", "I am tall."))
    other.move(GM, carried(play))
    assert [table.title for table in other.table.roll_tables.values()] == ["Weather", "Weather 2"]
    assert other.table.roll_tables[2].lines == play.table.roll_tables[1].lines
    assert typed_out(other.state.dealer.amendments["boasts"].lines) == "I am tall.\nI ate the map."
    assert other.refused(GM, carried(play)) == "That would change nothing."


def test_house_rule_tables_travel_too():
    play, other = Playing(NIGHTCRAWL), Playing(NIGHTCRAWL)
    play.move(GM, SetTable("districts", "Docks\n10 Downing Street\nMills\nHill"))
    play.move(GM, WriteType("Courier", "A-10 A parcel\nJ-K 2 parcels"))
    other.move(GM, carried(play))
    assert other.state.rules == play.state.rules
    other.move(GM, RollOnTable("type:Courier"))
    assert "rolls on “Courier (type)”" in other.told(ANN)[-1]


@pytest.mark.parametrize(
    "tables", [[], {"a": 1}, {"a": {"lines": "Fog"}}, {"a": {"lines": [{"text": "", "themes": ["x"]}]}}]
)
def test_tables_that_cannot_be_read_are_refused(tables):
    with pytest.raises(Refusal, match="The tables cannot be read"):
        read_written(tables)


@pytest.mark.parametrize(
    "command",
    [
        SaveRollTable(1, "Weather", "Fog\nRain", "Fog"),
        AmendTable("practical", "Fog"),
        RollOnTable("own-1"),
        OpenTable("game-practical"),
        AskOracle("Is it?"),
        AddTables(read_written({"a": {"lines": ["Fog"]}})),
    ],
    ids=lambda command: type(command).__name__,
)
def test_a_move_with_any_field_spoilt_is_refused_or_leaves_a_table_that_shows_and_stores(command):
    odd_tables = [
        {name: {"lines": lines}} for name in ("", "districts", "type:x", "practical") for lines in ([], [{"text": " "}])
    ]
    for name, value in product(command.__struct_fields__, (*ODD_VALUES, *odd_tables)):
        play = Playing(NIGHTCRAWL, 0)
        play.move(GM, SaveRollTable(0, "", WEATHER))
        spoilt = codec(NIGHTCRAWL).read_command(as_sent(command) | {name: value})
        if not isinstance(spoilt, Refusal) and not isinstance(play.attempt(GM, spoilt), Refusal):
            assert screen(NIGHTCRAWL, play.table, play.actor(GM)).sections
            assert codec(NIGHTCRAWL).read_table(write(play.table)) == play.table
