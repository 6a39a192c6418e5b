import pytest

from rules.engine.codec import write
from tests.rules.nightcrawl.night import CLEAN, FIRE, FLOP, ONE, Night, cards
from tests.rules.playing import ANN, BEN, GM


@pytest.mark.parametrize(("reward", "pay"), [("AS", 1), ("7D", 7), ("TS", 10), ("JS", 10), ("QD", 10), ("KS", 10)])
def test_an_ace_is_one_pips_are_face_value_and_court_cards_are_ten_with_a_twist(reward, pay):
    table = Night().flop(deck=f"6C 4D 2H {reward} 3C")
    table.roll(CLEAN, "House fire")
    table.roll(CLEAN, "Test Drive")
    assert table.vic.pay == pay
    assert [thread.source for thread in table.table.threads.values()] == ["twist"] * (reward[0] in "JQK")


def test_a_call_in_diamonds_pays_double_only_after_both_obstacles():
    table = Night().flop()
    table.roll(CLEAN * 2, "Overdose")
    table.roll(CLEAN, "Test Drive")
    assert table.vic.pay == 0
    assert not any(call.reward for call in table.state.calls.values())
    table.roll(CLEAN, "Test Drive")
    assert table.vic.pay == 18


def test_separate_cars_each_face_the_obstacles_and_each_earn_full_pay():
    table = Night(players=2).flop()
    for seat in (ANN, BEN):
        table.roll(CLEAN, "House fire", seat)
        table.roll(CLEAN, "Test Drive", seat)
    assert (table.vic.pay, table.mo.pay) == (7, 7)
    assert [table.state.calls[FIRE].reward] == cards("7S")


def test_nobody_sees_a_face_down_reward_not_even_the_host():
    one, other = (Night().flop(deck=deck) for deck in (FLOP, FLOP.replace("7S", "QC")))
    assert one.state != other.state
    for table in (one, other):
        table.roll(CLEAN, "House fire")
    assert write(one.game.view(one.state, gm=True)) == write(other.game.view(other.state, gm=True))
    assert one.story(GM) == other.story(GM)


def test_a_turned_reward_stays_face_up_through_an_undo_until_its_deal_is_undone():
    table = Night().at_the_fire()
    table.roll(CLEAN, "Test Drive")
    table.undo()
    assert (table.vic.pay, [table.state.calls[FIRE].reward]) == (0, cards("7S"))
    table.undo()
    table.undo()
    table.move_on(FLOP.replace("7S", "8S"))
    assert (table.state.calls[FIRE].reward, [table.state.face_down[FIRE]]) == (None, cards("8S"))


@pytest.mark.parametrize(("button", "fields", "pay"), [("Take it back", {}, 0), ("Throw again", {"faces": "1 2"}, 7)])
def test_one_characters_wrong_roll_is_redone_past_anothers_finished_call(button, fields, pay):
    table = Night(players=2).flop()
    table.roll(CLEAN, "House fire")
    table.roll(ONE, "Test Drive")
    table.press_first(ANN)
    table.roll(ONE, "House fire", BEN)
    table.press(BEN, "Take an obstacle")
    for _ in range(2):
        table.roll(CLEAN, "Test Drive", BEN)
    mo = table.mo
    assert mo.pay == 7
    table.press(GM, button, **fields)
    assert (table.mo, table.vic.pay, table.vic.cash, table.vic.conditions) == (mo, pay, 2, {})
    assert table.log[-1].lines[0].text.startswith("Gwen undid this, and 1 move that followed from it: Vic runs into")


def test_a_twist_can_be_swapped_for_another_until_the_round_ends():
    table = Night().flop(deck="6C 4D 2H KS 3C")
    table.roll(CLEAN, "House fire")
    table.roll(CLEAN, "Test Drive")
    first, swap = table.vic.twist, table.prompt(ANN).extras[0].buttons[0].command
    table.move(ANN, swap)
    assert table.refused(ANN, swap)
    table.undo()
    threads = [(thread.text, thread.progress) for thread in table.table.threads.values()]
    assert threads == [(f"Vic: {first}", "closed"), (f"Vic: {table.vic.twist}", "open")]
    assert table.vic.twist != first
    assert "Another twist" not in table.move_on().labels()
