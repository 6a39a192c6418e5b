"""Someone who had a seat is told what happened and the way back. A stranger learns nothing."""

import re
from html import unescape
from importlib import import_module

import pytest
from django.db import connection
from django.test import Client

from rules.shared.seating.roles import LeaveTable, RemoveSeat
from tables.campaigns.models import LastSeat
from tables.lobby import seats
from tests.tables.readers import Reader, words
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]
ACCOUNT = {"username": "ann", "password": "sodium lights at four"}
LOSSES = {
    "You left this table": lambda stored: stored.move(2, LeaveTable()),
    "You were removed from this table": lambda stored: stored.move(1, RemoveSeat(2)),
    "Your seat has a new link": lambda stored: seats.reissue(stored.campaign.seats.get(number=2)),
    "This campaign was deleted": lambda stored: seats.delete(stored.campaign),
}


def link(page, label):
    return unescape(re.search(rf'href="([^"]*)"[^>]*>{label}', page.text)[1])


@pytest.mark.parametrize("told", LOSSES)
@pytest.mark.parametrize("signs_in", [False, True], ids=["guest", "guest who signed in"])
def test_someone_who_lost_a_seat_is_told_how(told, signs_in):
    stored = Stored().press(3)
    ann = Reader(stored.campaign, 2)
    if signs_in:
        Client().post("/account/", ACCOUNT)
        ann.client.post("/login/", ACCOUNT)
    LOSSES[told](stored)
    for page in (ann.get(ann.table), ann.get(ann.home)):
        assert page.status_code == 404
        assert f"<h1>{told}</h1>" in page.text


@pytest.mark.parametrize("seated_elsewhere", [False, True])
def test_a_stranger_cannot_tell_a_table_from_a_deleted_one_or_none(seated_elsewhere):
    client = Reader(Stored().campaign, 1).client if seated_elsewhere else Client()
    live, deleted = Stored().campaign, Stored().campaign
    Reader(deleted, 1)
    seats.delete(deleted)
    assert len({client.get(f"/t/{slug}/").text.replace(slug, "") for slug in (live.slug, deleted.slug, "0" * 12)}) == 1


def test_someone_signed_out_signs_in_and_is_back_at_the_table():
    ann = Reader(Stored().campaign, 2)
    ann.client.post("/account/", ACCOUNT)
    ann.client.post("/logout/")
    page = ann.get(ann.table)
    assert "not signed in" in page.text
    assert ann.client.post(link(page, "Sign in"), ACCOUNT).url == ann.table


def test_signing_in_or_up_from_an_invitation_returns_to_it(client):
    invite = f"/join/{Stored().campaign.invite}/"
    sign_in = link(client.get(invite), "Sign in")
    assert client.post(link(client.get(sign_in), "Add one"), ACCOUNT).url == invite
    assert Client().post(sign_in, ACCOUNT).url == invite


@pytest.mark.parametrize("page", ["https://elsewhere.test/", "//elsewhere.test/", "/\\elsewhere.test", "logout"])
def test_signing_in_never_leads_off_the_site(client, page):
    Client().post("/account/", ACCOUNT)
    assert client.post("/login/", ACCOUNT, query_params={"next": page}).url == "/"


@pytest.mark.parametrize(
    ("action", "fields", "told"),
    [("invitation/", {"close": ""}, "closed"), ("invitation/", {}, "replaced"), ("archive/", {}, "is archived")],
)
def test_an_invitation_that_seats_nobody_still_leads_players_to_the_table(client, action, fields, told):
    campaign = Stored().campaign
    gm, ann, invite = Reader(campaign, 1), Reader(campaign, 2), f"/join/{campaign.invite}/"
    gm.client.post(gm.table + action, fields)
    assert ann.get(invite).url == ann.table
    for page in (client.get(invite), client.post(invite, {"name": "Cy"})):
        assert told in page.text
        assert "Your name" not in page.text and "Gail" not in page.text
    assert campaign.seats.count() == 3


def test_the_delete_page_shows_what_would_go_and_offers_an_export():
    stored = Stored().press(8)
    gm = Reader(stored.campaign, 1)
    page = gm.get(f"{gm.table}delete/")
    assert f"1 night, 3 characters, {stored.head.seq} logged moves" in words(page.text)
    assert "Gail , Ann , Ben" in words(page.text)
    assert gm.get(link(page, "Export campaign")).status_code == 200


def test_a_new_link_asks_first_and_survives_a_reload_for_its_maker_alone():
    campaign = Stored().campaign
    gm, other_device, ann = Reader(campaign, 1), Reader(campaign, 1), Reader(campaign, 2)
    assert "A new link for Ann ?" in gm.text(f"{gm.table}seats/2/reissue/")
    assert ann.get(ann.table).status_code == 200
    shown = gm.client.post(f"{gm.table}seats/2/reissue/").url
    key = campaign.seats.get(number=2).key
    ann = Reader(campaign, 2)
    assert key in gm.html(shown) and key in gm.html(shown)
    assert ann.get(ann.table).status_code == 200
    assert key not in other_device.client.get(shown, follow=True).text
    ann.client.post(f"{ann.table}my-seat/")
    assert campaign.seats.get(number=2).key not in gm.client.get(shown, follow=True).text


def test_someone_seated_before_the_upgrade_is_told_too():
    stored = Stored()
    ann = Reader(stored.campaign, 2)
    LastSeat.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute(import_module("tables.campaigns.migrations.0003_fill_last_seats").FILL)
    stored.move(1, RemoveSeat(2))
    assert "You were removed" in ann.get(ann.table).text
