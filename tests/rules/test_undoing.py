"""What undo promises, over the random play of every game."""

from collections import Counter

import pytest
from msgspec.structs import replace

from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.core.table import STRANGER, Role, Table, actors
from rules.engine.commands import Turn
from rules.engine.record import Record, marked, replay
from rules.engine.rolls import DiceThrown, PhysicalDiceUsed
from rules.engine.undo import TakeBackRoll, ThrowAgain, undoable
from rules.registry import GAMES
from rules.shared.writing.talk import Say
from tests.rules.evenings import TABLE_SIZES, a_gm, evening, resumed, screen

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))

WRITTEN = ("way_home", "reflection", "scene", "note")
WORDS = "Nobody else would have written this"
# Pressing these twice means doing them twice.
# Free rolls and writing are meant each time, and choosing which beast leads gives the same table twice.
REPEATABLE = {"roll_on_table", "ask_oracle", "roll_dice", "draw_free_card", "say", "answer_roll", "take_lead"}


def every_step(game):
    for size in TABLE_SIZES:
        play, steps = evening(game, size)
        yield from ((play, step) for step in steps if not step.after.archived)


def a_few_of_each_move(game, most, wanted=lambda step: True):
    tried = Counter()
    for play, step in every_step(game):
        if wanted(step) and tried[type(step.command)] < most:
            tried[type(step.command)] += 1
            yield step, resumed(play, step)
    assert tried


def is_final(step):
    return any(event.final for event in step.events)


def is_undoable(step):
    return step.after.last_move and step.after.last_move.seq == step.seq and not Record(0, 0, step.events).undoes


def standing_text(play):
    return " ".join(line.text for record in marked(play.log) for line in record.lines if not line.struck)


def test_undoing_any_move_restores_the_table_before_it_and_strikes_out_what_it_said_it_would(game):
    for step, play in a_few_of_each_move(game, 5, is_undoable):
        promised = play.log[undoable(play.table, play.actor(a_gm(play.table))).seq - 1].summary
        play.undo(a_gm(play.table))
        lasting = tuple(event for event in step.events if event.lasting)
        kept = Turn(game, replay(step.before, [Record(step.seq, step.seat, lasting)]), STRANGER, Dice(play.chance))
        if lasting:  # a seat's leaving or a written scene changes which suggestions are on offer
            game.settle(kept)
        assert play.table == kept.table, step.command
        lines = marked(play.log)[step.seq - 1].lines
        assert next(line for line in lines if line.struck and not line.audience).text.startswith(promised.rstrip("…"))
        standing = [replace(line, source=None) for line in lines if not line.struck]
        assert standing == [line for event in lasting for line in event.tell()]


def test_the_gm_can_step_back_to_the_last_final_move_and_no_writing_or_seat_goes(game):
    play, steps = evening(game, 3)
    steps = [step for step in steps[: len(steps) // 2] if not step.after.paused and not step.after.archived]
    play = resumed(play, steps[-1])
    play.move(a_gm(play.table), Say(WORDS))
    before = play.table
    while play.table.last_move:
        play.undo(a_gm(play.table))
    start = next((step.after for step in reversed(steps) if is_final(step)), Table(game.start()))
    assert (game.phases(play.state), play.table.cast) == (game.phases(start.play), start.cast)
    assert play.table.seats == before.seats
    assert WORDS in standing_text(play)


def test_what_is_written_inside_a_move_outlives_its_undo(game):
    def fields(step):
        return [name for name in WRITTEN if isinstance(getattr(step.command, name, 0), str)]

    for step, play in a_few_of_each_move(game, 3, fields):
        play.table, play.log = step.before, play.log[:-1]
        play.move(step.seat, replace(step.command, **{name: f"{WORDS}: {name}" for name in fields(step)}))
        for _ in range(3):
            if play.table.last_move:
                play.undo(a_gm(play.table))
        assert all(f"{WORDS}: {name}" in standing_text(play) for name in fields(step)), step.command


def test_a_players_undo_past_other_moves_leaves_a_legal_table_and_their_characters_alone(game):
    tried = 0
    for size in TABLE_SIZES:
        play, steps = evening(game, size)
        last_chances = {(seat, move): step for step in steps for seat, move in step.after.retractable.items()}
        for (seat, move), step in last_chances.items():
            actor = actors(step.after).get(seat)
            if actor and actor.role is Role.PLAYER and move != step.after.last_move and not step.after.archived:
                tried += 1
                copy = resumed(play, step)
                copy.undo(seat)
                assert changed(game, step.after, copy.table) <= {*move.characters}
                screen(game, copy.table, actors(copy.table)[a_gm(copy.table)])
    assert tried > 10


def changed(game, before, after):
    old, new = game.characters(before.play), game.characters(after.play)
    return {number for number in old if number not in new or game.sheet(old[number]) != game.sheet(new[number])}


def oldest_rolls(game):
    """Each roll, at the last moment when a GM could redo it."""
    last_chances = {
        (id(play), roll.seq): (roll, play, step)
        for play, step in every_step(game)
        if not step.after.paused
        for roll in step.after.last_rolls.values()
    }
    assert (
        sum(roll.seq + len(roll.later) < step.seq and bool(roll.characters) for roll, _, step in last_chances.values())
        > 10
    )
    return [(roll, step, resumed(play, step)) for roll, play, step in list(last_chances.values())[::3]]


def test_taking_back_a_roll_leaves_a_legal_table_and_other_characters_alone(game):
    for roll, step, play in oldest_rolls(game):
        play.move(a_gm(play.table), TakeBackRoll(roll.seq, len(roll.later)))
        assert not roll.characters or changed(game, step.after, play.table) <= {*roll.characters}
        assert play.table.entered_dice == step.after.entered_dice
        screen(game, play.table, actors(play.table)[a_gm(play.table)])


def test_setting_the_faces_that_were_rolled_rolls_them_again_and_a_second_press_is_refused(game):
    rolls, refusals = oldest_rolls(game), []
    for roll, _, play in rolls:
        command = ThrowAgain(roll.seq, len(roll.later), " ".join(map(str, roll.faces)))
        if isinstance(events := play.attempt(a_gm(play.table), command), Refusal):
            refusals.append(str(events))  # the roller has left since, say, or a name has been taken
            continue
        assert [event.faces for event in events if isinstance(event, DiceThrown)] == [roll.faces]
        assert play.table == replay(Table(game.start()), marked(play.log))
        play.refused(a_gm(play.table), command)
    assert len(refusals) < len(rolls) / 10, refusals


def test_undoing_a_physical_roll_does_not_enter_its_faces_again(game):
    def physical(step):
        return any(isinstance(event, PhysicalDiceUsed) for event in step.events)

    for step, play in a_few_of_each_move(game, 3, physical):
        play.undo(a_gm(play.table))
        assert play.table.entered_dice == step.after.entered_dice != step.before.entered_dice


def test_a_move_sent_twice_is_refused_the_second_time(game):
    twice = set()
    for step, play in a_few_of_each_move(game, 6):
        if step.seat in play.seats and not isinstance(play.attempt(step.seat, step.command), Refusal):
            twice.add(step.command.__struct_config__.tag)
    assert twice <= REPEATABLE
