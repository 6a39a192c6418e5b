"""Sockets are admitted many at a time, each exactly as its page would be."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from tables.accounts.models import User
from tables.lobby import seats
from tables.play.live.admission import Caller, admit
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]


def seated(name, *places):
    user, client = User.objects.create(username=name), Client()
    for campaign, number in places:
        seats.hold(campaign.seats.get(number=number), user)
    client.force_login(user)
    return client


def test_each_caller_of_a_batch_gets_their_own_seat_or_none():
    one, other = Stored().campaign, Stored().campaign
    ann = seated("ann", (one, 2), (other, 1)).session.session_key
    ben = seated("ben", (one, 3)).session.session_key
    nobody = Client().session.session_key
    callers = [Caller(key, table.slug) for key in (ann, ben, nobody, "", "no\0such") for table in (one, other)]
    found = [admitted and (admitted[0].campaign, admitted[0].number) for admitted in admit(callers)]
    assert found == [(one, 2), (other, 1), (one, 3)] + [None] * 7


@pytest.mark.parametrize(
    "lapse",
    [
        lambda: User.objects.update(password="another"),
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: Session.objects.update(session_data="unsigned"),
    ],
    ids=["new password", "expired", "damaged"],
)
def test_a_socket_is_refused_whenever_its_page_is(lapse):
    campaign = Stored().campaign
    client = seated("ann", (campaign, 2))
    caller, path = Caller(client.session.session_key, campaign.slug), f"/t/{campaign.slug}/"
    assert admit([caller])[0] and client.get(path).status_code == 200
    lapse()
    assert admit([caller]) == [None]
    assert client.get(path).status_code == 404
