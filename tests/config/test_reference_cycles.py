"""A worker collects garbage rarely, which is safe only while moves leave none."""

import gc

import pytest

from rules.engine.refusal import Refusal
from rules.registry import GAMES
from rules.shared.rehearsal import Rehearsal
from rules.shared.writing.talk import Say
from tables.play.log.load import Version
from tables.play.render.cache import RenderCache


@pytest.fixture(autouse=True)
def usual_collector_afterwards():
    yield
    gc.enable()


def refuse(play):
    refusal = play.attempt(2, Say("/nonsense"))
    assert isinstance(refusal, Refusal)


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_moves_and_their_screens_leave_no_cycles(game):
    play, stage = Rehearsal(game, ["Ann", "Ben", "Cy"]), None
    for measured in (False, True):  # The first round compiles the macros.
        gc.collect()
        gc.disable()
        for _ in range(150):
            assert play.press_first()
            refuse(play)
            had, stage = (
                stage and stage.screens,
                RenderCache(Version(1, game, len(play.log), play.table), stage, play.log[-1:]),
            )
            for actor in stage.actors.values():
                stage.entries_after(stage.head.seq - 1, actor)
                stage.panels_after(had, actor)
        assert not measured or gc.collect() == 0
