import pytest
from msgspec.structs import replace

from rules.core.sheets import Status
from rules.core.table import Casting, Role
from rules.engine.record import marked
from rules.shared.deck import DrawFreeCard
from rules.shared.seating.lending import GiveCharacter, LendCharacter, SetStatus
from rules.shared.seating.roles import HandOver, LeaveTable, RemoveSeat, SetRole
from rules.shared.seating.seats import SEAT_LIMIT, RenameSeat, TakeSeat
from tests.rules.playing import ANN, BEN, GM


def status(play, character):
    return play.game.sheet(play.game.characters(play.state)[character]).status


def test_the_last_gm_cannot_go(play):
    for going in (LeaveTable(), RemoveSeat(GM), SetRole(GM, Role.PLAYER), SetRole(GM, Role.SPECTATOR)):
        assert "A table needs a" in play.refused(GM, going)
    play.move(GM, SetRole(ANN, Role.GM))
    play.move(GM, LeaveTable())
    assert play.seats == [ANN, BEN]


def test_handing_over_swaps_the_roles(play):
    play.move(GM, HandOver(BEN))
    assert [play.actor(seat).role for seat in play.seats] == [Role.PLAYER, Role.PLAYER, Role.GM]


def test_a_removed_players_character_sits_out_until_it_is_given_to_someone(play):
    character = play.make_character(ANN)
    play.move(ANN, DrawFreeCard(to_hand=True))
    play.move(GM, RemoveSeat(ANN))
    assert (status(play, character), play.table.deck.hands) == (Status.AWAY, {})
    again = play.join("Ann")
    play.move(GM, GiveCharacter(character, again))
    play.move(again, SetStatus(character, Status.PLAYING))
    assert (play.actor(again).characters, play.actor(GM).characters) == ((character,), ())


def test_an_undo_does_not_bring_back_a_removed_seat_and_the_gm_plays_its_character(play):
    character = play.make_character(ANN)
    play.move(GM, RemoveSeat(ANN))
    play.undo()
    assert play.seats == [GM, BEN]
    assert (status(play, character), play.actor(GM).characters) == (Status.PLAYING, (character,))


@pytest.mark.parametrize("going", [RemoveSeat(ANN), SetRole(ANN, Role.SPECTATOR)])
def test_no_undo_gives_cards_back_to_a_seat_that_cannot_play_them(play, going):
    play.make_character(ANN)
    play.move(ANN, DrawFreeCard(to_hand=True))
    play.move(ANN, DrawFreeCard(to_hand=True))
    play.press(ANN, "Show")
    play.move(GM, going)
    for discarded in (1, 2, 1, 0):
        play.undo()
        assert (play.table.deck.hands, len(play.table.deck.discards)) == ({}, discarded)


def test_a_spectator_who_plays_again_has_their_character_back(play):
    character = play.make_character(ANN)
    play.move(GM, SetRole(ANN, Role.SPECTATOR))
    assert play.actor(ANN).characters == ()
    play.move(GM, SetRole(ANN, Role.PLAYER))
    play.press(ANN, "Come back")
    assert (status(play, character), play.actor(ANN).characters) == (Status.PLAYING, (character,))


def test_a_borrower_plays_a_character_but_cannot_dispose_of_it(play):
    character = play.make_character(ANN)
    assert play.refused(BEN, LendCharacter(character, BEN))
    assert play.refused(BEN, SetStatus(character, Status.AWAY))
    play.move(ANN, LendCharacter(character, BEN))
    assert (play.actor(ANN).characters, play.actor(BEN).characters) == ((), (character,))
    assert play.refused(BEN, LendCharacter(character, GM))
    assert play.refused(BEN, SetStatus(character, Status.RETIRED))
    play.press(BEN, "End the loan")
    assert play.actor(ANN).characters == (character,)


def test_a_lent_character_plays_on_whichever_of_the_two_leaves(play):
    anns, bens = play.make_character(ANN), play.make_character(BEN)
    play.move(ANN, LendCharacter(anns, BEN))
    play.move(BEN, LendCharacter(bens, ANN))
    play.move(BEN, LeaveTable())
    assert play.actor(ANN).characters == (anns, bens)
    assert {status(play, anns), status(play, bens)} == {Status.PLAYING}


def test_only_a_gm_ends_a_retirement_and_nobody_dies_this_way(play):
    character = play.make_character(ANN)
    assert play.refused(GM, SetStatus(character, Status.DEAD))
    play.press(ANN, "Retire")
    assert play.refused(ANN, SetStatus(character, Status.PLAYING))
    play.press(GM, "Come back")
    assert status(play, character) is Status.PLAYING


def test_names_stay_distinct_and_the_table_has_a_size(play):
    assert play.refused(ANN, RenameSeat(" BEN "))
    play.move(ANN, RenameSeat("Ann  Marie"))
    assert play.told()[-1] == "Ann is now called Ann Marie."
    for number in range(SEAT_LIMIT - 3):
        play.join(f"Guest {number}")
    assert "full" in play.refused(None, TakeSeat("One more", Role.PLAYER))


def test_someone_who_has_lent_their_character_is_told_so_and_not_asked_for_another(play):
    character = play.make_character(ANN)
    play.move(ANN, LendCharacter(character, BEN))
    assert play.prompt(ANN).offers == ()
    assert play.prompt(ANN).waiting.startswith("You have lent")
    play.move(ANN, LendCharacter(character, ANN))
    assert "You have lent" not in play.prompt(ANN).waiting


def test_the_gm_can_give_a_character_to_its_borrower(play):
    character = play.make_character(ANN)
    play.move(ANN, LendCharacter(character, BEN))
    [form] = [offer for offer in play.drawer_offers(GM) if offer.key == f"loan-{character}"]
    assert [choice.label for choice in form.fields[0].choices] == ["Gwen", "Ann", "Ben"]
    play.move(GM, replace(form.buttons[1].command, seat=BEN))
    assert play.table.cast[character] == Casting(BEN)


@pytest.mark.parametrize("going", [RemoveSeat(ANN), SetRole(ANN, Role.SPECTATOR)])
def test_undo_strikes_out_the_sitting_out_and_not_the_change_of_seat_that_still_holds(play, going):
    play.make_character(ANN)
    play.move(GM, going)
    play.undo()
    of_seat, sits_out = marked(play.log)[-2].lines
    assert (of_seat.struck, sits_out.struck) == (False, True)
    assert play.told()[-1] == f"Gwen undid: {sits_out.text}"
