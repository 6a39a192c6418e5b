import pytest
from msgspec.structs import replace

from rules.core.sheets import Tie
from rules.engine.codec import write
from rules.engine.undo import TakeBackRoll
from rules.kit.content import ContentLine, parse_tables
from rules.kit.dealing import allowed, another, held, stand_in
from rules.shared.safety import SetBoundary
from rules.shared.themes import THEMES, crossed, subject
from tests.rules.playing import ANN, BEN, GM, Playing
from tests.rules.tall_tales import BOASTS, TALL_TALES, TieSet

BEAR = "I taught a bear to knit."
PLAIN = 7


def inn(players=1, seed=0):
    play = Playing(TALL_TALES, players, seed)
    for seat in play.seats[1:]:
        play.make_character(seat)
    return play


def boast(play, seat=ANN):
    return play.prompt(seat).offers[0].buttons[0].command.boast


def leaf_through(play, times):
    seen = []
    for _ in range(times):
        seen.append(boast(play))
        play.press(ANN, "Another")
    return seen


def turn_to(play, text):
    for _ in range(30):
        if boast(play) == text:
            return
        play.press(ANN, "Another")
    pytest.fail(f"{text} is never dealt")


def test_no_line_repeats_until_the_table_runs_out_and_campaigns_differ():
    orders = {tuple(leaf_through(inn(seed=seed), PLAIN)) for seed in range(8)}
    assert len(orders) == 8
    assert {len(set(order)) for order in orders} == {PLAIN}


def test_a_heavier_line_tends_to_come_sooner():
    firsts = [boast(inn(seed=seed)) for seed in range(800)]
    assert 160 <= firsts.count("The one that got away was this big.") <= 240  # 2 in 8, not 1 in 7


def test_a_suggestion_stays_put_while_others_move_and_is_nobody_elses():
    play = inn(3)
    anns = boast(play)
    for _ in range(30):
        play.press_first(play.whim.choice([BEN, BEN + 1]))
        assert boast(play) == anns
        assert len({boast(play, seat) for seat in play.seats[1:]}) == 3


def test_the_state_does_not_grow_with_play():
    play = inn()
    leaf_through(play, 10)
    size = len(write(play.state.dealer))
    leaf_through(play, 100)
    assert len(write(play.state.dealer)) == size


def test_tags_and_placeholders_bring_a_characters_past_back():
    play = inn()
    assert not {"This colour is from the sun.", "{name} saw it all, and will swear to it."} & {*leaf_through(play, 20)}
    play.press(GM, "Add a doubt", item="Blushing")
    play.table = TieSet(play.state.characters[1].who, Tie("my sister", "admirer")).apply_to(play.table)
    assert {"This colour is from the sun.", "My sister saw it all, and will swear to it."} <= {*leaf_through(play, 4)}


@pytest.mark.parametrize(
    ("tags", "fits"), [({"road"}, True), ({"call"}, True), ({"road", "alone"}, False), ({}, False)]
)
def test_a_tag_can_be_either_of_two_or_an_absence(tags, fits):
    table = parse_tables('[t]\nlines = [{ text = "x", when = ["Road|call", "!alone"] }]', ContentLine)["t"]
    assert [entry.fits(frozenset(tags)) for entry in table.by_key.values()] == [fits]


def test_another_tells_nothing_is_not_undoable_and_counts_once():
    play = inn(2)
    told, last, button = play.told(), play.table.last_move, another(held(play.state, BOASTS, 1))
    assert play.refused(BEN, button.command) == "That suggestion is someone else's."
    play.move(ANN, button.command)
    assert play.refused(ANN, button.command)
    assert (play.told(), play.table.last_move) == (told, last)


def test_one_roll_is_undone_alone_and_its_suggestion_returns():
    play = inn(2)
    anns = boast(play)
    play.force(1, 1)
    play.press_first(ANN)
    play.press_first(BEN)
    bens = boast(play, BEN)
    play.move(GM, TakeBackRoll(play.table.last_rolls[1].seq, 0))
    assert [teller.tales for teller in play.state.characters.values()] == [0, 1]
    assert (boast(play), boast(play, BEN)) == (anns, bens)


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        (SetBoundary("", False, ("animals",)), BEAR),
        (SetBoundary("Hurting PETS", False), BEAR),
        (SetBoundary("no clowns or spiders, please", False), "I argued a spider out of its web."),
    ],
)
def test_what_is_lined_out_leaves_the_offer_and_is_never_dealt(line, gone):
    play = inn()
    turn_to(play, gone)
    play.move(ANN, line)
    assert play.log[-1].seat is None
    assert len(seen := set(leaf_through(play, 30))) == PLAIN - 1
    assert gone not in seen | set(allowed(play.state, BOASTS))


def test_an_undo_does_not_bring_back_what_was_lined_out_since():
    play = inn()
    turn_to(play, BEAR)
    play.press_first(ANN)
    play.move(ANN, SetBoundary("", False, ("animals",)))
    play.undo()
    assert boast(play) not in (BEAR, "")


def test_a_veiled_line_is_marked_and_a_lined_one_has_a_stand_in():
    play = inn()
    play.move(ANN, SetBoundary("", True, ("animals",)))
    turn_to(play, BEAR)
    assert play.prompt(ANN).offers[0].text == "Veiled: Harm to animals. Keep it off screen."
    assert stand_in(play.state, BOASTS, BEAR) == BEAR
    play.move(ANN, SetBoundary("", False, ("animals",)))
    assert stand_in(play.state, BOASTS, BEAR) == "I taught a bishop to knit."


@pytest.mark.parametrize("key", THEMES)
def test_a_themes_label_covers_it_even_when_retyped(key):
    label = THEMES[key].label
    assert [other for other in THEMES if crossed([label], subject("", (other,)))] == [key]
    assert crossed([label.upper()], subject("", (key,)))


def test_a_line_that_leaves_the_data_file_is_replaced_on_offer():
    play = inn()
    shorter = parse_tables('[boasts]\nlines = ["New"]', ContentLine)["boasts"]
    assert held(play.state, shorter, 1).text == "New"
    line = ContentLine(text="Reworded", key=boast(play))
    assert held(play.state, type(BOASTS)("boasts", ContentLine, (replace(line, key=""), line), ""), 1).line == line
