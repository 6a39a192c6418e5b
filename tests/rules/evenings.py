"""Seeded random play that wanders through every drawer, kept step by step so that many tests can examine it."""

from functools import cache
from typing import NamedTuple

import msgspec

from rules.core.refusal import Refusal
from rules.core.table import Table, actors, players
from rules.engine.undo import Undo, undoable
from rules.shared.drawers import contents, drawers
from rules.shared.physical import EnterDice
from rules.shared.safety import Resume
from rules.shared.seating.campaign import ArchiveCampaign
from rules.shared.writing.talk import Say
from tests.rules.playing import Playing

TABLE_SIZES = range(1, 7)
ATTEMPTS = 500
TALK = ("Hello", "/r 2d6", "/secret d20", "/w gm psst")


class Step(NamedTuple):
    seq: int
    before: Table
    seat: int
    command: object
    events: tuple
    after: Table
    used_chance: bool


def a_gm(table):
    return next(actor.seat for actor in actors(table).values() if actor.is_gm)


def _choose(play):
    luck, seat = play.whim.random(), play.whim.choice(play.seats)
    if play.table.archived:
        return a_gm(play.table), ArchiveCampaign(False)
    if play.table.paused and luck < 0.5:
        return seat, Resume(play.table.pauses)
    if luck < 0.04 and (last := undoable(play.table, play.actor(seat))):
        return seat, Undo(last.seq)
    if luck > 0.99:
        return a_gm(play.table), EnterDice(seat, "6 1 4 4 2 5")
    if luck > 0.97:
        return seat, Say(play.whim.choice(TALK))
    return (luck < 0.7 and play.random_move()) or play.random_move(in_drawers=True)


@cache
def evening(game, player_count):
    """The table at the end, and each accepted move on the way."""
    play, steps = Playing(game, player_count, seed=player_count), []
    for attempt in range(ATTEMPTS):
        if attempt % 20 == 0 and len(players(play.table)) <= player_count and not play.table.archived:
            play.join(f"Latecomer {attempt}")
        seat, command = _choose(play)
        before, uses = play.table, play.chance.uses
        events = play.attempt(seat, command)
        if not isinstance(events, Refusal):
            steps.append(Step(len(play.log), before, seat, command, events, play.table, play.chance.uses > uses))
    return play, steps


def steps_of(game, every=1):
    return [step for size in TABLE_SIZES for step in evening(game, size)[1][::every]]


def resumed(play, step):
    """A separate table, as it stood just after this step."""
    copy = Playing(play.game, 0, seed=step.seq)
    copy.table, copy.log = step.after, play.log[: step.seq]
    return copy


class Screen(NamedTuple):
    """All that the rules give one seat to look at."""

    phases: object
    panels: tuple
    prompt: object
    sections: tuple

    @property
    def offers(self):
        in_drawers = (offer for section in self.sections for offer in section.offers)
        return (*self.prompt.offers, *self.prompt.extras, *in_drawers)


def screen(game, table, actor):
    view = game.view(table.play, actor.is_gm)
    sections = tuple(one for key, _ in drawers(actor.role) for one in contents(game, table, actor, key))
    return Screen(
        game.phases(table.play),
        game.board(game.layout(view), actor) + game.crew(view),
        game.prompt(view, actor),
        sections,
    )


def as_sent(command, fields=()):
    """A command as a browser posts it: the button's JSON, with the form's fields laid over it as text."""
    sent = msgspec.json.decode(msgspec.json.encode(command))
    for field in fields:
        if field.name in sent and field.kind != "switch":
            value = sent[field.name]
            sent[field.name] = [str(each) for each in value] if field.kind == "checks" else str(value)
    return sent
