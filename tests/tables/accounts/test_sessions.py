from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from tables.accounts.models import User
from tables.accounts.sessions import moved_session
from tables.lobby import seats
from tables.play.live.admission import Caller, admit
from tests.tables.readers import Reader
from tests.tables.stored import Stored

pytestmark = pytest.mark.django_db


def test_a_cookie_set_by_release_0_2_keeps_its_seat(client, settings):
    """The cookie and both rows are as that release made them for a guest, under this key."""
    settings.SECRET_KEY = "a-key-that-only-this-test-uses-0123456789-abcdefghijklmnop"
    cookies = {"smallhours_session_db88c269": "w3qdps9qe51u9tb4e3o9e9n3cwvr7oyo"}
    guest = User.objects.create(pk=1, username="guest 1", password="!jmHPPmH7N7QWo2dm2E6ZO1rM7DC7aatFdmDDUqPb")
    Session.objects.create(
        session_key=cookies["smallhours_session_db88c269"],
        session_data=".eJxVjDEOwjAMRe-SGUVKWycxIztniBzbIQXUSk07Ie4OlTrA-t97_2USbWtNW9MljWLOxpnT75aJHzrtQO403WbL87QuY7"
        "a7Yg_a7HUWfV4O9--gUqvfGqKACyoBpYviMwkoh55QizoGjFA6RSUER8V7xkF7DFxAiPtBinl_AAXYOSA:1xjx1J:"
        "ec-7fJ_XynWHas7XBlxjBNpy9JXwcIjbDHhNBuuWTgY",
        expire_date=timezone.now() + timedelta(days=1),
    )
    seat = Stored().campaign.seats.get(number=1)
    seats.hold(seat, guest)
    client.cookies.load(cookies)
    assert admit([Caller(moved_session(cookies), seat.campaign.slug)])[0][0] == seat
    assert client.get(f"/t/{seat.campaign.slug}/").status_code == 200


@pytest.mark.parametrize("path", ["/", "/rules/nightcrawl/", "/account/", "/join/lost/", "table"])
def test_any_page_renews_a_guests_session_once_a_day(settings, path):
    guest = Reader(Stored().campaign, 2)
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    first, second = (guest.get(path.replace("table", guest.table)) for _ in range(2))
    assert first.cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 400 * 24 * 60 * 60
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=399)
    assert settings.SESSION_COOKIE_NAME not in second.cookies


def test_a_visitor_who_only_looks_is_given_no_session(client):
    client.get("/")
    assert not Session.objects.exists()


def test_a_page_is_shown_when_its_session_cannot_be_renewed():
    def full_disk(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    guest = Reader(Stored().campaign, 2)
    with connection.execute_wrapper(full_disk):
        assert guest.get(guest.table).status_code == 200
    assert "seen" not in guest.client.session


def test_a_page_asked_for_with_an_ended_session_leaves_the_cookie_that_replaced_it_alone(client, settings):
    client.cookies[settings.SESSION_COOKIE_NAME] = "a" * 32
    assert settings.SESSION_COOKIE_NAME not in client.get("/").cookies


def test_a_restored_session_is_found_behind_the_cookie_of_the_database_that_it_replaced(settings):
    guest, name = Reader(Stored().campaign, 2), settings.SESSION_COOKIE_NAME
    guest.get(guest.table)
    key = guest.client.cookies[name].value
    guest.client.cookies.load({name: "a" * 32, "smallhours_session_before": key})
    page = guest.get(guest.table)
    assert (page.status_code, page.cookies[name].value) == (200, key)


def test_a_database_that_drops_while_the_session_is_read_is_explained(db):
    ann = Reader(Stored().campaign, 2)

    def drop(execute, sql, *arguments):
        if "django_session" in sql:
            raise OperationalError("server closed the connection unexpectedly")
        return execute(sql, *arguments)

    with connection.execute_wrapper(drop):
        assert ann.get(ann.table).status_code == 503
