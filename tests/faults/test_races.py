"""Two people at once, on two workers where the set-up has them."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from rules.registry import GAMES
from tests.support.seat import Seat, settle


@pytest.fixture
def workers(start_server):
    one = start_server()
    yield one.url, (start_server(beside=one) if os.environ.get("REDIS_URL") else one).url
    assert not any("Traceback" in server.log for server in start_server.started)


def second_tab(seat, url):
    tab = Seat(url)
    tab.http.cookies = seat.http.cookies
    return tab.sit(tab.get(seat.path))


def race(move, *seats):
    """How many of them made the move."""
    sent = [(seat, seat.send(move)) for seat in seats]
    made = [seat.answer(id) for seat, id in sent].count("")
    settle(*seats)
    return made


@pytest.mark.parametrize("game", GAMES)
def test_a_button_pressed_in_two_tabs_has_one_effect(workers, seat_at, game):
    seats = seat_at(workers[0], "Gail", "Ann", "Ben", game=game)
    tabs = [second_tab(seat, workers[1]) for seat in seats]
    raced = 0
    while raced < 90:
        for seat, tab in zip(seats, tabs, strict=True):
            settle(*seats, *tabs)
            for move in seat.page.moves()[:1]:
                assert race(move, seat, tab) == 1, move
                raced += 1
    assert race(seats[0].reach(max(seat.page.seq for seat in seats)).page.moves("undo")[0], seats[0], tabs[0]) == 1
    for tab in tabs:
        tab.close()


def test_the_last_card_goes_to_one_of_two_players(workers, seat_at):
    [gail] = seat_at(workers[0])
    ann = Seat.join(gail.invite, "Ann", url=workers[1])
    draw = {"move": "draw_free_card", "to_hand": False}
    gail.play(draw)
    assert [race(draw, gail, ann) for _ in range(26)] == [2] * 25 + [1]
    assert len({line.split(" the ")[1] for line in ann.page.log[-52:]}) == 52
    ann.close()


def test_a_name_goes_to_one_of_several_who_ask_at_once(workers, seat_at):
    [gail] = seat_at(workers[0])
    path = "/" + gail.invite.split("/", 3)[3]

    def join(number):
        device = Seat(workers[number % 2])
        with device.http:
            page = device.post(path, name="Ann")
        return page.status_code, page.url.path == gail.path

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(join, range(6))) == [(200, False)] * 5 + [(200, True)]


def test_a_campaign_is_deleted_amid_play(workers, seat_at):
    [gail] = seat_at(workers[0])
    ann = Seat.join(gail.invite, "Ann", url=workers[1])
    with suppress(ConnectionClosed):
        for number in range(500):
            ann.send({"move": "say", "text": str(number)})
    assert "is deleted" in gail.post(f"{gail.path}delete/").text
    assert ann.get(ann.path).status_code == 404
    ann.close()
