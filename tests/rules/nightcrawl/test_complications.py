import pytest

from rules.nightcrawl.state import Standing
from rules.shared.writing.threads import MoveThread
from tests.rules.nightcrawl.night import CLEAN, Night
from tests.rules.playing import ANN, BEN


def test_doubles_at_sunset_bring_a_complication_and_the_successes_stand():
    table = Night()
    table.roll((2, 2), "Prepare")
    assert table.vic.complication
    assert len(table.vic.gear) == 2


def test_doubles_on_the_road_stop_the_car_for_a_complication():
    table = Night().flop()
    table.roll((3, 3), "Overdose")
    assert table.vic.district == "diamonds"
    assert table.prompt(ANN).offers[0].title == "Doubles: a complication"


def test_a_practical_complication_gives_a_condition_and_stays_an_open_thread():
    table = Night()
    table.roll((6, 6), "Prepare")
    suggestion = table.first().command
    table.press_first(ANN)
    assert table.vic.conditions == {suggestion.condition: 1}
    assert [(thread.text, thread.progress) for thread in table.table.threads.values()] == [
        (f"Vic: {suggestion.text}.", "open")
    ]
    assert not table.vic.complication


def test_a_written_complication_can_fray_a_relationship_until_it_is_over():
    table = Night().having(relationships={"Rosa": Standing.BAD})
    table.roll((6, 6), "Prepare")
    table.press(ANN, "Make it so", text="She changes the locks", relationship="Rosa")
    assert table.told()[-2:] == ["A complication for Vic: She changes the locks.", "It is over between Vic and Rosa."]
    assert table.game.sheet(table.vic).ties[0].over


def test_a_complication_left_to_talk_changes_no_sheet_but_is_still_a_thread():
    table = Night()
    table.roll((6, 6), "Prepare")
    table.press(ANN, "Leave it to talk")
    assert (table.vic.conditions, len(table.table.threads)) == ({}, 1)


def test_a_thread_keeps_its_number_when_an_earlier_one_is_taken_back():
    table = Night(players=2)
    for seat in (ANN, BEN):
        table.roll((1, 1), "Connect", seat)
        table.press(seat, "Leave it to talk")
    table.move(BEN, MoveThread(2, "closed"))
    table.undo(ANN)
    assert {number: thread.progress for number, thread in table.table.threads.items()} == {2: "closed"}


@pytest.mark.parametrize(("fields", "threads"), [({}, 0), ({"text": "My sister saw"}, 1)])
def test_undo_leaves_the_thread_of_a_complication_only_if_the_player_wrote_it(fields, threads):
    table = Night()
    table.roll((3, 3), "Prepare")
    table.press(ANN, "Make it so", **fields)
    table.undo()
    assert len(table.table.threads) == threads


def test_a_complications_forms_stay_the_same_when_a_car_mate_rolls():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    table.roll(CLEAN * 2, "Overdose")
    table.roll((1, 1), "Test Drive")

    def forms():
        return [(offer.key, [button.label for button in offer.buttons]) for offer in table.prompt(ANN).offers]

    before, decision = forms(), table.vic.decision
    table.roll(CLEAN, "Test Drive", BEN)
    assert table.vic.decision > decision
    assert table.vic.complication and forms() == before
