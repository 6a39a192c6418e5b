import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.nightcrawl.additions.saving import EndGoal, PutBy
from tests.rules.nightcrawl.night import VIC, Night
from tests.rules.playing import ANN


def saving(cash):
    table = Night().having(cash=cash)
    table.press(ANN, "Start saving", name="Bail for Tito", price=10)
    return table


def test_cash_put_by_leaves_the_pool_once_and_comes_back_if_the_goal_is_given_up():
    table = saving(7)
    table.move(ANN, PutBy(VIC, 0, 4))
    assert table.refused(ANN, PutBy(VIC, 0, 4)) == STALE
    assert "costs 5" in table.refused(ANN, PutBy(VIC, 4, 5))
    assert "needs 6 more" in table.refused(ANN, EndGoal(VIC, reached=True))
    assert (table.vic.cash, table.game.sheet(table.vic).values["goal"]) == (3, "Bail for Tito: 4 of 10")
    table.press(ANN, "Give it up")
    assert (table.vic.cash, table.vic.goal) == (7, None)


@pytest.mark.parametrize(("cash", "left", "saved"), [(1, 1, 0), (7, 2, 5), (30, 20, 10)])
def test_going_home_puts_by_what_sunset_and_the_price_leave(cash, left, saved):
    table = saving(cash).dawn()
    table.press_first(ANN)
    assert (table.vic.cash, table.vic.goal.saved, table.vic.done) == (left, saved, True)


@pytest.mark.parametrize(("button", "status"), [("Play it as", Status.PLAYING), ("Make it an", Status.RETIRED)])
def test_reaching_the_price_asks_for_a_scene_or_an_epilogue(button, status):
    table = saving(30)
    table.move(ANN, PutBy(VIC, 0, 25))
    table.press(ANN, button, scene="He doesn't say thank you.")
    assert (table.vic.cash, table.vic.goal, table.vic.status) == (20, None, status)
    assert {"At last, Vic pays for Bail for Tito.", "He doesn't say thank you."} <= set(table.told())
