import asyncio
from contextlib import closing

import pytest
from django.db import connections

from rules.registry import GAMES
from rules.shared.rehearsal import Rehearsal
from tables.play.live import database
from tables.play.live.batches import Batches
from tables.play.live.cursor import Cursor
from tables.play.live.room import Room
from tables.play.live.writer import writer
from tables.play.log import commit
from tables.play.log.commit import Submission
from tables.play.log.load import Version
from tests.tables.stored import Stored


class Subscriber:
    seat, wakes = 2, 0

    def wake(self, heartbeat=False):
        self.wakes += 1


@pytest.mark.parametrize("durable", [True, False])
def test_a_seat_is_sent_a_move_only_once_it_is_durable(durable, monkeypatch):
    play = Rehearsal(GAMES["nightcrawl"], ["Ann"])
    head = Version(1, play.game, len(play.log), play.table)
    monkeypatch.setattr("tables.play.live.database.run", lambda work, *_: asyncio.sleep(0, (head, "not saved")))
    subscriber, meanwhile = Subscriber(), []

    async def scenario():
        def difference():
            return cursor.advance(room.cache, room.cache.actors[2])

        async def save(batch):
            meanwhile.append((await difference(), subscriber.wakes))
            return [durable]

        room = Room(head, Batches(save, lanes=1), lambda *_: None)
        room.subscribers.add(subscriber)
        cursor = Cursor(room, "", head.seq, "")
        await difference()
        await room.play(Submission(play.prompt(2).offers[0].buttons[0].command, 2, "make"))
        return await difference()

    afterwards = asyncio.run(scenario())
    assert meanwhile == [("", 0)]
    assert ('id="slot-crew"' in afterwards and 'id="entries"' in afterwards) if durable else afterwards == ""


def play_through_the_writer(stored, moves):
    async def scenario():
        room = Room(stored.head, writer(), lambda *_: None)
        for number in range(moves):
            stored.table = room.cache.head.table
            seat = next(seat for seat in reversed(stored.seats) if stored.prompt(seat).offers)
            command = stored.prompt(seat).offers[0].buttons[0].command
            assert await room.play(Submission(command, seat, f"move{number}")) is None
        return room.cache.head

    return asyncio.run(scenario())


@pytest.fixture
def single_moves(transactional_db, monkeypatch):
    """The moves that fell back from the group commit. Threads are the test's own, so no connection outlives it."""
    fell_back, submit = [], commit.submit

    def on_a_thread(work, *arguments):
        def work_and_close():
            with closing(connections["default"]):
                return work(*arguments)

        return asyncio.to_thread(work_and_close)

    monkeypatch.setattr(database, "run", on_a_thread)
    monkeypatch.setattr(database.Threads, "run", staticmethod(on_a_thread))
    monkeypatch.setattr(commit, "submit", lambda head, move: fell_back.append(move.id) or submit(head, move))
    return fell_back


@pytest.mark.parametrize("game", GAMES)
def test_an_ordinary_move_is_saved_by_the_group_commit(game, single_moves, loaded_dice):
    stored = Stored(game)
    single_moves.clear()
    assert play_through_the_writer(stored, 30) == stored.load()
    assert single_moves == []


def test_a_broken_group_commit_is_logged_and_loses_no_move(single_moves, monkeypatch, caplog):
    stored = Stored()
    single_moves.clear()
    monkeypatch.setattr("tables.play.live.writer.commit", None)
    assert play_through_the_writer(stored, 2) == stored.load()
    assert single_moves == ["move0", "move1"]
    assert [record.exc_info[0] for record in caplog.records] == [AttributeError] * 2
