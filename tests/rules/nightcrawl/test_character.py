import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.engine.undo import undoable
from rules.nightcrawl.content import TYPES
from rules.nightcrawl.play.cash import TradeCash
from rules.nightcrawl.play.character import MakeCharacter, RenameCharacter
from rules.shared.seating.lending import SetStatus
from tests.rules.nightcrawl.night import MO, VIC, Night
from tests.rules.playing import ANN, BEN, GM


def test_there_are_five_types_each_with_thirteen_events():
    assert list(TYPES) == ["Stringer", "Wheelman", "Chauffeur", "Cabbie", "First responder"]
    assert len({event for events in TYPES.values() for event in events}) == 5 * 13


def test_a_character_starts_with_two_cash():
    assert Night().vic.cash == 2


@pytest.mark.parametrize(
    ("name", "type", "number", "cause"),
    [
        ("Mo", "Cabbie", 1, "2 to 5"),
        ("Mo", "Cabbie", 6, "2 to 5"),
        ("Mo", "Pilot", 3, "type"),
        ("", "Cabbie", 3, "name"),
        ("VIC", "Cabbie", 3, "already called"),
    ],
)
def test_an_impossible_character_is_refused_with_the_cause(name, type, number, cause):
    assert cause in Night().refused(ANN, MakeCharacter(1, name, type, number))


def test_each_seat_is_suggested_a_different_name():
    table = Night(players=0)
    seats = [table.join(f"Player {index}") for index in range(6)]
    assert len({table.first(seat).command.name for seat in seats}) == 6


def test_a_doubled_press_makes_one_character():
    assert Night().refused(ANN, MakeCharacter(0, "Vic", "Stringer", 4)) == STALE


def test_one_player_can_have_several_characters_and_each_offer_says_whose_it_is():
    table = Night()
    table.press(ANN, "Join the night shift", name="Mo")
    assert {offer.title.split(":")[0] for offer in table.prompt(ANN).offers} == {"Vic", "Mo"}


def test_free_form_gains_and_spends_carry_a_reason():
    table = Night()
    table.press(ANN, "Gain", amount=5, reason="sold the tape")
    table.press(ANN, "Spend", amount=3, reason="rent")
    assert table.vic.cash == 4
    assert table.told()[-2:] == ["Vic gains 5 cash: sold the tape.", "Vic spends 3 cash: rent."]
    assert "what the cash is for" in table.refused(ANN, TradeCash(VIC, 4, True, 1, ""))


def test_cash_is_never_spent_below_zero():
    assert "Vic has 2 cash" in Night().refused(ANN, TradeCash(VIC, 2, False, 3, "rent"))


def test_a_player_can_rename_their_character():
    table = Night()
    table.press(ANN, "Rename", name="Victoria  Vale")
    assert table.game.sheet(table.vic).name == "Victoria Vale"


def test_no_rename_undo_or_return_gives_two_of_the_crew_one_name():
    night = Night(players=2)
    assert "already called" in night.refused(BEN, RenameCharacter(MO, "vic"))
    night.move(ANN, RenameCharacter(VIC, "Lou"))
    night.move(BEN, RenameCharacter(MO, "Vic"))
    assert undoable(night.table, night.actor(ANN)) is None
    night.move(ANN, SetStatus(VIC, Status.RETIRED))
    night.move(BEN, RenameCharacter(MO, "Lou"))
    assert "already called" in night.refused(GM, SetStatus(VIC, Status.PLAYING))
