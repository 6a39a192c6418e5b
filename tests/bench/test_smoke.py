"""That the benchmark still fits the product. Nothing here is timed."""

import asyncio
import gzip
import json
from contextlib import ExitStack, closing
from random import Random

import uvloop

from rules.registry import GAMES
from tests.bench import floor, long_work
from tests.bench.load import seated
from tests.bench.long_campaigns import library, play_with_drawer, time_pages
from tests.bench.plan import Plan
from tests.bench.pushes import YourMove, unescaped
from tests.bench.rig import installed
from tests.support.page import Page
from tests.support.processes import PATIENCE


async def play_and_compare(rig, bookings):
    async with seated(rig, bookings, seed=1) as tables:
        for table in tables:
            for move in range(1, 61):
                await asyncio.wait_for(table.play(), PATIENCE)
                if move % 10 == 0:
                    seat = table.seats[move // 10 - 1]
                    page = Page(gzip.decompress(rig.get(table.path, seat.cookie)[2]).decode())
                    known = [json.loads(unescaped(command)) for command in seat.your_move.commands()]
                    assert page.seq == table.seq
                    assert known == [command for command in page.moves() if command in known]
                    assert bool(known) == bool(page.moves())


def test_the_load_presses_the_buttons_that_a_page_shows_and_every_page_is_reached(monkeypatch):
    with installed("embedded") as rig:
        bookings = rig.book([(game, 40) for game in GAMES], Random(1), with_addresses=True)
        rig.server.start()
        uvloop.run(play_and_compare(rig, bookings))
        assert {"home", "join", "table", "history_character", "chronicle"} <= time_pages(rig, bookings[0], 1).keys()
        monkeypatch.setattr(long_work, "MESSAGES", 3)
        monkeypatch.setattr(long_work, "PACK_PAGES", 3)
        with closing(long_work.gm_at(rig.server, bookings[0])) as gm:
            assert [work() for _, work in long_work.tasks(gm, bookings[0], set(long_work.WORK))] == [None] * 12


def test_a_kept_campaign_is_found_again_as_it_was_and_is_played_with_a_drawer_open(tmp_path):
    def visit(work):
        with ExitStack() as kept:
            plan = Plan(("embedded",), ("nightbeasts",), 1, {"keep": tmp_path, "nights": 4}, kept)
            rig, [(_, booking)] = library(plan, "embedded")
            return booking.slug, booking.seq, work(rig, booking)

    def play(rig, booking):
        with rig.server:
            return uvloop.run(play_with_drawer(rig, booking, "corrections", 1, 0.2, 20)).times

    *first, moves = visit(play)
    (tmp_path / "nightbeasts-4.json").write_text("It is not read again.")
    assert moves
    assert visit(lambda rig, booking: None) == (*first, None)


def test_the_load_finds_a_button_in_the_floors_frame():
    your_move = YourMove()
    your_move.unread.append(floor.push(1)["text"].encode())
    assert [unescaped(command) for command in your_move.commands()] == [b'{"move":"floor"}']
