import pytest

from rules.shared.physical import EnterDice
from tests.rules.playing import ANN, GM


@pytest.mark.parametrize("typed", ["3 5", "3,5", "35", "3 And 5", "3+5", " 3 / 5 "])
def test_faces_as_people_type_them(play, typed):
    play.move(GM, EnterDice(ANN, typed, "her lucky pair"))
    assert play.table.entered_dice == {ANN: (3, 5)}
    assert play.told(ANN)[-1] == (
        "Gwen entered 3 and 5 as the physical dice for Ann's next roll. Reason: her lucky pair"
    )
    play.press(GM, "Clear them")
    assert play.table.entered_dice == {}


@pytest.mark.parametrize("typed", ["", "7", "10", "0 3", "2d6", "three", "1" * 21])
def test_faces_that_no_die_has_are_refused(play, typed):
    assert play.refused(GM, EnterDice(ANN, typed))


def test_the_next_roll_uses_them_and_says_so(play):
    play.move(GM, EnterDice(ANN, "1 2 3 4 5 6 2 1"))
    while "physical dice." not in play.told()[-1]:
        assert play.press_first(ANN)
    faces = [die.face for line in play.story(GM) for die in line.dice]
    assert (*faces, *play.table.entered_dice.get(ANN, ())) == (1, 2, 3, 4, 5, 6, 2, 1)
    left = play.table.entered_dice
    play.undo()
    assert play.table.entered_dice == left
    while play.table.last_move:
        play.undo()
    assert play.table.entered_dice == {}
