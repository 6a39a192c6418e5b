from rules.core.cards import DECK, Card, Suit
from rules.shared.deck import DrawFreeCard, GatherFreeDeck, PlayFreeCard, undrawn
from tests.rules.playing import ANN, BEN, GM

QUEEN = Card(12, Suit.SPADES)


def test_each_card_is_drawn_once_and_the_game_is_left_alone(play):
    before = play.state
    for _ in DECK:
        play.move(ANN, DrawFreeCard(to_hand=False))
    assert sorted(play.table.deck.face_up) == sorted(DECK)
    assert "empty" in play.refused(ANN, DrawFreeCard(to_hand=True))
    assert play.state == before


def test_a_card_in_hand_is_secret_until_it_is_shown(play):
    play.force(cards=[QUEEN])
    play.move(ANN, DrawFreeCard(to_hand=True))
    assert ["queen" in " ".join(play.told(seat)) for seat in (GM, ANN, BEN)] == [False, True, False]
    assert len({play.refused(BEN, PlayFreeCard(name, show=True)) for name in (str(QUEEN), str(DECK[0]))}) == 1
    play.press(ANN, "Show")
    assert play.told(BEN)[-1] == "Ann shows the queen of spades."
    assert play.table.deck.face_up == (QUEEN,)


def test_a_discard_or_an_undo_does_not_name_a_card_in_hand(play):
    play.force(cards=[QUEEN])
    play.move(ANN, DrawFreeCard(to_hand=True))
    play.press(ANN, "Discard")
    play.undo()
    play.undo()
    assert "queen" not in " ".join(play.told(GM))
    assert len(undrawn(play.table.deck)) == 52


def test_a_reshuffle_leaves_cards_that_are_in_play(play):
    play.move(ANN, DrawFreeCard(to_hand=False))
    play.press(ANN, "Clear away")
    play.move(ANN, DrawFreeCard(to_hand=False))
    play.move(BEN, DrawFreeCard(to_hand=True))
    play.press(ANN, "Reshuffle")
    assert len(undrawn(play.table.deck)) == 50
    play.move(GM, GatherFreeDeck())
    assert len(undrawn(play.table.deck)) == 52
