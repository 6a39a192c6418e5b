from rules.core.refusal import STALE
from rules.nightcrawl.additions.cars import Leave, RideWith
from rules.nightcrawl.content import OBSTACLES
from rules.nightcrawl.gm.street_corrections import MoveCar
from tests.rules.nightcrawl.night import CLEAN, DIAMONDS, HEARTS, MO, NONE, ONE, VIC, Night
from tests.rules.playing import ANN, BEN, GM


def together():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    return table


def test_only_characters_in_one_district_may_ride_together():
    table = Night(players=2).flop()
    table.move(GM, MoveCar(MO, HEARTS))
    assert "not waiting in your district" in table.refused(BEN, RideWith(*table.at(MO), VIC))


def test_the_driver_tests_travel_and_the_rider_comes_along():
    table = together()
    table.roll(CLEAN + ONE, "Overdose")
    assert table.mo.district is DIAMONDS
    assert table.prompt(BEN).offers == ()
    assert "Waiting for Vic" in table.prompt(BEN).waiting


def test_any_occupant_tests_an_obstacle_and_pay_is_split_with_the_remainder_to_the_driver():
    table = together()
    table.roll(CLEAN, "House fire")
    table.dealing(OBSTACLES["clubs"], "A patrol car has followed").roll(NONE, "Test Drive", BEN)
    assert (table.vic.pay, table.mo.pay) == (4, 3)
    assert (table.vic.conditions, table.mo.conditions) == ({}, {"Rattled": 1})


def test_two_occupants_pressing_at_once_face_one_obstacle():
    for faces in (CLEAN, ONE):
        table = together()
        table.roll(CLEAN * 2, "Overdose")
        anns = table.first().command
        table.roll(faces, "Test Drive", BEN)
        assert table.refused(ANN, anns) == STALE


def test_when_the_driver_passes_the_rider_keeps_their_round():
    table = together()
    table.press(ANN, "Pass")
    assert table.first(BEN).label.startswith("House fire")


def test_a_rider_who_meant_only_to_get_out_does_not_forfeit_a_call_answered_meanwhile():
    table = together()
    get_out = table.prompt(BEN).extras[0].buttons[0].command
    table.roll(CLEAN, "House fire")
    assert "Look again" in table.refused(BEN, get_out)


def test_abandoning_keeps_the_fallout_pays_nothing_and_uses_the_round():
    table = Night().flop()
    table.roll(ONE, "House fire")
    table.press(ANN, "Take the condition")
    table.press(ANN, "Abandon")
    assert (len(table.vic.conditions), table.vic.pay, table.prompt(ANN).offers) == (1, 0, ())
    assert len(table.state.face_down) == 3


def test_abandoning_cannot_dodge_dice_that_are_down():
    table = Night().flop()
    table.roll(NONE, "House fire")
    assert table.refused(ANN, Leave(*table.at(), abandon=True)) == STALE


def test_when_the_driver_abandons_the_rider_carries_on_for_full_pay():
    table = together()
    table.roll(CLEAN, "House fire")
    table.press(ANN, "Abandon")
    table.roll(CLEAN, "Test Drive", BEN)
    assert (table.vic.pay, table.mo.pay) == (0, 7)


def test_a_player_can_undo_a_pass_after_another_has_rolled():
    table = Night(players=2).flop()
    table.press(ANN, "Pass")
    table.roll(ONE, "House fire", BEN)
    table.undo(ANN)
    assert (table.vic.done, table.mo.roll.faces) == (False, ONE)
