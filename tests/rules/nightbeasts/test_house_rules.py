import pytest

from rules.kit.house_rules import SetTable
from rules.nightbeasts.content import POWERS
from tests.rules.nightbeasts.coven import Coven
from tests.rules.playing import BEN, GM

GIFTS = [f"Gift of {letter}{digit}" for letter in "abcdef" for digit in "123456"]


def test_a_changed_setting_is_logged():
    play = Coven()
    play.press(GM, "Clear one a sleep")
    assert play.last_told() == "Gwen changed what sleep clears from every condition to one condition."


def test_new_beasts_roll_on_a_pasted_table_and_old_ones_keep_their_powers():
    play = Coven()
    rows = (f"{place // 6 + 1}{place % 6 + 1}\t{gift}\r\n" for place, gift in enumerate(GIFTS))
    play.move(GM, SetTable("powers", "Powers\r\n\r\n" + "".join(rows)))
    wren = play.make(BEN, "Wren")
    assert play.state.beasts[wren].power_names == ("Gift of c6", "Gift of e4")
    assert play.ilse.power_names == ("Flight", "Scrying")
    play.press(GM, "Edit", table="rule-powers")
    play.press(GM, "Go back to the printed table")
    assert play.state.house_rules.powers == POWERS


@pytest.mark.parametrize(
    ("gifts", "problem"),
    [
        (GIFTS[:5], "from 6 to 36 Powers, not 5"),
        ([*GIFTS[:35], "gift of A1"], "Gift of a1 is on the list more than once"),
        ([*GIFTS[:35], "x" * 81], "longer than 80 characters"),
    ],
)
def test_a_table_that_will_not_do_is_refused_with_the_cause(gifts, problem):
    assert problem in Coven().refused(GM, SetTable("powers", "\n".join(gifts)))
