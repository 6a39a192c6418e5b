from collections import Counter
from itertools import product

import pytest

from rules.core.refusal import STALE, Refusal
from rules.core.sheets import Status
from rules.engine.codec import codec
from rules.nightbeasts.beast import Pool
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.play.actions import RollAction
from rules.nightbeasts.play.conditions import WarnOfCondition
from rules.nightbeasts.play.failing import DescribeFailure, FaceThreat, RuleOnThreat
from rules.nightbeasts.play.feeding import Feed
from rules.nightbeasts.play.outcomes import CHANCES, Outcome
from rules.nightbeasts.play.stakes import BackOut, ChangePool, SetStakes
from rules.shared.physical import EnterDice
from tests.rules.evenings import as_sent
from tests.rules.nightbeasts.coven import FACES, ILSE, OSRIC, Coven
from tests.rules.playing import ANN, BEN, GM


@pytest.mark.parametrize(
    ("pool", "failure", "ways"),
    [
        (Pool.HUMAN, "", [0, 3, 2, 1]),
        (Pool.HUNGER, "", [0, 3, 2, 1]),
        (Pool.BOTH, "", [0, 9, 16, 11]),
        (Pool.HUMAN, "You slip.", [15, 6, 9, 6]),
        (Pool.HUNGER, "You slip.", [15, 6, 9, 6]),
        (Pool.BOTH, "You slip.", [55, 22, 73, 66]),
    ],
)
def test_every_roll_adds_up_to_the_exact_odds_and_the_card_shows_them(pool, failure, ways):
    rolls = product(FACES, repeat=pool.size + bool(failure))
    counted = Counter(Coven().act(*dice, pool=pool, failure=failure).outcome for dice in rolls)
    assert [counted[outcome] for outcome in Outcome] == ways
    assert dict(CHANCES[pool.size, bool(failure)]) == {key: round(100 * n / sum(ways)) for key, n in counted.items()}


@pytest.mark.parametrize(
    ("dice", "words"),
    [((3, 1), "succeeds, but at a cost"), ((1, 4), "and succeeds."), ((6, 1), "with something extra")],
)
def test_the_highest_die_sets_the_result_and_it_is_said_in_words(dice, words):
    play = Coven()
    play.act(*dice)
    assert words in play.last_told(2)


@pytest.mark.parametrize("kind", [SetStakes, ChangePool])
def test_an_action_with_no_dice_is_refused(kind):
    play = Coven()
    sent = as_sent(play.current(kind, *(["run"] if kind is SetStakes else []), Pool.BOTH))
    assert isinstance(codec(play.game).read_command(sent), kind)
    assert isinstance(codec(play.game).read_command(sent | {"pool": "neither"}), Refusal)


def test_only_the_hunger_die_raises_hunger_and_it_needs_no_power():
    play = Coven(2)
    play.act(6, pool=Pool.HUMAN)
    play.act(6, 2)
    assert play.ilse.hunger == 2
    play.act(6, 3)
    assert play.ilse.hunger == 3


def test_with_a_power_one_red_die_is_both_the_hunger_roll_and_the_action_die():
    play = Coven()
    play.stake(Pool.HUNGER)
    play.press(ANN, "With Flight")
    uses = play.chance.uses
    assert play.roll(5).outcome is Outcome.SUCCESS
    assert (play.chance.uses, play.ilse.hunger) == (uses + 1, 2)
    assert play.last_told(2).startswith("Ilse calls on Flight to cross the roof, and succeeds.")


def test_a_power_takes_the_hunger_die():
    play = Coven()
    play.stake(Pool.HUMAN)
    assert "takes the Hunger die" in play.refused(ANN, play.current(ChangePool, Pool.HUMAN, "Flight"))
    assert "does not have" in play.refused(ANN, play.current(ChangePool, Pool.BOTH, "Telepathy"))
    play.press(ANN, "With Flight")
    assert play.ilse.stakes.pool is Pool.BOTH


def test_the_whole_table_sees_the_stakes_before_the_roll():
    play = Coven()
    play.stake(failure="You slip.", warning="maimed")
    for seat in (GM, ANN, BEN):
        board = NIGHTBEASTS.board(NIGHTBEASTS.layout(NIGHTBEASTS.view(play.state, seat == GM)), play.actor(seat))
        [stakes] = [panel.data.stakes for panel in board if panel.id == f"stakes-{ILSE}"]
        assert (stakes.want, stakes.failure, stakes.warning) == ("cross the roof", "You slip.", "maimed")


@pytest.mark.parametrize("typed", ["run", "to run", "I want  to run.", "To run"])
def test_a_want_reads_well_however_it_is_typed(typed):
    play = Coven()
    play.do(SetStakes, typed, Pool.HUMAN)
    assert play.last_told() == "Ilse wants to run, and takes up the human die."


@pytest.mark.parametrize("seat", [GM, ANN, BEN])
def test_anyone_the_actor_included_can_add_the_one_failure_die(seat):
    play = Coven()
    play.stake()
    play.press(seat, "Failure die for Ilse")
    assert play.ilse.stakes.has_failure_die
    assert "one failure die" in play.refused(BEN, play.current(DescribeFailure, "Worse."))


def test_the_failure_die_must_be_strictly_higher_so_a_six_never_fails():
    assert Coven().act(4, 4, pool=Pool.HUMAN, failure="You slip.").outcome is Outcome.SUCCESS
    assert Coven().act(6, 6, pool=Pool.HUMAN, failure="You slip.").outcome is Outcome.EXTRA


def test_a_failure_happens_as_described_and_hunger_still_rises():
    play = Coven()
    assert play.act(1, 4, 5, failure="You slip").outcome is Outcome.FAILURE
    assert play.told()[-2:] == [
        "Ilse tries to cross the roof, and fails. You slip. Hunger rises to 2.",
        "Human die 1. Hunger die 4 against Hunger 1. Failure die 5.",
    ]


@pytest.mark.parametrize(("seat", "label"), [(ANN, "Against the supernatural"), (GM, "Ilse faces the supernatural")])
def test_against_a_supernatural_threat_the_failure_die_is_rolled_though_nobody_described_it(seat, label):
    play = Coven()
    play.stake(Pool.HUMAN)
    play.press(seat, label)
    assert play.roll(4, 5).outcome is Outcome.FAILURE


def test_describing_a_failure_against_a_threat_adds_no_second_die():
    play = Coven()
    play.stake(Pool.HUMAN, failure="You slip.")
    play.do(FaceThreat)
    uses = play.chance.uses
    play.roll(4, 5)
    assert play.chance.uses == uses + 2


def test_only_the_gm_can_rule_a_threat_out():
    play = Coven()
    play.stake()
    play.do(FaceThreat)
    assert "Only the GM" in play.refused(ANN, play.current(RuleOnThreat, False))
    play.do(RuleOnThreat, False, by=GM)
    assert not play.ilse.stakes.has_failure_die


def test_nobody_rolls_for_stakes_that_changed_after_they_looked():
    play = Coven()
    play.stake()
    seen = play.button(ANN, "Roll").command
    play.do(WarnOfCondition, "torched", by=GM)
    assert "stakes have just changed" in play.refused(ANN, seen)


def test_the_actor_can_back_out_and_nothing_is_rolled():
    play = Coven()
    play.stake(failure="You slip.")
    uses, late = play.chance.uses, play.button(ANN, "Roll").command
    play.do(BackOut)
    assert (play.ilse.stakes, play.chance.uses) == (None, uses)
    assert play.refused(ANN, late) == STALE


def test_a_failure_meant_for_one_action_cannot_land_on_the_next():
    play = Coven()
    play.stake()
    late = play.button(BEN, "Failure die").command
    play.roll(4, 1)
    play.stake()
    assert play.refused(BEN, late) == STALE


def test_a_beast_settles_its_stakes_before_doing_anything_else():
    play = Coven()
    assert play.refused(ANN, play.current(RollAction, 0)) == STALE
    play.stake()
    assert "Roll or back out first" in play.refused(ANN, play.current(Feed, "Agnes"))


def test_several_beasts_have_stakes_open_at_once_and_roll_in_any_order():
    play = Coven()
    play.stake()
    anns = play.button(ANN, "Roll").command
    play.stake(beast=OSRIC)
    play.roll(1, 1, beast=OSRIC)
    play.move(ANN, anns)
    assert (play.ilse.stakes, play.osric.stakes) == (None, None)


def test_a_player_takes_back_their_stakes_past_another_beasts_roll_but_not_past_a_failure_die():
    play = Coven()
    play.stake()
    play.stake(beast=OSRIC)
    play.roll(1, 5, beast=OSRIC)
    play.undo(ANN)
    assert (play.ilse.stakes, play.osric.hunger) == (None, 2)
    play.stake(failure="You slip.")
    assert ANN not in play.table.retractable


def test_at_hunger_six_the_action_resolves_and_then_the_beast_is_dead():
    play = Coven(5)
    assert play.act(1, 6).outcome is Outcome.EXTRA
    assert play.ilse.status is Status.DEAD
    assert "starves" in play.last_told()


def test_physical_dice_are_read_as_human_hunger_failure():
    play = Coven()
    play.stake(failure="You slip.")
    play.move(GM, EnterDice(ANN, "2 3 4"))
    acted = play.roll()
    assert (acted.human_die, acted.hunger_roll.face, acted.failure_die) == (2, 3, 4)


def test_a_power_against_the_supernatural_takes_three_clicks():
    play = Coven()
    play.press(ANN, "Act: both dice")
    play.press(ANN, "With Flight")
    assert play.button(ANN, "Roll against the supernatural").hint == "25% to fail"
    play.force(2, 3, 4)
    threat, acted, *_ = play.press(ANN, "Roll against the supernatural")
    assert threat.supernatural
    assert (acted.power, acted.failure_die, acted.outcome) == ("Flight", 4, Outcome.FAILURE)


def test_the_human_die_can_be_dropped_without_dropping_the_power():
    play = Coven()
    play.stake()
    play.press(ANN, "With Flight")
    play.press(ANN, "Drop the human die")
    assert (play.ilse.stakes.pool, play.ilse.stakes.power) == (Pool.HUNGER, "Flight")
