import pytest
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.nightcrawl.checks import check
from rules.nightcrawl.decisions import changed
from rules.nightcrawl.state import Deck, Job, Pole, Roll, Target
from tests.rules.nightcrawl.night import FIRE, HEARTS, Night, cards


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"number": 6}, "2 to 5"),
        ({"cash": -1}, "negative"),
        ({"type": "Pilot"}, "type"),
        ({"conditions": {"Tired": 0}}, "less than once"),
        ({"district": HEARTS}, "scene that is elsewhere"),
        ({"roll": Roll(Target(Pole.DRIVE, 4, at_most=True), (1, 2))}, "nothing to choose"),
        ({"riding_with": 9}, "riding with"),
        ({"done": True}, "without being out"),
        ({"job": Job(99, ())}, "not on the scanner"),
        ({"job": Job(FIRE, tuple(cards("QD")))}, "without having been drawn"),
    ],
)
def test_an_impossible_character_is_named(damage, cause):
    table = Night().at_the_fire()
    with pytest.raises(Refusal, match=cause):
        check(changed(table.state, replace(table.vic, **damage)))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [({"deck": Deck(discards=tuple(cards("AS")))}, "exactly one place"), ({"face_down": {}}, "exactly one reward")],
)
def test_a_misplaced_card_is_named(damage, cause):
    with pytest.raises(Refusal, match=cause):
        check(replace(Night().flop().state, **damage))
