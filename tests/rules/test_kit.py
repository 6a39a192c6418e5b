"""What a game gets from its declarations, tried on one that declares little else."""

import pytest

from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.core.table import Role
from rules.kit.fields import AddItem, CorrectNumber, CorrectText, RemoveItem
from rules.kit.house_rules import SetAmount, SetSwitch
from rules.kit.relationships import CorrectRelationship
from rules.shared.seating.lending import LendCharacter, SetStatus
from tests.rules.playing import ANN, BEN, GM, Playing
from tests.rules.tall_tales import TALL_TALES

WAITING = "Waiting for somebody to boast."


@pytest.fixture
def play():
    play = Playing(TALL_TALES)
    play.make_character(ANN)
    return play


def sheet(play):
    return TALL_TALES.sheet(play.state.characters[1])


def test_declared_fields_can_be_corrected_and_each_correction_is_logged(play):
    play.press(GM, "Set the renown", value=7, reason="a bribe")
    play.press(GM, "Add a doubt", item="burned, badly")
    play.press(GM, "Add a doubt", item="BURNED, badly")
    assert sheet(play).values == {"renown": 7, "doubts": ("burned, badly",) * 2}
    play.press(GM, "Remove a doubt")
    assert play.told()[-4:] == [
        "Gwen changed Ann's renown from 0 to 7. Reason: a bribe",
        "Gwen changed Ann's doubts from none to burned, badly.",
        "Gwen changed Ann's doubts from burned, badly to burned, badly ×2.",
        "Gwen changed Ann's doubts from burned, badly ×2 to burned, badly.",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (CorrectNumber(1, "renown", -1), "runs from 0 to 1,000,000"),
        (CorrectNumber(1, "renown", 0), "how it is already"),
        (CorrectNumber(1, "tales", 3), "no such value"),
        (CorrectText(1, "renown", "lots"), "no such value"),
        (CorrectNumber(2, "renown", 3), "no such character"),
        (AddItem(1, "doubts", 0, ""), "Name a doubt"),
        (AddItem(1, "doubts", 1, "Blushing"), STALE),
        (RemoveItem(1, "doubts", 0, "Blushing"), "no longer on the sheet"),
        (CorrectRelationship(1, "Meg", "spouse"), "no such standing"),
        (SetSwitch("characters", True), "no such house rule"),
        (SetAmount("kind_crowd", 1), "no such house rule"),
    ],
)
def test_what_the_declarations_do_not_allow_is_refused_with_the_cause(play, command, cause):
    assert cause in play.refused(GM, command)


def test_a_house_rule_counts_from_when_it_is_set(play):
    play.force(3, 3)
    play.press(ANN, "Tell it")
    play.press(GM, "Turn on kind crowd")
    play.press(ANN, "Tell it")
    assert (sheet(play).values["renown"], len(sheet(play).values["doubts"])) == (1, 1)


def test_a_relationship_is_one_person_however_the_name_is_typed(play):
    play.press(GM, "Set the relationship", name="Old  Meg")
    play.press(GM, "Set the relationship", name="old meg", standing="heckler")
    assert [(tie.name, tie.standing) for tie in sheet(play).ties] == [("Old Meg", "heckler")]
    assert list(play.table.people) == ["old meg"]


def test_a_seat_with_no_move_is_told_why(play):
    assert play.prompt(play.join("Sam", Role.SPECTATOR)).waiting == f"You are watching. {WAITING}"
    play.move(ANN, LendCharacter(1, BEN))
    assert play.prompt(ANN).waiting == f"You have lent Ann. End the loan under Characters. {WAITING}"
    assert play.prompt(BEN).offers[0].title == "Ann"
    play.move(BEN, SetStatus(1, Status.AWAY))
    assert play.prompt(BEN).waiting == f"Ann is sitting out. {WAITING}"
    assert "The GM can give Ann back to you" in play.prompt(play.join("Ann again")).offers[0].text
    play.press(BEN, "Bring Ann back")
    assert play.prompt(BEN).offers[0].title == "Ann"
