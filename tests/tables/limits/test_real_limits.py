"""Real servers with their limits on. A small scale brings the quotas within reach."""

import os
import socket
from contextlib import suppress
from itertools import cycle
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tables.play.live.consumer import TOO_FAST
from tables.play.live.frames import Close
from tests.support.processes import wait_until
from tests.support.seat import Seat, press_first_buttons, settle

PASSWORD = "a long walk home"


def scaled(scale):
    return {"SMALLHOURS_LIMIT_SCALE": str(scale)}


@pytest.fixture
def workers(start_server):
    """The addresses of two workers, where the set-up can have two."""

    def start(scale):
        one = start_server(env=scaled(scale))
        return one.url, (start_server(beside=one) if os.environ.get("REDIS_URL") else one).url

    return start


def post(url, path, address=None, **fields):
    """From a new browser. The test stands in for a proxy on the server's own computer, which is believed."""
    device = Seat(url)
    device.http.headers.update({"X-Forwarded-For": address} if address else {})
    with device.http:
        return device.post(path, **fields)


def test_new_tables_seats_and_accounts_are_counted_by_address_across_workers(workers, seat_at):
    urls = cycle(workers(0.02))
    [gail] = seat_at(next(urls))
    invite = urlsplit(gail.invite).path
    for address, path, allowed, fields in (
        ("192.0.2.1", "/", 4, lambda n: {"game": "nightcrawl", "name": "Gail"}),
        ("192.0.2.2", "/account/", 4, lambda n: {"username": f"user{n}", "password": PASSWORD}),
    ):
        pages = [post(next(urls), path, address, **fields(n)) for n in range(allowed + 1)]
        assert [page.status_code for page in pages] == [200] * allowed + [429]
        assert "from your network. Try again in" in pages[-1].text
        assert post(next(urls), path, "192.0.2.9", **fields(99)).status_code == 200
    assert post(next(urls), invite, "192.0.2.1", name="Ann").url.path == gail.path


def test_guessing_a_password_is_stopped_without_shutting_its_owner_out(workers):
    urls = cycle(workers(0.3))
    post(next(urls), "/account/", username="ann", password=PASSWORD)
    guesses = zip(("ann", "ANN", " Ann", "ann"), ("a", "b", "c", PASSWORD), strict=True)
    pages = [post(next(urls), "/login/", "192.0.2.1", username=name, password=guess) for name, guess in guesses]
    assert [page.status_code for page in pages] == [200, 200, 200, 429]
    for _ in range(4):
        assert post(next(urls), "/login/", "192.0.2.2", username="ann", password=PASSWORD).url.path == "/"


def test_guesses_are_still_counted_while_redis_is_down(start_on_postgres, redis):
    url = start_on_postgres(env=scaled(0.2)).url
    redis.kill()
    assert [post(url, "/login/", username="ann", password="a").status_code for _ in range(3)] == [200, 200, 429]


def say_until_refused(seat):
    for said in range(2_000):
        if refusal := seat.attempt({"move": "say", "text": "more"}):
            assert refusal == TOO_FAST
            return said
    pytest.fail("No move was refused.")


def test_a_seat_that_moves_too_fast_is_refused_on_every_worker_but_can_still_pause(workers, seat_at):
    one, two = workers(0.2)
    gail, ann = seat_at(one, "Gail", "Ann")
    tab = Seat(two)
    tab.http.cookies = ann.http.cookies
    tab.sit(tab.get(ann.path))
    assert say_until_refused(ann) >= 40
    ann.play("pause")
    gail.say("unaffected")
    settle(gail, tab)
    sent = [tab.send({"move": "say", "text": "more"}) for _ in range(40)]
    assert TOO_FAST in [tab.answer(id) for id in sent]
    tab.close()


def test_a_seats_newest_socket_replaces_its_oldest(start_embedded, seat_at):
    [gail] = seat_at(start_embedded(env=scaled(0.25)).url)
    tabs = [Seat(gail.url) for _ in range(4)]
    for tab in tabs:
        tab.http.cookies = gail.http.cookies
        tab.sit(tab.get(gail.path))
    assert gail.closed_with() == Close.REPLACED
    for tab in tabs:
        tab.say("here")
        tab.close()


def test_an_address_that_asks_for_too_many_pages_is_refused_alone(start_embedded):
    visitor = Seat(start_embedded(env=scaled(0.01)).url)
    with visitor.http:
        pages = [visitor.get("/login/", headers={"X-Forwarded-For": "192.0.2.1"}) for _ in range(60)]
        assert [page.status_code for page in pages[:20]] == [200] * 20
        assert any(page.status_code == 429 and "Wait a few seconds" in page.text for page in pages)
        assert visitor.get("/login/").status_code == 200


def test_a_long_body_is_refused_whether_or_not_it_gives_its_length(server):
    visitor = Seat(server.url)
    with visitor.http:
        for body in (b"x" * 1_100_000, (b"x" * 100_000 for _ in range(11))):
            page = visitor.http.post(f"{server.url}/login/", content=body)
            assert page.status_code == 413 and "up to 1 MB" in page.text
        assert "not a Small Hours" in visitor.post("/import/", files={"file": b"x" * 1_100_000}).text
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        upload.sendall(b"POST /import/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 201000000\r\n\r\n")
        assert upload.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("frame", [b"\x81\x82\0\0\0\0{}", b"\x89\x80\0\0\0\0"], ids=["requests", "pings"])
def test_a_flood_is_cut_off_and_other_seats_play_on(start_embedded, seat_at, frame):
    gail, ann, flooder = seat_at(start_embedded(env=scaled(1)).url, "Gail", "Ann", "Flo")
    with suppress(OSError):
        flooder.socket.socket.sendall(frame * 50_000)
    press_first_buttons([gail, ann], 2)
    with pytest.raises(ConnectionClosed):
        for _ in range(5_000):
            flooder.receive()
    gail.until(lambda: "Flo offline" in gail.page.text("online"))


def test_a_seat_that_never_reads_is_owed_one_frame_and_holds_up_nobody(start_embedded, seat_at):
    server = start_embedded()
    gail, ann, deaf = seat_at(server.url, "Gail", "Ann", "Dee")
    deaf.connect(max_queue=1, close_timeout=0)
    worker, line = psutil.Process(server.process.pid), "&" * 4_000

    def memory_after(lines):
        for _ in range(lines):
            gail.say(line)
            ann.reach(gail.page.seq)
            gail.frames.clear()
            ann.frames.clear()
        return worker.memory_info().rss

    # Each line is 20 kB of HTML. The first 12 MB fill the system's buffers, and 16 MB more would show.
    before = memory_after(600)
    assert memory_after(800) - before < 8_000_000
    deaf.post("/logout/")
    ann.post("/logout/")
    assert ann.closed_with() == Close.NO_SEAT
    wait_until(lambda: gail.receive() and gail.page.text("online").count("offline") == 2)
