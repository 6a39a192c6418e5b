import pytest

from rules.kit.dealing import held
from rules.nightcrawl.content import PERSONAL, PRACTICAL, TWISTS
from rules.nightcrawl.state import Stage, Standing
from rules.shared.writing.threads import MoveThread
from tests.rules.nightcrawl.night import CLEAN, VIC, Night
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


@pytest.mark.parametrize(
    ("keep", "threads"), [(False, []), (True, ["Vic: The jack slips while you are under the car."])]
)
def test_a_practical_complication_gives_a_condition_and_is_a_thread_only_if_kept(keep, threads):
    table = Night()
    table.roll((6, 6), "Prepare")
    table.dealing(PRACTICAL, "The jack slips").press(ANN, "The jack slips", keep=keep)
    assert (table.vic.conditions, table.vic.complication) == ({"Bruised": 1}, None)
    assert [thread.text for thread in table.table.threads.values()] == threads


def _tags_offered(table, times=25):
    tags = set()
    for _ in range(times):
        tags.update(tag for lines in (PRACTICAL, PERSONAL) for tag in held(table.state, lines, VIC).line.when)
        table.press(ANN, "Another")
    return tags


def test_suggestions_fit_the_moment():
    garage, phone, road, scene = Night(), Night(), Night().flop(), Night().at_the_fire()
    for table, label in ((garage, "Prepare"), (phone, "Connect"), (road, "Fatal"), (scene, "Test Drive")):
        table.roll((3, 3), label)
    moments = {"prepare", "connect", "road", "scene"}
    offered = [_tags_offered(table) & moments for table in (garage, phone, road, scene)]
    assert offered == [{"prepare"}, {"connect"}, {"road"}, {"scene"}]


def test_a_condition_comes_back_only_to_someone_who_has_it():
    for conditions in ([], ["Known to police"]):
        table = Night().having(conditions=conditions)
        table.roll((6, 6), "Prepare")
        assert ("known to police" in _tags_offered(table)) == bool(conditions)


def test_a_twist_comes_to_a_head_two_nights_later_and_its_thread_closes():
    table = Night().flop(deck="6C 4D 2H KS 3C")
    table.roll(CLEAN, "House fire")
    table.roll(CLEAN, "Test Drive")
    sequel = next(twist.sequel for twist in TWISTS.lines if table.table.threads[1].text == f"Vic: {twist.text}")
    for ripe in (False, True):
        table.until(Stage.SUNSET).roll((6, 6), "Prepare")
        assert (table.first().label == sequel) == ripe
        table.press_first(ANN)
        assert (table.table.threads[1].progress == "closed") == ripe


def test_a_written_complication_can_fray_a_relationship_until_it_is_over():
    table = Night().having(relationships={"Rosa": Standing.BAD})
    table.roll((6, 6), "Prepare")
    table.press(ANN, "Make it so", text="She changes the locks", relationship="Rosa")
    assert table.told()[-2:] == ["She changes the locks", "It is over between Vic and Rosa."]
    assert table.game.sheet(table.vic).ties[0].over


def test_a_complication_left_to_talk_changes_no_sheet_and_opens_no_thread():
    table = Night()
    table.roll((6, 6), "Prepare")
    table.press(ANN, "Leave it to talk")
    assert (table.vic.conditions, len(table.table.threads)) == ({}, 0)


def test_a_thread_keeps_its_number_when_an_earlier_one_is_taken_back():
    table = Night(players=2)
    for seat in (ANN, BEN):
        table.roll((1, 1), "Connect", seat)
        table.press(seat, "Leave it to talk", keep=True)
    table.move(BEN, MoveThread(2, "closed"))
    table.undo(ANN)
    assert {number: thread.progress for number, thread in table.table.threads.items()} == {2: "closed"}


@pytest.mark.parametrize(("fields", "threads"), [({}, 0), ({"text": "My sister saw"}, 1)])
def test_undo_leaves_the_thread_of_a_complication_only_if_the_player_wrote_it(fields, threads):
    table = Night()
    table.roll((3, 3), "Prepare")
    table.press(ANN, "Make it so", keep=True, **fields)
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
