import pytest

from rules.core.sheets import Status
from rules.shared.drawers import contents
from rules.shared.seating.lending import SetStatus
from rules.shared.seating.roles import LeaveTable
from tests.rules.nightcrawl.night import MO, NONE, VIC, Night
from tests.rules.playing import ANN, BEN, GM


def with_dice_down():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    table.roll(NONE, "House fire")
    return table


@pytest.mark.parametrize("status", [Status.AWAY, Status.RETIRED])
@pytest.mark.parametrize(("seat", "character"), [(ANN, VIC), (BEN, MO)])
def test_a_player_cannot_walk_away_from_dice_that_are_down_and_is_told_what_to_do(seat, character, status):
    table = with_dice_down()
    refusal = table.refused(seat, SetStatus(character, status))
    assert "ask the host" in refusal
    assert contents(table.game, table.table, table.actor(seat), "characters")[-1].text == refusal
    table.press_first(ANN)
    table.move(seat, SetStatus(character, status))
    assert table.vic.conditions


@pytest.mark.parametrize(("seat", "going"), [(GM, SetStatus(VIC, Status.AWAY)), (ANN, LeaveTable())])
def test_the_host_or_leaving_the_table_frees_a_driver_with_dice_down(seat, going):
    table = with_dice_down()
    table.move(seat, going)
    assert (table.vic.status, table.first(BEN).label) == (Status.AWAY, "Drive on")


def test_a_host_riding_with_an_absent_driver_can_take_the_wheel():
    table = Night()
    host = table.make_character(GM)
    table.flop().press(GM, "Ride with Vic")
    table.roll(NONE, "House fire")
    table.press(GM, "Sit Vic out")
    assert table.state.characters[host].job and table.first(GM).label == "Drive on"
