"""What every game must do. `Playing` also runs the table's and the game's checks after each move."""

import re
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.core.sheets import Status
from rules.core.table import Role, Table, actors
from rules.engine.codec import codec, write
from rules.engine.commands import Ruleset
from rules.engine.record import Record, marked, replay
from rules.engine.referee import decide
from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.physical import ClearDice
from rules.shared.seating.lending import SetStatus
from tests.rules.evenings import TABLE_SIZES, a_gm, as_sent, evening, resumed, screen, steps_of
from tests.rules.tall_tales import TALL_TALES

pytestmark = pytest.mark.parametrize("game", [*GAMES.values(), TALL_TALES], ids=lambda game: game.slug)

ODD_VALUES = (None, True, -1, 0, 1, 2, 7, 10**30, 1.5, "", " ", "x", "\x00\ud800", "é" * 30_000, [], [0, 0], ["x"], {})


def copies_of(game, every):
    """Each sampled step, with a table of its own to go on from."""
    for size in TABLE_SIZES:
        play, steps = evening(game, size)
        yield from ((step, resumed(play, step)) for step in steps[::every])


def screens_of(game, every):
    for step in steps_of(game, every):
        yield from ((step.after, actor, screen(game, step.after, actor)) for actor in actors(step.after).values())


def _status(game, table, character):
    return game.sheet(game.characters(table.play)[character]).status


def test_random_play_reaches_most_moves(game):
    made = {type(step.command) for step in steps_of(game)}
    own = {kind for kind in codec(game).commands if kind.__module__.startswith(game.package)}
    assert len(made & own) >= 0.7 * len(own)
    # Of the shared moves, many are sent only by pages, which random play never opens.
    offers = (offer for _, _, shown in screens_of(game, every=60) for offer in shown.offers)
    offered = {type(button.command) for offer in offers for button in offer.buttons}
    assert len(made & offered) >= 0.7 * len(offered)


def test_play_can_always_go_on(game):
    """To the next night or, in a game that declares no phases, through twenty more moves.

    From the prompts alone, once the GM has cleared physical dice and brought back a cast that is all away.
    """
    has_nights = game.phases is not Ruleset.phases
    for step, play in copies_of(game, every=25):
        if play.table.paused or play.table.archived:
            continue
        for seat in play.table.entered_dice:
            play.attempt(a_gm(play.table), ClearDice(seat))
        if not any(_status(game, play.table, number) is Status.PLAYING for number in play.table.cast):
            for number in play.table.cast:
                play.attempt(a_gm(play.table), SetStatus(number, Status.PLAYING))
        night, moves = game.phases(play.state).night, len(play.log)
        for _ in range(3_000):
            chosen = play.random_move()
            assert chosen, f"Nobody has a move after {step.command}"
            play.attempt(*chosen)
            if game.phases(play.state).night > night if has_nights else len(play.log) >= moves + 20:
                break
        else:
            pytest.fail(f"Play gets no further after {step.command}")


def test_a_seat_has_a_move_or_is_told_for_whom_it_waits(game):
    for _, actor, shown in screens_of(game, every=9):
        assert shown.prompt.offers or shown.prompt.waiting
        assert actor.role is not Role.SPECTATOR or not shown.prompt.offers + shown.prompt.extras


def _leaves_retirement(game, table, command):
    """The game may refuse this one, since another character can have taken the name or the place."""
    return isinstance(command, SetStatus) and _status(game, table, command.character) is Status.RETIRED


def test_what_is_offered_is_accepted(game):
    for table, actor, shown in screens_of(game, every=9):
        if table.paused or table.archived or actor.seat in table.entered_dice:
            continue
        for offer in shown.offers:
            # Outside "Your move", a form may need filling in first.
            if offer in shown.prompt.offers or not offer.fields:
                for button in offer.buttons:
                    outcome = decide(game, table, actor, button.command, Random(0))
                    if isinstance(outcome, Refusal) and not _leaves_retirement(game, table, button.command):
                        pytest.fail(f"{button.label!r} of {offer.key}: {outcome}")


def test_every_form_is_well_made_and_survives_the_browser(game):
    offers = {offer for _, _, shown in screens_of(game, every=9) for offer in shown.offers}
    for offer in offers:
        assert offer.buttons and (offer.title or not offer.folded), offer.key
        for field in offer.fields:
            prefilled, values = getattr(offer.buttons[0].command, field.name), [one.value for one in field.choices]
            assert len({str(value) for value in values}) == len(values), offer.key
            assert field.kind not in ("radio", "select") or prefilled in values, (offer.key, field.name)
        for button in offer.buttons:
            assert codec(game).read_command(as_sent(button.command, offer.fields)) == button.command


def test_a_screens_ids_are_unique(game):
    for _, _, shown in screens_of(game, every=9):
        hash(shown.sections)  # A feed looks for those that are new.
        for ids in ([p.id for p in shown.panels], [o.key for o in shown.offers], [s.key for s in shown.sections]):
            assert [key for key, uses in Counter(ids).items() if uses > 1 or not re.fullmatch("[a-z0-9_-]+", key)] == []


def test_stored_names_are_unique(game):
    for kinds in (codec(game).commands, codec(game).events):
        assert len({kind.__struct_config__.tag for kind in kinds}) == len(kinds)


def test_events_and_snapshots_come_back_from_storage_the_same(game):
    for step in steps_of(game):
        assert codec(game).read_events(write(step.events)) == step.events
    for step in steps_of(game, every=5):
        stored = write(step.after)
        assert codec(game).read_table(stored) == step.after
        assert write(codec(game).read_table(stored)) == stored


def test_replaying_the_stored_log_gives_the_snapshot(game):
    for _, play in copies_of(game, every=40):
        log = [Record(entry.seq, entry.seat, codec(game).read_events(write(entry.events))) for entry in play.log]
        assert write(replay(Table(game.start()), marked(log))) == write(play.table)


def test_a_move_changes_nothing_in_place(game):
    for step in steps_of(game, every=3):
        before = codec(game).read_table(stored := write(step.before))
        decide(game, before, actors(before)[step.seat], step.command, Random(0))
        assert write(before) == stored


def test_a_move_that_used_chance_is_marked_as_revealing(game):
    chancy = [step for step in steps_of(game) if step.used_chance]
    assert chancy
    assert [step.command for step in chancy if not any(event.reveals for event in step.events)] == []


def _is_refused_or_legal(game, table, actor, command):
    events = decide(game, table, actor, command, Random(0))
    if not isinstance(events, Refusal):
        assert codec(game).read_events(write(events)) == events
        after = replay(table, [Record(10**6, actor.seat, events)])
        check(game, after)
        screen(game, after, actor)


def test_a_stale_move_is_refused_or_legal(game):
    whim, steps = Random(0), steps_of(game)
    for place, step in enumerate(steps):
        for later in (*steps[place : place + 3], whim.choice(steps)):
            everyone = actors(later.after)
            actor = everyone.get(step.seat) or everyone[a_gm(later.after)]
            _is_refused_or_legal(game, replace(later.after, paused=False), actor, step.command)


def test_a_move_with_any_field_spoilt_is_refused_or_legal(game):
    tried = Counter()
    for step in steps_of(game):
        tried[type(step.command)] += 1
        sent = as_sent(step.command)
        for name in [*sent, "unknown"] if tried[type(step.command)] <= 3 else ():
            for value in ODD_VALUES:
                command = codec(game).read_command({**sent, name: value})
                if isinstance(command, Refusal):
                    assert len(write(str(command))) < 400
                else:
                    _is_refused_or_legal(game, step.before, actors(step.before)[step.seat], command)
