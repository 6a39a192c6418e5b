"""Every form is safe to send twice: at once, after a lost answer, or by a reload."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy
from datetime import timedelta
from secrets import token_hex

import httpx
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from rules.shared.seating.seats import RenameSeat
from tables.accounts import receipts
from tables.accounts.models import Receipt, User
from tables.campaigns.models import Campaign
from tables.play.log import commit
from tests.support.seat import Seat, field_value
from tests.tables.readers import exported
from tests.tables.stored import Stored
from tests.tables.test_access import ROUTES, arguments, furnished

PASSWORD = "sodium lights at four"
START = {"game": "nightcrawl", "name": "Cy"}
# Route, sender and fields. A route that is not listed is sent by the GM with no fields.
FORMS = [
    ("home", "visitor", START),
    ("home", "gm", START),
    ("join", "visitor", {"name": "Cy"}),
    ("join", "visitor", {"name": "Ann", "claim": ""}),
    ("claim_seat", "visitor", {}),
    ("import", "visitor", {"file": None}),
    ("account", "visitor", {"username": "cy", "password": PASSWORD}),
    ("account", "gm", {"username": "cy", "password": PASSWORD}),
    ("account", "account", {"old_password": PASSWORD, "new_password1": PASSWORD * 2, "new_password2": PASSWORD * 2}),
    ("login", "gm", {"username": "dee", "password": PASSWORD}),
    ("seat_link", "gm", {}),
    ("seat_link", "account", {}),
    ("manage", "gm", {"name": "Wet asphalt"}),
    ("narrate", "gm", {"text": "Rain."}),
    ("private_notes", "player", {"notes": "Mine."}),
    ("new_page", "gm", {"name": "The ferry", "kind": "place"}),
    ("erase", "gm", {"text": "Ben"}),
    ("evening", "gm", {"cancel": ""}),
    ("invitation", "gm", {}),
    ("invitation", "gm", {"close": ""}),
]
LISTED = {route for route, _, _ in FORMS}
FORMS += [(route, "gm", {}) for route, (methods, _) in ROUTES.items() if "POST" in methods and route not in LISTED]


class Form:
    """One rendering of a form, in a browser whose CSRF token is checked."""

    def __init__(self, path, client=None, **fields):
        self.client = client or Client(enforce_csrf_checks=True)
        self.path = path
        self.fields = fields | {"csrfmiddlewaretoken": token(self.client.get("/login/").text)}
        self.cookies = deepcopy(self.client.cookies)

    def send(self, **changes):
        fields = self.fields | changes
        if "file" in fields:
            fields["file"] = SimpleUploadedFile("campaign.json", fields["file"])
        return self.client.post(self.path, fields)

    def lose_the_answer(self):
        self.client.cookies = deepcopy(self.cookies)


def token(html):
    return field_value(html, "csrfmiddlewaretoken")


def rows():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models() if ours(model)}


def ours(model):
    return model.__module__.startswith("tables.")


def browser_of(sender, campaign):
    client = Client(enforce_csrf_checks=True)
    Form("/account/", username="dee", password=PASSWORD).send()
    if sender != "visitor":
        Form(f"/seat/{campaign.seats.get(number=2 if sender == 'player' else 1).key}/", client).send()
    if sender == "account":
        Form("/login/", client, username="dee", password=PASSWORD).send()
    return client


@pytest.mark.parametrize(("route", "sender", "fields"), FORMS, ids=[f"{form[0]}-{form[1]}" for form in FORMS])
@pytest.mark.parametrize("answer", ["lost", "received"])
def test_a_repeat_changes_nothing_and_ends_where_the_first_did(db, route, sender, fields, answer):
    stored = furnished()
    stored.move(3, RenameSeat("Benedict"))
    campaign = stored.campaign
    fields = fields | ({"file": exported(campaign)} if "file" in fields else {})
    form = Form(reverse(route, args=arguments(route, campaign)), browser_of(sender, campaign), **fields)
    first = form.send()
    assert first.status_code == {"previously": 200, "subscription": 204}.get(route, 302)
    once, user = rows(), form.client.session.get("_auth_user_id")
    if answer == "lost":
        form.lose_the_answer()
    second = form.send()
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    assert rows() == once
    assert form.client.session.get("_auth_user_id") == user
    assert form.client.get(first.get("Location", "/"), follow=True).status_code in (200, 202)


@pytest.mark.parametrize("route", ["home", "join", "account"])
def test_taps_at_one_instant_from_a_browser_with_no_session_act_once(server, cast, route):
    path, fields = {
        "home": ("/", START),
        "join": (httpx.URL(cast[0].invite).path, {"name": "Cy"}),
        "account": ("/account/", {"username": token_hex(6), "password": PASSWORD}),
    }[route]
    with closing(Seat(server.url)) as browser, ThreadPoolExecutor(4) as pool:
        fields = fields | {"csrfmiddlewaretoken": token(browser.get(path).text)}
        options = {"data": fields, "headers": {"Cookie": browser.cookie}, "trust_env": False, "timeout": 60}
        answers = list(pool.map(lambda _: httpx.post(server.url + path, **options), range(4)))
        assert {answer.status_code for answer in answers} == {302}
        sessions = [value for answer in answers for name, value in answer.cookies.items() if "session" in name]
        assert sessions == sessions[:1] * 4
        [location] = {answer.headers["Location"] for answer in answers}
        browser.http.cookies.update(answers[-1].cookies)
        assert browser.get(location).status_code == 200
    assert cast[0].load().seq == cast[0].page.seq + (route == "join")


def test_a_form_changed_between_taps_acts_again_for_the_same_guest(db):
    form = Form("/", **START)
    form.send()
    form.lose_the_answer()
    form.send(game="nightbeasts")
    assert User.objects.get().holder_set.count() == Campaign.objects.count() == 2


@pytest.mark.parametrize("lost", [True, False])
def test_the_notice_of_a_repeated_form_is_shown_once(db, lost):
    campaign = Stored().campaign
    form = Form(f"/t/{campaign.slug}/invitation/", browser_of("gm", campaign))
    form.send()
    if lost:
        form.lose_the_answer()
    assert form.client.get(form.send().url).text.count("The invitation has a new link.") == 1


def test_a_refused_form_can_be_sent_again(db, monkeypatch):
    campaign = Stored().campaign
    form = Form(f"/t/{campaign.slug}/archive/", browser_of("gm", campaign))
    with monkeypatch.context() as patch:
        patch.setattr(commit, "ATTEMPTS", 0)
        form.send()
    assert not Campaign.objects.get().archived
    form.send()
    assert Campaign.objects.get().archived


def test_a_repeat_gives_no_session_to_another_browser_or_much_later(db):
    form = Form("/", **START)
    table = form.send().url
    other = Form("/")
    assert other.send(**form.fields).status_code == 403
    assert other.client.get(table).status_code == 404
    Receipt.objects.update(at=timezone.now() - timedelta(hours=1))
    form.lose_the_answer()
    assert form.send().url == table
    assert form.client.get(table).status_code == 404


def test_a_form_that_a_crash_left_unfinished_is_not_run_again(db, monkeypatch):
    monkeypatch.setattr(receipts, "SECONDS_TO_WAIT", -1)
    form = Form("/", **START)
    form.send()
    Receipt.objects.update(location="", session="")
    form.lose_the_answer()
    assert "That was sent already" in form.send().text
    assert Campaign.objects.count() == 1
