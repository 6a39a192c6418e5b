"""Over the random play of every game: changing a secret changes nothing that the other seats are given."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.core.cards import DECK
from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.core.table import actors
from rules.engine.record import Record, replay
from rules.engine.referee import decide
from rules.engine.undo import undoable
from rules.kit.roll_tables.oracle import AskOracle
from rules.registry import GAMES
from rules.shared.deck import undrawn
from tests.rules.evenings import a_gm, screen, steps_of

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))

# For each game: the same state with other secrets, and whether a GM may know them.
OTHER_SECRETS = {
    "nightcrawl": (lambda state: replace(state, face_down=dict.fromkeys(state.face_down, DECK[0])), False),
    "nightbeasts": (lambda state: replace(state, graves=()), True),
}


def redecided(game, step, seat=None):
    return decide(game, step.before, actors(step.before)[seat or step.seat], step.command, Random(step.seq))


def seen_by(game, step, events, actor):
    table = replay(step.before, [Record(step.seq, step.seat, events)])
    lines = [line for event in events for line in event.tell() if actor.may_read(line.audience)]
    return lines, screen(game, table, actor), undoable(table, actor)


@every_game
def test_the_games_secrets_reach_no_screen_that_may_not_know_them(game):
    alter, gm_knows = OTHER_SECRETS[game.slug]
    tables = [step.after for step in steps_of(game, every=7) if alter(step.after.play) != step.after.play]
    assert tables
    for table in tables:
        other = replace(table, play=alter(table.play))
        for actor in actors(table).values():
            assert (gm_knows and actor.is_gm) or screen(game, table, actor) == screen(game, other, actor)


@every_game
def test_others_hands_reach_no_screen(game):
    changed = 0
    for step in steps_of(game, every=11):
        table, spare = step.after, undrawn(step.after.deck)
        hands = {seat: tuple(spare.pop() for _ in hand) for seat, hand in table.deck.hands.items()}
        for actor in actors(table).values():
            own = {seat: hand for seat, hand in table.deck.hands.items() if seat == actor.seat}
            other = replace(table, deck=replace(table.deck, hands=hands | own))
            if other != table:
                changed += 1
                assert screen(game, table, actor) == screen(game, other, actor)
    assert changed


def test_players_get_the_same_whatever_a_secret_die_shows(monkeypatch):
    secret_rolls = 0
    chancy = [(game, step) for game in GAMES.values() for step in steps_of(game) if step.used_chance]
    for game, step in chancy:
        if isinstance(step.command, AskOracle) and not step.command.secret:  # It tells the table what its dice say.
            continue
        outcomes = []
        for face in (1, 6):
            monkeypatch.setattr(Dice, "secret_die", lambda _, face=face: face)
            outcomes.append(redecided(game, step))
        if outcomes[0] != outcomes[1] and not any(isinstance(events, Refusal) for events in outcomes):
            secret_rolls += 1
            for actor in actors(step.after).values():
                one, other = (seen_by(game, step, events, actor) for events in outcomes)
                assert actor.is_gm or one == other
    assert secret_rolls


@every_game
def test_an_anonymous_move_is_the_same_whoever_makes_it(game):
    anonymous = [step for step in steps_of(game) if step.command.anonymous]
    assert anonymous
    for step in anonymous:
        assert redecided(game, step) == redecided(game, step, a_gm(step.before))
        assert step.seq not in [move.seq for move in step.after.retractable.values()]
