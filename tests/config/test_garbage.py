import asyncio
import gc
import sys
import weakref

import pytest

from config import garbage
from rules.engine.refusal import Refusal
from rules.registry import GAMES
from rules.shared.rehearsal import Rehearsal
from rules.shared.writing.talk import Say
from tables.play.log.load import Version
from tables.play.render.cache import RenderCache


@pytest.fixture(autouse=True)
def usual_collector_afterwards():
    yield
    gc.unfreeze()
    gc.enable()


class Cycle:
    def __init__(self):
        self.itself = self


def test_young_cycles_go_at_the_next_sweep_and_old_ones_once_the_heap_has_grown(monkeypatch):
    monkeypatch.setattr(garbage, "SECONDS_BETWEEN_SWEEPS", 0)
    monkeypatch.setattr(garbage, "SWEEPS_BETWEEN_COUNTS", 1)
    monkeypatch.setattr(garbage, "GROWTH", 1.1)

    async def sweeps():
        for _ in range(5):
            await asyncio.sleep(0)

    async def scenario():
        collecting = asyncio.create_task(garbage.collect_for_ever())
        await sweeps()
        young, held = weakref.ref(Cycle()), Cycle()
        await sweeps()
        old = weakref.ref(held)
        del held
        await sweeps()
        assert not young() and old()
        grown = [object() for _ in range(sys.getallocatedblocks() // 5)]
        await sweeps()
        assert grown and not old()
        collecting.cancel()

    asyncio.run(scenario())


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
