from itertools import product

from rules.nightbeasts.play.rolloff import RollOff
from rules.shared.physical import EnterDice
from tests.rules.nightbeasts.coven import FACES, ILSE, OSRIC, Coven
from tests.rules.playing import ANN, GM


def winner(play, *dice, beast=ILSE, rival=OSRIC):
    return play.do(RollOff, rival, "who leads", beast=beast, dice=dice)[0].winner.id


def test_the_hungrier_beast_wins_21_of_36_whoever_starts_it():
    for beast, rival in ((ILSE, OSRIC), (OSRIC, ILSE)):
        winners = [winner(Coven(3), *dice, beast=beast, rival=rival) for dice in product(FACES, FACES)]
        assert (winners.count(ILSE), winners.count(OSRIC)) == (21, 15)


def test_the_higher_die_wins_and_plain_dice_raise_nobodys_hunger():
    play = Coven(3)
    assert winner(play, 5, 6) == OSRIC
    assert (play.ilse.hunger, play.osric.hunger) == (3, 1)


def test_a_tie_goes_to_the_hungrier():
    play = Coven(3)
    assert winner(play, 2, 2) == ILSE
    assert "Ilse is the hungrier, and wins." in play.last_told(2)


def test_with_equal_hunger_a_tie_is_rolled_again():
    play = Coven()
    assert winner(play, 2, 2, 5, 5, 1, 3) == OSRIC
    assert play.last_told(2).endswith("Osric wins. Ilse rolled 2 against 2, then 5 against 5, then 1 against 3.")


def test_a_tie_on_physical_dice_waits_for_the_next_throw():
    play = Coven()
    play.move(GM, EnterDice(ANN, "4 4"))
    assert play.do(RollOff, OSRIC)[0].winner is None


def test_a_roll_off_takes_two_beasts_in_play():
    play = Coven()
    assert "takes two" in play.refused(ANN, play.current(RollOff, ILSE))
    play.set_hunger(OSRIC, 6)
    assert "Osric is dead" in play.refused(ANN, play.current(RollOff, OSRIC))


def test_after_a_dead_heat_the_same_rival_is_offered_over_the_same_thing():
    play = Coven()
    wren = play.make(GM, "Wren")
    play.move(GM, EnterDice(ANN, "4 4"))
    play.do(RollOff, wren, "the ring")
    assert play.prompt(ANN).offers[0].buttons[0].command == play.current(RollOff, wren, "the ring")
