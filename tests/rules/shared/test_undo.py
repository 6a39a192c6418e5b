from rules.core.refusal import STALE
from rules.core.sheets import Status
from rules.engine.undo import Undo, undoable
from rules.shared.deck import DrawFreeCard
from rules.shared.seating.lending import GiveCharacter, LendCharacter, SetStatus
from rules.shared.writing.talk import Say
from tests.rules.playing import ANN, BEN, GM


def test_a_player_takes_back_their_own_move_past_talk_and_an_unrelated_move(play):
    anns, bens = play.make_character(ANN), play.make_character(BEN)
    play.move(ANN, LendCharacter(anns, GM))
    play.move(BEN, Say("Are you sure?"))
    play.move(BEN, LendCharacter(bens, GM))
    play.undo(ANN)
    assert (play.actor(ANN).characters, play.actor(GM).characters) == ((anns,), (bens,))
    assert "Are you sure?" in play.told()


def test_a_player_cannot_take_back_a_draw_or_what_another_has_built_on(play):
    character = play.make_character(ANN)
    play.move(ANN, DrawFreeCard(to_hand=False))
    assert "nothing for you to undo" in play.refused(ANN, Undo(len(play.log)))
    play.move(ANN, SetStatus(character, Status.AWAY))
    play.move(GM, GiveCharacter(character, BEN))
    assert undoable(play.table, play.actor(ANN)) is None


def test_an_undo_sent_twice_takes_back_one_move(play):
    play.move(ANN, DrawFreeCard(to_hand=False))
    play.move(ANN, DrawFreeCard(to_hand=False))
    undo = Undo(len(play.log))
    play.move(GM, undo)
    assert play.refused(GM, undo) == STALE
    assert len(play.table.deck.face_up) == 1


def test_a_retirement_stands_once_someone_else_could_have_taken_the_name(play):
    play.move(ANN, SetStatus(play.make_character(ANN), Status.RETIRED))
    assert undoable(play.table, play.actor(ANN))
    play.make_character(BEN)
    assert undoable(play.table, play.actor(ANN)) is None
