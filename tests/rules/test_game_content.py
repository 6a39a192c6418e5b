"""What holds for the content of every real game."""

from urllib.parse import parse_qs, urlsplit

import pytest

from rules.kit.dealing import LinesDealt
from rules.kit.roll_tables.editing import AmendTable
from rules.kit.roll_tables.ideas import KINDS
from rules.registry import GAMES
from rules.shared.safety import SetBoundary
from rules.shared.themes import THEMES, subject
from tests.rules.playing import ANN, GM, Playing

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


def play_nights(play, nights):
    while play.game.phases(play.state).night <= nights:
        assert play.press_first()


def idea(play, noun):
    return next(offer for offer in play.drawer_offers(GM) if offer.key == f"idea-{noun}")


def test_tables_have_names_and_titles_of_their_own_and_no_line_twice(game):
    tables = (*game.tables, *game.idea_tables)
    assert len({table.name for table in tables}) == len({table.title for table in tables}) == len(tables)
    assert [table.name for table in tables if len(table.by_key) < len(table.lines)] == []


@pytest.mark.parametrize("noun", [noun for noun, _ in KINDS.values()])
def test_a_gm_has_forty_ideas_of_each_kind_before_one_repeats(game, noun):
    play, seen = Playing(game, 0), set()
    for _ in range(40):
        seen.add((offer := idea(play, noun)).fiction)
        play.move(GM, offer.buttons[0].command)
    assert len(seen) == 40


def test_an_idea_is_kept_under_its_name_with_the_rest_for_gms(game):
    play = Playing(game, 0)
    play.move(GM, AmendTable("idea_people", "Mo & Flo: twins who share one alibi.", replaces=True))
    [(_, address)] = idea(play, "person").links
    page = {"kind": ["person"], "name": ["Mo & Flo"], "secret": ["Twins who share one alibi."]}
    assert parse_qs(urlsplit(address).query) == page


def test_play_goes_on_with_every_theme_lined_out_and_meets_none(game):
    play = Playing(game, 3)
    play.move(ANN, SetBoundary("", False, tuple(THEMES)))
    start = len(play.log)
    play_nights(play, 4)
    told = [line.text for record in play.log[start:] for line in record.lines]
    assert any(isinstance(event, LinesDealt) for record in play.log[start:] for event in record.events)
    assert [text for text in told if subject(text).themes or "{" in text] == []


@pytest.mark.parametrize("lined_out", [False, True])
def test_play_goes_on_with_every_table_replaced_by_one_line(game, lined_out):
    play = Playing(game, 3)
    for name in game.content:
        play.move(GM, AmendTable(name, "Marmalade", replaces=True))
    if lined_out:
        play.move(ANN, SetBoundary("marmalade", False))
    start = len(play.log)
    play_nights(play, 3)
    told = " ".join(line.text for record in play.log[start:] for line in record.lines)
    assert ("marmalade" in told.lower()) != lined_out
