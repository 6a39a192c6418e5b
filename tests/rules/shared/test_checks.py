import pytest
from msgspec.structs import replace

from rules.core.cards import DECK
from rules.core.refusal import Refusal
from rules.core.table import Casting, FreeDeck, Person, Role, Seat
from rules.shared.checks import check
from tests.rules.playing import ANN

GWEN = Seat("Gwen", Role.GM)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"seats": {2: GWEN}}, "numbered in order"),
        ({"seats": {1: Seat("Gwen", Role.GM, removed=True)}}, "Nobody runs"),
        ({"seats": {1: GWEN, 2: Seat("GWEN", Role.PLAYER)}}, "name of its own"),
        ({"cast": {}}, "do not match"),
        ({"cast": {1: Casting(ANN, borrower=9)}}, "does not exist"),
        ({"deck": FreeDeck(DECK[:1], {ANN: DECK[:1]})}, "two places"),
        ({"deck": FreeDeck(hands={9: DECK[:1]})}, "does not exist"),
        ({"entered_dice": {ANN: (7,)}}, "face"),
        ({"people": {"": Person("")}}, "no name"),
    ],
)
def test_a_table_that_play_cannot_reach_is_refused(play, change, complaint):
    play.make_character(ANN)
    with pytest.raises(Refusal, match=complaint):
        check(play.game, replace(play.table, **change))
