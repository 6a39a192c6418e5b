"""Suggestions that can be swapped, and those that draw on a character's past."""

from msgspec.structs import replace

from rules.nightcrawl.content import PERSONAL, PRACTICAL
from rules.nightcrawl.play.conditions import ConditionLost
from rules.nightcrawl.state import Stage
from rules.shared.safety import SetBoundary
from tests.rules.nightcrawl.night import CLEAN, FIRE, OVERDOSE, Night
from tests.rules.playing import ANN, BEN


def test_other_details_leave_the_cards_and_any_call_that_has_been_answered():
    table = Night(players=2).flop()
    table.roll(CLEAN, "House fire")
    before, swap = table.state.calls, table.prompt(BEN).offers[0].buttons[-1].command
    table.move(BEN, swap)
    assert table.refused(BEN, swap)
    old, new = before[OVERDOSE], table.state.calls[OVERDOSE]
    assert (new.scene != old.scene, new.angles != old.angles) == (True, True)
    assert (replace(new, scene=old.scene, angles=old.angles), table.state.calls[FIRE]) == (old, before[FIRE])
    assert any(text.endswith(new.scene) for text in table.told())


def test_other_details_go_with_their_deal_when_it_is_undone():
    table = Night().flop()
    table.press(ANN, "Other details")
    table.undo()
    assert (table.state.stage, table.state.calls) == (Stage.SUNSET, {})


def test_a_detail_that_is_lined_out_after_the_deal_is_no_longer_offered():
    table = Night().flop()
    scene = table.state.calls[FIRE].scene
    assert scene in table.first().hint
    table.move(ANN, SetBoundary(max(scene.split(), key=len), False))
    assert scene not in table.first().hint


def complications_offered(table):
    table.until(Stage.SUNSET).roll((6, 6), "Prepare")
    offered = set()
    for _ in range(30):
        offered.update(table.labels())
        table.press(ANN, "Another")
    return offered


def test_a_condition_that_was_bought_off_comes_back_as_a_scene_and_one_that_was_struck_out_does_not():
    scenes = {line.text for line in PRACTICAL.lines + PERSONAL.lines if "once known to police" in line.when}
    bought, struck = (Night().having(conditions=["Known to police"]).dawn() for _ in range(2))
    bought.press(ANN, "Towards")
    struck.table = ConditionLost(struck.vic.who, "Known to police").apply_to(struck.table)
    assert (bought.vic.conditions, struck.vic.conditions) == ({}, {})
    assert complications_offered(bought) & scenes
    assert not complications_offered(struck) & scenes
