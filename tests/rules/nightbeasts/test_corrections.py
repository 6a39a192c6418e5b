import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.core.story import Kind
from rules.kit.fields import AddItem, CorrectNumber, CorrectText, RemoveItem
from rules.nightbeasts.beast import Age
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.gm.sheet import RestoreBeast
from rules.shared.seating.lending import SetStatus
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN, BEN, GM


@pytest.mark.parametrize(
    ("label", "fields", "value", "told"),
    [
        ("Set the Hunger", {"value": 4}, ("hunger", 4), "Hunger from 1 to 4"),
        (
            "Add a condition",
            {"item": "torched"},
            ("conditions", ("shot", "torched")),
            "conditions from shot to shot, torched",
        ),
        ("Remove a condition", {}, ("conditions", ()), "conditions from shot to none"),
        ("Add a Power", {"item": "Fog"}, ("powers", ("Flight", "Scrying", "Fog")), "to Flight, Scrying, Fog"),
        ("Remove a Power", {}, ("powers", ("Scrying",)), "Powers from Flight, Scrying to Scrying"),
        ("Set the victims killed", {"value": 2}, ("killed", 2), "victims killed from 0 to 2"),
    ],
)
def test_a_correction_changes_the_sheet_and_is_logged_with_who_before_after_and_why(label, fields, value, told):
    play = Coven(conditions=["shot"])
    play.press(GM, label, reason="misclick", **fields)
    line = play.story(ANN)[-1]
    assert value in NIGHTBEASTS.sheet(play.ilse).values.items()
    assert line.kind is Kind.CORRECTION
    assert line.text.startswith("Gwen changed Ilse's") and line.text.endswith(f"{told}. Reason: misclick")


def test_hunger_stays_between_the_minimum_and_six():
    play = Coven(age=Age.ROTTEN)
    for hunger in (2, 7):
        assert "runs from 3 to 6" in play.refused(GM, CorrectNumber(ILSE, "hunger", hunger))


def test_an_older_age_lifts_hunger_to_its_minimum():
    play = Coven()
    play.move(GM, CorrectText(ILSE, "age", "Rotten"))
    assert (play.ilse.age, play.ilse.hunger) == (Age.ROTTEN, 3)


def test_a_beast_is_renamed_to_a_free_name():
    play = Coven()
    assert "already at the table" in play.refused(GM, CorrectText(ILSE, "name", "OSRIC"))
    play.move(GM, CorrectText(ILSE, "name", "Wren"))
    assert play.ilse.name == "Wren"


def test_a_condition_added_in_two_tabs_is_added_once():
    play = Coven(conditions=["shot"])
    assert play.refused(GM, AddItem(ILSE, "conditions", 0, "shot")) == STALE


def test_taking_away_a_power_withdraws_the_stakes_that_rest_on_it():
    play = Coven()
    play.stake()
    play.press(ANN, "With Flight")
    play.press(GM, "Remove a Power")
    assert play.ilse.stakes is None


def test_only_the_gm_restores_a_removed_beast_and_it_returns_without_its_third_condition():
    play = Coven(conditions=["shot", "torched", "staked"])
    play.refused(ANN, SetStatus(ILSE, Status.PLAYING))
    play.press(GM, "Restore")
    assert (play.ilse.status, play.ilse.conditions) == (Status.PLAYING, ("shot", "torched"))
    assert "neither dead nor removed" in play.refused(GM, RestoreBeast(beast=ILSE))


def test_a_dead_beast_is_restored_at_hunger_five():
    play = Coven(6)
    play.press(GM, "Restore")
    assert (play.ilse.status, play.ilse.hunger) == (Status.PLAYING, 5)


def test_a_beast_is_not_restored_onto_its_namesake():
    play = Coven(6)
    play.make(BEN, "Ilse")
    assert "Comes back as" in play.refused(GM, RestoreBeast(beast=ILSE))
    play.press(GM, "Restore", name="Old Ilse")
    assert (play.ilse.name, play.ilse.status) == ("Old Ilse", Status.PLAYING)


def test_a_restored_beast_is_not_shown_starving():
    play = Coven(5)
    play.power(6)
    play.press(GM, "Restore")
    assert (play.prompt(ANN).offers[0].figure.data.last_roll, play.state.last_roll) == (None, None)


def test_stakes_that_lose_their_power_are_not_told_as_the_players_choice():
    play = Coven()
    play.stake()
    play.press(ANN, "With Flight")
    play.move(GM, RemoveItem(ILSE, "powers", 2, "Flight"))
    assert (play.ilse.stakes, play.last_told()) == (None, "Ilse loses the Power before trying to cross the roof.")
