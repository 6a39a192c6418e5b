"""What a drawer weighs and what a move costs, neither of which may grow with the cast."""

import sys
from random import Random

import pytest
from msgspec.structs import replace

from rules.core.sheets import Status
from rules.core.table import Casting, Undoable
from rules.engine.record import Record
from rules.engine.referee import decide
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.state import Grave
from rules.nightcrawl.decisions import changed
from rules.nightcrawl.game import NIGHTCRAWL
from rules.registry import GAMES
from rules.shared.drawers import LISTED, contents, drawers
from rules.shared.seating.cast import CHARACTER_LIMIT
from rules.shared.seating.seats import SEAT_LIMIT
from tables.play.log.load import Version
from tables.play.render.html import Renderer
from tables.play.render.screens import Screens
from tests.rules.playing import ANN, GM, Playing
from tests.support.autoplay import Autoplayer

MOST = 50_000  # bytes

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


def with_cast(game, count):
    """Copies of one character, since making hundreds takes a while."""
    play = Playing(game, players=1)
    number = play.make_character(ANN)
    cast = game.characters(play.state)
    cast |= {id: replace(cast[number], id=id, name=f"Marguerite {id}") for id in range(2, count + 1)}
    # A new state, since the old one may have worked out who is in it.
    play.table = replace(play.table, play=replace(play.state), cast=dict.fromkeys(cast, play.table.cast[number]))
    return play


def weights(game, table):
    """In bytes, of every drawer of every seat."""
    screens = Screens(Version(0, game, 0, table))
    return {
        (seat, key): len(Renderer().slot(screens.drawer(actor, key)).encode())
        for seat, actor in screens.actors.items()
        for key, _ in drawers(actor.role)
    }


def too_heavy(game, table):
    return {drawer: size for drawer, size in weights(game, table).items() if size >= MOST}


@every_game
@pytest.mark.parametrize("count", [2, 3, 6, 50, CHARACTER_LIMIT])
def test_every_drawer_stays_small_when_one_seat_holds_the_whole_cast_and_each_has_rolled(game, count):
    table = with_cast(game, count).table
    rolls = {number: Undoable(number, (number,), (3, 4)) for number in table.cast}
    assert too_heavy(game, replace(table, last_rolls=rolls)) == {}


@every_game
def test_every_drawer_stays_small_in_play_at_a_table_of_six(game):
    player = Autoplayer(game, ["Ada", "Bram", "Cleo", "Dev", "Esme"])
    for entry in range(200):
        player.play()
        assert entry % 20 or too_heavy(game, player.rehearsal.table) == {}


@every_game
def test_a_gm_reaches_every_seat_of_a_full_table_from_a_small_drawer(game):
    play = with_cast(game, 6)
    while len(play.seats) < SEAT_LIMIT:
        play.join(f"Marguerite de la Fontaine {len(play.seats)}")
    assert too_heavy(game, play.table) == {}

    def everyone(picked=""):
        return contents(game, play.table, play.actor(GM), f"seats:{picked}")[0]

    reached = [everyone(number).offers[0].key for number, _ in everyone().picker.options]
    assert reached == [f"seat-{number}" for number in play.seats if number != GM]


def calls(game, table):
    """How many Python functions run to decide a move, and to build every seat's screen and drawers after it."""
    before, counted = Screens(Version(0, game, 0, table)), []
    command = game.prompt(game.view(table.play, False), before.actors[ANN]).offers[0].buttons[0].command
    assert before.layers
    sys.setprofile(lambda frame, event, _: counted.append(event))
    try:
        events = decide(game, table, before.actors[ANN], command, Random(0))
        after = Screens(before.head.after([Record(1, ANN, events)]), before)
        for actor in after.actors.values():
            assert after.whole(actor)
            assert all(after.drawer(actor, key) for key in ("characters", "seats"))
        assert after.drawer(after.actors[GM], "corrections")
    finally:
        sys.setprofile(None)
    return counted.count("call")


def test_a_move_calls_nothing_for_each_character_who_has_retired():
    def cost(count):
        play = with_cast(NIGHTCRAWL, count)
        retired = (replace(one, status=Status.RETIRED) for one in play.state.characters.values() if one.id > 1)
        return calls(
            NIGHTCRAWL, replace(play.table, play=changed(play.state, *retired), last_move=None, retractable={})
        )

    cost(100)  # The first fills the caches.
    assert cost(CHARACTER_LIMIT) - cost(100) < (CHARACTER_LIMIT - 100) / 2


def with_graves(count):
    play = with_cast(NIGHTBEASTS, 1)
    killer = play.state.beasts[1].who
    graves = tuple(Grave(killer, n, f"Victim {n}", n, 1 + n % 2, n % 2 == 0) for n in range(count))
    return play, replace(play.table, play=replace(play.state, graves=graves))


def test_secrets_stay_small_and_lead_to_everyone_who_will_rise():
    play, table = with_graves(2_000)
    assert too_heavy(NIGHTBEASTS, table) == {}
    play, table = with_graves(140)

    def rising(picked=""):
        return contents(NIGHTBEASTS, table, play.actor(GM), f"secrets:{picked}")[0]

    reached = {number for first, _ in rising().picker.options for number, _ in rising(first).picker.options}
    assert {rising(number).offers[0].title for number in reached} == {f"Victim {n} will rise" for n in range(0, 140, 2)}
    assert rising().offers[0].title == "Victim 138 will rise"


def test_the_fallen_do_not_swell_corrections():
    play = with_cast(NIGHTBEASTS, CHARACTER_LIMIT)
    fallen = (replace(one, status=Status.DEAD) for one in play.state.beasts.values() if one.id > 6)
    assert too_heavy(NIGHTBEASTS, replace(play.table, play=play.state.with_beasts(*fallen))) == {}


@every_game
@pytest.mark.parametrize(
    ("seat", "drawer", "prefix"),
    [(GM, "corrections", "correct-"), (GM, "seats", "cast-"), (ANN, "characters", "sheet-")],
)
def test_a_small_cast_is_listed_and_of_a_large_one_any_can_be_picked(game, seat, drawer, prefix):
    def shown(play, picked=""):
        sections = contents(game, play.table, play.actor(seat), drawer + picked)
        return [int(one.key.removeprefix(prefix)) for one in sections if one.key.startswith(prefix)]

    assert shown(with_cast(game, LISTED[drawer])) == list(range(1, LISTED[drawer] + 1))
    large = with_cast(game, 7)
    assert [shown(large, picked) for picked in ("", ":7", ":8", ":x", ":²")] == [[1], [7], [1], [1], [1]]
    assert contents(game, large.table, large.actor(ANN), "corrections:7") == ()


def test_a_player_cannot_pick_another_seats_character():
    play = with_cast(NIGHTBEASTS, 7)
    play.table = replace(play.table, cast=play.table.cast | {7: Casting(GM)})
    assert "Marguerite 7" not in repr(contents(NIGHTBEASTS, play.table, play.actor(ANN), "characters:7")[0])
    assert contents(NIGHTBEASTS, play.table, play.actor(ANN), "characters:7")[1].key == "sheet-1"


@every_game
def test_an_earlier_roll_is_offered_again_once_its_character_is_picked(game):
    play = with_cast(game, 12)
    table = replace(play.table, last_rolls={number: Undoable(number, (number,), (3, 4)) for number in range(1, 13)})
    offers = contents(game, table, play.actor(GM), "corrections:2")[0].offers
    assert [offer.key for offer in offers] == [f"redo-{seq}" for seq in (2, *range(5, 13))]
