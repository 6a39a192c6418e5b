import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.engine.codec import codec
from rules.kit.house_rules import SetSwitch
from rules.nightbeasts.play.healing import GrantSleep, Heal, SleepOff
from tests.rules.nightbeasts.coven import FACES, ILSE, OSRIC, Coven
from tests.rules.playing import ANN, GM


@pytest.mark.parametrize("face", FACES)
def test_a_hunger_roll_clears_one_condition_whatever_it_shows(face):
    play = Coven(3, conditions=["shot", "shot"])
    play.do(Heal, "shot", dice=[face])
    assert (play.ilse.conditions, play.ilse.hunger) == (("shot",), 4 if face > 3 else 3)


def test_healing_stops_at_death():
    play = Coven(5, conditions=["shot", "torched"])
    play.do(Heal, "shot", dice=[6])
    assert (play.ilse.status, play.ilse.conditions) == (Status.DEAD, ("torched",))
    assert "is dead" in play.refused(ANN, play.current(Heal, "torched"))


def test_there_must_be_something_to_heal():
    play = Coven()
    assert "does not have that condition" in play.refused(ANN, play.current(Heal, "shot"))
    assert "has a condition to sleep off" in play.refused(GM, GrantSleep(0, (ILSE,)))


def test_sleep_clears_every_condition_of_those_who_sleep_and_leaves_hunger_alone():
    play = Coven(4, conditions=["shot", "torched"])
    play.afflict(OSRIC, "rattled")
    play.move(GM, GrantSleep(0, (ILSE,)))
    assert (play.ilse.conditions, play.ilse.hunger, play.osric.conditions) == ((), 4, ("rattled",))


def test_only_the_gm_grants_sleep():
    play = Coven(conditions=["shot"])
    assert "Only the GM" in play.refused(ANN, GrantSleep(0, (ILSE,)))
    assert "when the GM grants it" in play.refused(ANN, SleepOff(ILSE, "shot"))


def test_under_the_house_rule_a_sleep_clears_the_one_condition_that_the_player_picks():
    play = Coven(conditions=["shot", "torched"])
    play.afflict(OSRIC, "rattled")
    play.move(GM, SetSwitch("one_per_sleep", True))
    play.press(GM, "Grant sleep")
    assert (play.osric.conditions, play.labels(ANN)[:2]) == ((), ["Sleep off shot", "Sleep off torched"])
    play.press(ANN, "Sleep off torched")
    assert play.ilse.conditions == ("shot",)
    assert "when the GM grants it" in play.refused(ANN, SleepOff(ILSE, "shot"))
    assert play.refused(GM, GrantSleep(0, (ILSE,))) == STALE


def test_the_sleep_at_dawn_can_still_be_taken_after_nightfall():
    play = Coven(conditions=["shot", "torched"])
    play.move(GM, SetSwitch("one_per_sleep", True))
    for label in ("End the night", "Begin the night"):
        play.press(GM, label)
    play.press_first(ANN)
    assert play.ilse.conditions == ("torched",)


def test_a_sleep_granted_by_night_can_still_be_taken_after_dawn_unless_a_stored_dawn_dropped_it():
    play = Coven(conditions=["shot", "torched"])
    play.move(GM, SetSwitch("one_per_sleep", True))
    play.press(GM, "Grant sleep")
    [stored] = codec(play.game).read_events('[{"event":"dawn_broke","night":1}]')
    assert not stored.apply(play.state).beasts[ILSE].rested
    play.press(GM, "End the night", sleepless=(ILSE,))
    play.press(ANN, "Sleep off torched")
    assert play.ilse.conditions == ("shot",)


def test_beasts_sleep_at_dawn_unless_the_gm_says_who_gets_no_rest():
    play = Coven(4, conditions=["shot", "a broken arm"])
    play.afflict(OSRIC, "rattled")
    play.press(GM, "End the night", sleepless=(OSRIC,))
    assert (play.ilse.conditions, play.ilse.hunger, play.osric.conditions) == ((), 4, ("rattled",))
    assert play.last_told() == "Ilse sleeps off every condition: shot and a broken arm."
