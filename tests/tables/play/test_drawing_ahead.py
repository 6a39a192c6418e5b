"""A move's screens are drawn during its commit, which must show nobody anything before the commit has succeeded."""

import asyncio

import pytest

from rules.registry import GAMES
from rules.shared.rehearsal import Rehearsal
from tables.play.live.batches import Batches
from tables.play.live.cursor import Cursor
from tables.play.live.room import Room
from tables.play.log.commit import Submission
from tables.play.log.load import Version


class Watcher:
    seat, wakes = 2, 0

    def wake(self, beat=False):
        self.wakes += 1


@pytest.mark.parametrize("durable", [True, False])
def test_a_seat_is_sent_a_move_only_once_it_is_durable(durable, monkeypatch):
    play = Rehearsal(GAMES["nightcrawl"], ["Ann"])
    head = Version(1, play.game, len(play.log), play.table)
    monkeypatch.setattr("tables.play.live.database.run", lambda work, *_: asyncio.sleep(0, (head, "not saved")))
    watcher, meanwhile = Watcher(), []

    async def scenario():
        def news():
            return feed.advance(room.stage, room.stage.actors[2])

        async def save(batch):
            batch[0].meanwhile()
            meanwhile.append((await news(), watcher.wakes))
            return [durable]

        room = Room(head, Batches(save, lanes=1), lambda *_: None)
        room.watchers.add(watcher)
        feed = Cursor(room, "", head.seq, "")
        await news()
        await room.play(Submission(play.prompt(2).offers[0].buttons[0].command, 2, "make"))
        return await news()

    afterwards = asyncio.run(scenario())
    assert meanwhile == [("", 0)]
    assert ("#slot-crew" in afterwards and "#entries" in afterwards) if durable else afterwards == ""
