import pytest

from rules.core.sheets import Status
from rules.core.table import Role
from rules.nightbeasts.game import NIGHTBEASTS
from rules.shared.seating.lending import SetStatus
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN, BEN, GM, Playing


@pytest.mark.parametrize("players", [0, 1, 6])
def test_first_buttons_play_night_after_night_in_which_beasts_act_and_feed(players):
    play = Playing(NIGHTBEASTS, players)
    for _ in range(250):
        assert play.press_first()
    assert play.state.night > 2
    assert len(play.state.beasts) == max(players, 1)
    assert all(beast.playing and beast.feedings for beast in play.state.beasts.values())


def test_the_sheet_is_the_controller():
    play = Coven(conditions=["shot"])
    assert play.labels(ANN) == [
        *("Act: both dice", "Human die", "Hunger die", "Another idea"),
        *("Flight", "Scrying", "Feed", "Someone else", "Heal shot"),
    ]
    assert play.prompt(ANN).offers[0].figure.data.hunger == 1


@pytest.mark.parametrize(
    ("hunger", "conditions", "first"),
    [(3, [], "Act: both dice"), (4, [], "Feed"), (4, ["shot", "torched"], "Heal shot"), (5, ["shot", "shot"], "Feed")],
)
def test_the_most_pressing_need_comes_first(hunger, conditions, first):
    assert Coven(hunger, conditions=conditions).labels(ANN)[0] == first


def test_a_waiting_seat_has_no_button_and_says_for_whom():
    def waits(play, seat):
        assert not play.prompt(seat).offers
        return play.prompt(seat).waiting

    assert waits(Coven(begun=False), ANN) == "Waiting for the GM to begin the night."
    play = Coven()
    assert waits(play, GM) == "Waiting for Ilse or Osric to make a move."
    play.stake()
    assert waits(play, GM) == "Waiting for Ilse to roll."
    assert waits(play, play.join("Sam", Role.SPECTATOR)) == "You are watching. Waiting for Ilse to roll."
    empty = Playing(NIGHTBEASTS)
    empty.press_first(GM)
    assert waits(empty, GM) == "Waiting for Ann and Ben to bring a beast into the night."


def test_a_latecomer_is_playing_after_one_press():
    play = Coven()
    seat = play.join("Cho")
    play.press_first(seat)
    assert play.labels(seat)[0] == "Act: both dice"


def test_the_gm_can_play_a_beast_too():
    play = Coven()
    play.press(GM, "Roll Powers and wake")
    assert play.labels(GM)[0] == "Act: both dice"


def test_a_player_chooses_which_beast_leads_and_a_roll_does_not_change_it():
    play = Coven()
    play.make(ANN, "Wren")
    play.power(1)
    assert play.prompt(ANN).offers[0].figure.data.name == "Ilse"
    play.press(ANN, "Play as Wren")
    play.press(ANN, "Flight")
    assert (play.prompt(ANN).offers[0].figure.data.name, play.labels(ANN)[-1]) == ("Wren", "Play as Ilse")


def test_the_notice_of_a_loss_names_the_beast_that_was_lost_last():
    play = Coven()
    play.set_hunger(play.make(ANN, "Wren"), 6)
    play.set_hunger(ILSE, 6)
    assert play.prompt(ANN).offers[0].text.startswith("Ilse is dead")


@pytest.mark.parametrize("status", [Status.AWAY, Status.RETIRED])
def test_a_beast_that_leaves_mid_action_holds_nobody_up_and_comes_back_as_it_was(status):
    play = Coven(3)
    play.stake()
    play.move(ANN, SetStatus(ILSE, status))
    assert play.prompt(GM).waiting == "Waiting for Osric to make a move."
    assert play.prompt(BEN).extras == ()
    play.move(GM, SetStatus(ILSE, Status.PLAYING))
    assert (play.ilse.hunger, play.labels(ANN)[0]) == (3, "Act: both dice")


def test_the_fallen_leave_the_table_with_the_night():
    def cards(play):
        return [panel.data.name for panel in NIGHTBEASTS.crew(NIGHTBEASTS.view(play.state, gm=False))]

    play = Coven(6)
    assert cards(play) == ["Osric", "Ilse"]
    play.press(GM, "End the night")
    play.press(GM, "Begin the night")
    assert cards(play) == ["Osric"]


def test_the_odds_of_acting_count_a_failure_die_that_stayed_through_backing_out():
    def odds():
        return [play.button(ANN, label).hint for label in ("Act: both dice", "Human die")]

    play = Coven()
    assert odds() == ["75% no cost", "50% no cost"]
    play.stake(failure="The slates give.")
    play.press(ANN, "Back out")
    assert odds() == ["64% no cost", "42% no cost"]


@pytest.mark.parametrize("warning", ["", "shot"])
def test_a_player_is_pointed_to_the_cost_only_while_it_is_there_to_name(warning):
    play = Coven()
    play.act(1, 1, warning=warning)
    pointed = "Name the cost below" in play.prompt(ANN).offers[0].text
    assert pointed == ("That is the cost" in play.labels(ANN)) == (not warning)
