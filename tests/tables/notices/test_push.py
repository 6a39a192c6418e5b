from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from rules.shared.seating.roles import RemoveSeat
from rules.shared.together.claims import AnswerClaim, ClaimSeat
from rules.shared.together.evening import SetEvening
from rules.shared.together.waiting import Nudge
from rules.shared.writing.talk import Say
from tables.campaigns.models import Seat
from tables.notices import outbound, outbox
from tables.notices.models import Receiver
from tables.play import reading
from tables.play.log.commit import from_server
from tables.play.submitting import play
from tests.support.stand_ins import NEVER
from tests.tables.readers import Reader

WHISPER = Say("/w Ann the body is in the boot")
ACCOUNT = {"username": "ann", "password": "a long walk home"}
NEW_PASSWORD = {"old_password": ACCOUNT["password"], "new_password1": "rain on ninth", "new_password2": "rain on ninth"}


@pytest.fixture
def ann(stored, service):
    reader = Reader(stored.campaign, 2)
    subscription = service.subscribe(reader.html(f"{reader.table}notices/push/"))
    for _ in range(2):
        assert reader.client.post(f"{reader.table}notices/push/", subscription).status_code == 204
    return reader


def look(stored):
    reading.save([reading.Report(stored.campaign.seats.get(number=2).pk, stored.head.seq)])


def walk_away():
    Seat.objects.exclude(active=None).update(active=timezone.now() - reading.PRESENT_FOR)


def bodies(service):
    return [notice["body"] for notice in service.shown]


def test_a_burst_is_one_notice_that_quotes_nothing(stored, service, ann, later):
    stored.press_first(3)
    for _ in range(3):
        stored.move(3, WHISPER)
    outbox.deliver_next()
    assert service.shown == []
    later()
    assert service.shown == [
        {"title": "Gail’s Nightcrawl", "body": "Your move and a whisper for you.", "url": ann.table}
    ]


def test_talk_and_the_whispers_of_others_send_nothing(stored, service, ann, later):
    stored.move(3, Say("hello"))
    stored.move(3, Say("/w Gail hello"))
    later()
    assert service.requests == []


def test_a_move_is_announced_once_for_each_absence(stored, service, ann, later):
    for mover in (3, 3):
        stored.press_first(mover)
        later()
    assert bodies(service) == ["Your move."]
    Receiver.objects.update(told_of_move=timezone.now() - timedelta(hours=1))
    look(stored)
    walk_away()
    stored.press_first(3)
    later()
    assert bodies(service) == ["Your move."] * 2 and len(service.topics) == 1


def test_nothing_goes_to_someone_who_is_playing(stored, service, ann, later):
    stored.move(3, WHISPER)
    look(stored)
    later()
    walk_away()
    later()
    assert service.requests == []


def test_what_came_just_after_someone_left_is_sent_once_they_count_as_away(stored, service, ann, later):
    look(stored)
    stored.move(3, WHISPER)
    later()
    assert service.requests == []
    walk_away()
    later()
    assert bodies(service) == ["A whisper for you."]


@pytest.mark.parametrize(
    "answer", [(500, {}, {}), (429, {}, {"Retry-After": "7"}), NEVER, (307, {}, {"Location": "/x"})]
)
def test_a_failure_is_shown_to_the_gm_and_tried_again(stored, service, ann, later, answer, monkeypatch):
    stored.move(3, WHISPER)
    service.answers.append(answer)
    with monkeypatch.context() as patch:
        patch.setattr(outbound, "TIMEOUT", 0.5 if answer == NEVER else 60)
        later(1)
    assert len(service.requests) == 1 and not outbox.deliver_next()
    assert "a device of Ann are failing. The push service" in Reader(stored.campaign, 1).text(f"{ann.table}notices/")
    assert "failing" not in Reader(stored.campaign, 3).text(f"{ann.table}notices/")
    later()
    assert bodies(service) == ["A whisper for you."]
    assert Receiver.objects.get().problem == ""


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (410, 1), (500, len(outbox.RETRIES) + 1)])
def test_tries_come_to_an_end(stored, service, ann, later, status, tries):
    stored.move(3, WHISPER)
    service.answers += [(status, {}, {})] * 20
    later(20)
    assert len(service.requests) == tries


def test_a_receiver_is_leased_to_one_worker_until_that_has_had_its_time(stored, service, ann, later, monkeypatch):
    stored.move(3, WHISPER)
    taken_meanwhile = []

    def die_while_sending(*_, **__):
        taken_meanwhile.append(outbox.deliver_next())
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(outbound, "request", die_while_sending)
        later(1)
    assert taken_meanwhile == [False]
    later()
    assert bodies(service) == ["A whisper for you."]


@pytest.mark.parametrize("ending", ["switch", "removal", "signing out"])
def test_a_subscription_ends_with_the_devices_hold_on_its_seat(stored, ann, ending):
    assert Receiver.objects.count() == 1
    if ending == "switch":
        ann.client.post(f"{ann.table}notices/push/")
    elif ending == "removal":
        stored.move(1, RemoveSeat(2))
    else:
        ann.client.logout()
    assert not Receiver.objects.exists()


@pytest.mark.parametrize(
    "wrong", [{"endpoint": "https://push.example/a"}, {"p256dh": "AAAA"}, {"p256dh": "é"}, {"auth": ""}]
)
def test_a_subscription_that_cannot_work_is_refused(stored, service, wrong):
    ben = Reader(stored.campaign, 3)
    subscription = service.subscribe(ben.html(f"{ben.table}notices/push/")) | wrong
    assert ben.client.post(f"{ben.table}notices/push/", subscription).status_code == 400
    assert not Receiver.objects.exists()


def test_the_operator_can_turn_it_off(stored, service, ann, later, settings):
    settings.NOTICES = False
    stored.move(3, WHISPER)
    later()
    assert service.requests == []
    assert "turned notices off" in ann.text(f"{ann.table}notices/")


def test_an_installed_site_with_no_cookies_regains_its_seat(stored, ann, client):
    start = ann.get(f"{ann.table}manifest.json").json()["start_url"]
    assert client.post(start).url == ann.table
    assert client.get(ann.table).status_code == 200


@pytest.mark.parametrize(
    ("move", "body"),
    [
        (Nudge(), "A nudge."),
        (SetEvening(2_000_000_000), "News of the next evening."),
        (Say("@[Ann], the body"), "A mention of you."),
    ],
)
def test_whatever_addresses_a_seat_is_pushed(stored, service, ann, later, move, body):
    stored.move(1, move)
    later()
    assert bodies(service) == [body]


def test_a_seat_hears_when_a_gm_lets_another_device_into_it(stored, service, ann, later):
    play(stored.campaign, from_server(ClaimSeat("asked", "Ann")))
    stored.move(1, AnswerClaim("asked", admit=True))
    later()
    assert bodies(service) == ["Another device let into your seat."]


@pytest.mark.parametrize("change", ["signing up", "signing in", "a new password"])
def test_a_subscription_outlasts_its_session(stored, service, ann, later, change):
    assert (Client() if change == "signing in" else ann.client).post("/account/", ACCOUNT).status_code == 302
    if change == "signing in":
        assert ann.client.post("/login/", ACCOUNT).status_code == 302
    if change == "a new password":
        assert ann.client.post("/account/", NEW_PASSWORD).status_code == 302
    stored.move(3, WHISPER)
    later()
    assert bodies(service) == ["A whisper for you."]


def test_a_device_that_a_new_password_signs_out_gets_no_more(stored, service, ann, later, client):
    ann.client.post("/account/", ACCOUNT)
    client.post("/login/", ACCOUNT)
    assert Receiver.objects.exists() and client.post("/account/", NEW_PASSWORD).status_code == 302
    stored.move(3, WHISPER)
    later()
    assert service.requests == []
