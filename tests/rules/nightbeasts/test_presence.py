import pytest

from rules.core.sheets import Status
from rules.nightbeasts.play.conditions import WarnBeast
from rules.shared.seating.lending import SetStatus
from rules.shared.seating.roles import LeaveTable, RemoveSeat
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN, GM


def facing_a_third_condition():
    play = Coven(conditions=["shot", "torched"])
    play.act(1, 1, warning="staked")
    return play


@pytest.mark.parametrize("status", [Status.AWAY, Status.RETIRED])
def test_a_player_cannot_walk_away_from_a_condition_that_was_warned_of(status):
    play = facing_a_third_condition()
    assert "ask the GM" in play.refused(ANN, SetStatus(ILSE, status))
    play.press(GM, "Give the condition")
    assert play.ilse.status is Status.REMOVED


@pytest.mark.parametrize(
    ("seat", "going"), [(GM, SetStatus(ILSE, Status.AWAY)), (GM, RemoveSeat(ANN)), (ANN, LeaveTable())]
)
def test_the_gm_or_losing_the_seat_still_sits_that_beast_out(seat, going):
    play = facing_a_third_condition()
    play.move(seat, going)
    assert (play.ilse.status, play.ilse.harms) == (Status.AWAY, ())


def test_a_warning_alone_holds_nobody_back():
    play = Coven()
    play.move(GM, WarnBeast(ILSE, "shot"))
    play.press(ANN, "Sit out")
    assert play.ilse.status is Status.AWAY
