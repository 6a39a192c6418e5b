import asyncio

import pytest

from tables.play.live import batches
from tables.play.live.batches import Batches


def test_what_arrives_during_one_batch_goes_together_in_the_next(monkeypatch):
    monkeypatch.setattr(batches, "LONGEST", 3)
    seen = []

    async def doubled(numbers):
        seen.append(numbers)
        await asyncio.sleep(0)
        return [number * 2 for number in numbers]

    async def scenario():
        work = Batches(doubled, lanes=1)
        first = work.add(1)
        await asyncio.sleep(0)
        return await asyncio.gather(first, *map(work.add, range(2, 6)))

    assert asyncio.run(scenario()) == [2, 4, 6, 8, 10]
    assert seen == [[1], [2, 3, 4], [5]]


def test_neither_a_failure_nor_a_caller_who_gave_up_stops_the_next_batch():
    async def inverted(numbers):
        return [1 / number for number in numbers]

    async def scenario():
        work = Batches(inverted, lanes=1)
        work.add(1).cancel()
        with pytest.raises(ZeroDivisionError):
            await work.add(0)
        work.add(1).cancel()
        return await work.add(4)

    assert asyncio.run(scenario()) == 0.25
