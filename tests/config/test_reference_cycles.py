"""A worker collects garbage rarely, which is safe only while moves leave none."""

import gc

import pytest

from rules.core.refusal import Refusal
from rules.registry import GAMES
from rules.shared.writing.talk import Say
from tables.play.log import load
from tables.play.render.cache import RenderCache
from tests.rules.rehearsing import Rehearsal


@pytest.fixture(autouse=True)
def usual_collector_afterwards():
    yield
    gc.enable()


def refuse(play):
    refusal = play.attempt(2, Say("/nonsense"))
    assert isinstance(refusal, Refusal)


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_moves_and_their_screens_leave_no_cycles(game):
    play = Rehearsal(game, ["Ann", "Ben", "Cy"])
    cache = RenderCache(load.empty(1, game).after(play.log))
    for measured in (False, True):  # The first round compiles the macros.
        gc.collect()
        gc.disable()
        for _ in range(150):
            assert play.press_first()
            refuse(play)
            had, cache = cache.screens, RenderCache(cache.head.after(play.log[-1:]), cache, play.log[-1:])
            for actor in cache.actors.values():
                cache.entries_after(cache.head.seq - 1, actor)
                cache.panels_after(had, actor)
        assert not measured or gc.collect() == 0
