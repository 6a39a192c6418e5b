import pytest
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.core.sheets import Status
from rules.core.story import Who
from rules.nightbeasts.beast import Age, BeastTie, Nature, Pool, Power, Stakes
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.state import Grave, HouseRules, Phase
from rules.shared.checks import check
from tests.rules.nightbeasts.coven import Coven


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        ({"hunger": 7}, "outside 1 to 6"),
        ({"age": Age.ROTTEN}, "outside 3 to 6"),
        ({"hunger": 6}, "dies at Hunger 6"),
        ({"status": Status.DEAD}, "dies at Hunger 6"),
        ({"conditions": ("a", "b", "c")}, "with 3 conditions"),
        ({"status": Status.REMOVED}, "with 0 conditions"),
        ({"powers": (Power("Flight"), Power("Flight"))}, "Power twice"),
        ({"ties": (BeastTie("Jory", Nature.MORTAL), BeastTie("jory", Nature.GHOUL))}, "same relationship twice"),
        ({"stakes": Stakes("run", Pool.HUMAN, "Flight")}, "without the Hunger die"),
        ({"stakes": Stakes("run", Pool.BOTH, "Fog")}, "that it lacks"),
        ({"stakes": Stakes("run", Pool.BOTH), "status": Status.AWAY}, "decision open"),
        ({"rested": True}, "has none"),
    ],
)
def test_a_beast_that_the_rules_forbid_is_named(values, problem):
    play = Coven()
    with pytest.raises(Refusal, match=f"Ilse.*{problem}"):
        check(NIGHTBEASTS, replace(play.table, play=play.state.with_beasts(replace(play.ilse, **values))))


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        ({"night": 0}, "numbered from 1"),
        ({"phase": Phase.DAWN}, "outside the night"),
        ({"house_rules": HouseRules(powers=("Flight",) * 36)}, "more than once"),
        ({"graves": (Grave(Who(9, "Nobody"), 1, "Agnes", 1, 1, True),)}, "does not exist"),
        ({"graves": (Grave(Who(1, "Ilse"), 1, "Agnes", 1, 7, False),)}, "no die has"),
    ],
)
def test_a_table_that_the_rules_forbid_is_named(values, problem):
    play = Coven()
    play.stake()
    with pytest.raises(Refusal, match=problem):
        NIGHTBEASTS.check(replace(play.state, **values))
