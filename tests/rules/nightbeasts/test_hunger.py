import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.engine.codec import write
from rules.nightbeasts.beast import Pool
from rules.nightbeasts.play.feeding import Feed
from rules.nightbeasts.play.hunger import UsePower
from rules.nightbeasts.play.stakes import SetStakes
from rules.nightbeasts.screens.board import roll_card
from tests.rules.nightbeasts.coven import FACES, Coven
from tests.rules.playing import ANN, BEN, GM


@pytest.mark.parametrize("hunger", range(1, 6))
def test_a_power_raises_hunger_by_one_on_six_minus_hunger_faces(hunger):
    after = []
    for face in FACES:
        play = Coven(hunger)
        play.power(face)
        after.append(play.ilse.hunger)
    assert after == [hunger] * hunger + [hunger + 1] * (6 - hunger)


def test_the_hunger_die_is_red():
    play = Coven()
    play.power(4)
    line = play.story(BEN)[-1]
    assert [(die.face, die.colour) for die in line.dice] == [(4, "red")]
    assert play.last_told(2) == "Ilse calls on Flight. Hunger rises to 2. Hunger die 4 against Hunger 1."


def test_at_hunger_five_every_hunger_roll_asks_first():
    assert not Coven(4).button(ANN, "Flight").confirm
    play = Coven(5, conditions=["shot"])
    assert "starves to death" in play.button(ANN, "Flight").confirm
    assert "starves to death" in play.button(ANN, "Heal").confirm
    play.stake(Pool.HUNGER)
    assert "starves to death" in play.button(ANN, "Roll").confirm


def test_at_hunger_six_the_power_works_and_then_the_beast_is_dead():
    play = Coven(5)
    play.power(6)
    assert (play.ilse.status, roll_card(play.state.last_roll).verdict) == (Status.DEAD, "Ilse starves")
    assert play.last_told(3).startswith("Ilse calls on Flight.") and play.last_told().startswith("Ilse starves")


@pytest.mark.parametrize("move", [(UsePower, "Flight"), (Feed, "Agnes"), (SetStakes, "run", Pool.HUMAN)])
def test_a_dead_beast_can_do_nothing(move):
    play = Coven(6)
    assert play.refused(ANN, play.current(*move)) == "Ilse is dead, and can do nothing."


def test_a_player_whose_beast_is_gone_makes_another_at_once_and_the_old_one_is_kept():
    play = Coven(6)
    play.press_first(ANN)
    assert [beast.status for beast in play.state.beasts.values()] == [Status.DEAD, Status.PLAYING, Status.PLAYING]
    assert play.labels(ANN)[0] == "Act: both dice"


def test_a_beast_uses_only_its_own_powers_and_only_for_its_own_player():
    play = Coven()
    assert "does not have that Power" in play.refused(ANN, play.current(UsePower, "Telepathy"))
    for seat in (BEN, GM):
        assert "that character's player" in play.refused(seat, play.current(UsePower, "Flight"))


def test_a_power_pressed_in_two_tabs_is_rolled_once():
    play = Coven()
    command = play.current(UsePower, "Flight")
    play.move(ANN, command)
    assert play.refused(ANN, command) == STALE


def test_the_state_holds_a_roll_without_its_sentences():
    play = Coven()
    play.power(6)
    assert (
        roll_card(play.state.last_roll).story.text
        == "Ilse calls on Flight. The ground lets go of you with some relief. Hunger is now 2."
    )
    assert "calls on" not in write(play.state)
