import asyncio
import gc
import weakref

from config.server import garbage


class Knot:
    def __init__(self):
        self.itself = self


def test_young_cycles_go_at_once_and_old_ones_when_the_heap_has_grown(monkeypatch):
    monkeypatch.setattr(garbage, "SECONDS_BETWEEN", 0)
    blocks = [100]
    monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: blocks[0])

    async def turns(number):
        for _ in range(number):
            await asyncio.sleep(0)

    async def scenario():
        collector = asyncio.create_task(garbage.collect_for_ever())
        await turns(1)
        kept = Knot()
        young, old = weakref.ref(Knot()), weakref.ref(kept)
        await turns(2)
        del kept
        await turns(garbage.TURNS_BETWEEN_WEIGHINGS + 1)
        assert young() is None and old() is not None
        blocks[0] = 150
        await turns(garbage.TURNS_BETWEEN_WEIGHINGS + 1)
        assert old() is None
        collector.cancel()

    try:
        asyncio.run(scenario())
    finally:
        gc.unfreeze()
    assert gc.isenabled()
