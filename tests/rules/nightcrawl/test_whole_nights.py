from statistics import mean

import pytest
from msgspec.structs import replace

from rules.core.refusal import STALE, Refusal
from rules.core.sheets import Status
from rules.core.table import Table
from rules.engine.codec import write
from rules.engine.record import marked, replay
from rules.nightcrawl.decisions import Decision
from rules.nightcrawl.game import NIGHTCRAWL
from tests.rules.playing import GM, NAMES, Playing
from tests.rules.rehearsing import Rehearsal


def first_buttons(table, nights):
    """Each night's clicks by the host, who has the most."""
    clicks = []
    for _ in range(nights):
        night, start = table.state.night, len(table.log)
        while table.state.night == night:
            assert table.press_first(), "nobody has a move"
            assert len(table.log) - start < 600, "the night does not end"
        clicks.append(sum(entry.seat == GM for entry in table.log[start:]))
    return clicks


@pytest.mark.parametrize("players", [1, 3, 6])
def test_first_buttons_play_a_paid_night_in_under_thirty_clicks(players):
    table = Rehearsal(NIGHTCRAWL, NAMES[: players - 1], seed=players)
    clicks = first_buttons(table, 30)
    assert mean(clicks) <= 29
    assert sum(count <= 35 for count in clicks) >= 25
    assert len(table.state.characters) == players
    assert all(character.cash > 200 and character.relationships for character in table.state.characters.values())


def test_the_state_does_not_grow_with_the_nights_played():
    table = Rehearsal(NIGHTCRAWL)

    def size():
        """But for relationships, and the record of lines dealt, which the content bounds."""
        alone = replace(table.state.characters[1], relationships=())
        return len(write(replace(table.state, characters={1: alone}, dealer=replace(table.state.dealer, dealt={}))))

    first_buttons(table, 40)
    settled = size()
    first_buttons(table, 160)
    assert size() < settled + 100


@pytest.mark.parametrize("in_drawers", [False, True])
@pytest.mark.parametrize("players", range(1, 7))
def test_random_play_keeps_every_invariant_never_sticks_and_replays(players, in_drawers):
    table = Playing(NIGHTCRAWL, players - 1, seed=players)
    for _ in range(12):
        table.play_randomly(20)
        table.play_randomly(10, in_drawers=in_drawers)
        copy = Rehearsal(NIGHTCRAWL)
        copy.table = replace(table.table, paused=False, archived=False, entered_dice={})
        if any(character.status is Status.PLAYING for character in copy.state.characters.values()):
            first_buttons(copy, 1)
    assert replay(Table(NIGHTCRAWL.start()), marked(table.log)) == table.table


def test_every_decision_sent_twice_is_refused_the_second_time():
    table = Playing(NIGHTCRAWL, 2)
    kinds = set()
    for _ in range(1500):
        seat, command = table.random_move()
        if not isinstance(table.attempt(seat, command), Refusal) and isinstance(command, Decision):
            assert table.refused(seat, command) == STALE
            kinds.add(type(command))
    assert len(kinds) >= 14
