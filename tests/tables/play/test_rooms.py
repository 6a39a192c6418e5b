import asyncio
from contextlib import suppress

from rules.registry import GAMES
from tables.play.live.relay import Online, Saved
from tables.play.live.room import Room
from tables.play.live.rooms import Rooms
from tables.play.log import load


def test_stopping_ends_work_that_swallows_a_cancellation(settings):
    settings.EMBEDDED = True
    ended = []

    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(True)

    async def start_and_stop():
        rooms = Rooms()
        rooms.start(stubborn())
        await asyncio.sleep(0)
        await asyncio.wait_for(rooms.stop(), 60)

    asyncio.run(start_and_stop())
    assert ended


def test_a_worker_is_told_how_far_the_log_has_come_when_it_first_holds_a_seat():
    messages = []
    room = Room(
        load.empty(1, GAMES["nightcrawl"]), None, lambda campaign, message, worker: messages.append((message, worker))
    )
    for seats in ([], [2], [2, 3]):
        room.receive_presence(Online("other", frozenset(seats), new=False))
    assert messages == [(Saved(0), "other")]
