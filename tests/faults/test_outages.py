"""What a seat is told while the database or Redis is away, and that play then resumes by itself."""

import asyncio

import psycopg
import pytest

from tables.play.live import relay
from tables.play.live.frames import Close
from tests.faults.rigs import disk_full, frozen, through
from tests.support.processes import wait_until
from tests.support.seat import Seat, settle

PASSWORD = "a long walk home"


def hear_unsaved(seat):
    while not (push := seat.receive()).get("unsaved"):
        assert "answer" not in push


def assert_said_once(text, *seats):
    settle(*seats)
    for seat in seats:
        assert sum(line.endswith(text) for line in seat.page.log) == 1
        assert seat.page.table == seat.load().table


@pytest.fixture
def apart(start_on_postgres, seat_at):
    """A GM and a player, on a worker each."""
    one = start_on_postgres()
    [gail] = seat_at(one.url)
    ann = Seat.join(gail.invite, "Ann", url=start_on_postgres(beside=one).url)
    settle(gail, ann)
    yield gail, ann
    ann.close()


def test_on_a_full_disk_a_move_waits_unseen_and_pages_say_why(start_embedded, seat_at):
    server = start_embedded()
    gail, ann = seat_at(server.url, "Gail", "Ann")
    with disk_full(server):
        id = ann.send({"move": "say", "text": "held back"})
        hear_unsaved(ann)
        assert gail.load().seq == gail.page.seq
        refused = gail.post("/", game="nightcrawl", name="Gail")
        assert refused.status_code == 503 and "disk" in refused.text
    assert ann.answer(id) == ""
    assert_said_once("held back", gail, ann)


def test_a_commit_whose_answer_is_lost_is_never_called_a_failure(start_on_postgres, postgres, wire_to, seat_at):
    wire, database = wire_to(postgres), postgres.new_database()
    server = start_on_postgres(env={"DATABASE_URL": through(wire, database)})
    gail, ann = seat_at(server.url, "Gail", "Ann")
    wire.last_words = b"COMMIT"
    wire.down = True
    id = ann.send({"move": "say", "text": "in doubt"})
    wait_until(lambda: wire.last_words is None)
    wire.black_hole(requests_too=False)
    with psycopg.connect(database, autocommit=True) as direct:
        wait_until(lambda: direct.execute("SELECT 1 FROM play_entry WHERE command_id = %s", [id]).fetchone())
    wire.cut()
    wait_until(lambda: "waiting for the database" in server.log)
    hear_unsaved(ann)
    wire.down = False
    while id not in ann.answers:
        ann.receive()
    assert ann.answers[id] == ""
    assert_said_once("in doubt", gail, ann)


def test_a_database_that_hangs_stops_no_heartbeat_and_is_named(start_on_postgres, postgres, seat_at):
    gail, ann, ben = seat_at(start_on_postgres().url, "Gail", "Ann", "Ben")
    with frozen(postgres):
        id = ann.send({"move": "say", "text": "at last"})
        hear_unsaved(ann)
        ben.open_socket()
        assert ben.closed_with() == Close.NO_DATABASE
        assert any(gail.receive() == {"seq": ann.page.seq, "stamp": ann.page.stamp, "content": ""} for _ in range(20))
    while id not in ann.answers:
        ann.receive()
    assert_said_once("at last", gail, ann, ben.connect())


def test_pages_reload_when_the_database_goes_back_to_a_backup(start_on_postgres, seat_at):
    server = start_on_postgres()
    [gail] = seat_at(server.url)
    gail.say("after the backup")
    with psycopg.connect(server.env["DATABASE_URL"]) as direct:
        direct.execute("DELETE FROM play_entry WHERE seq = %s", [gail.page.seq])
    assert gail.closed_with() == Close.RELOAD
    gail.reload().say("again")
    assert gail.page.seq == 2 and gail.page.table == gail.load().table


def test_people_join_sign_in_and_play_while_redis_hangs(apart, redis):
    gail, ann = apart
    with frozen(redis):
        ben = Seat.join(gail.invite, "Ben")
        assert "is ready" in ben.post("/account/", username="ben", password=PASSWORD).text
        phone = Seat(ann.url)
        phone.post("/login/", username="ben", password=PASSWORD)
        phone.sit(phone.get(gail.path)).say("no Redis")
        assert_said_once("no Redis", gail, ann, phone)
    ben.close()
    phone.close()


def test_a_device_that_lost_its_seat_cannot_play_on_a_worker_that_has_not_heard(apart, redis):
    gail, ann = apart
    redis.kill()
    gail.post(f"{gail.path}seats/2/reissue/")
    ann.send({"move": "say", "text": "still here"})
    assert ann.closed_with() == Close.NO_SEAT
    assert "new link" in gail.load().log[-1]


def test_a_new_password_ends_other_devices_sockets_even_without_redis(apart, redis):
    gail, ann = apart
    ann.post("/account/", username="ann", password=PASSWORD)
    ann.connect()
    laptop = Seat(gail.url)
    laptop.post("/login/", username="ann", password=PASSWORD)
    redis.kill()
    laptop.post("/account/", old_password=PASSWORD, new_password1=PASSWORD * 2, new_password2=PASSWORD * 2)
    assert ann.closed_with() == Close.NO_SEAT
    laptop.close()


def test_a_subscription_that_falls_silent_is_replaced(redis, wire_to, settings, monkeypatch):
    wire = wire_to(redis)
    settings.CHANNEL_LAYERS = {"default": settings.REDIS_LAYER | {"CONFIG": {"hosts": [through(wire, redis.url)]}}}
    monkeypatch.setattr(relay, "PATIENCE", 0.5)

    async def news_arrives(listener, heard):
        """From another worker, after as many rounds of resubscribing as that takes."""
        heard.clear()
        for _ in range(30):
            await listener.resubscribe([7])
            news = {"worker": "another", "messages": b'[[7, {"type": "Changed"}]]'}
            await relay._attempt(lambda layer, news=news: layer.group_send(relay._group(7), news))
            await asyncio.sleep(0.2)
            if heard:
                return True
        return False

    async def scenario():
        heard = []
        listener = relay.Relay(lambda *news: heard.append(news))
        assert await news_arrives(listener, heard)
        wire.black_hole()
        await asyncio.sleep(0.2)
        assert await news_arrives(listener, heard)

    asyncio.run(scenario())
