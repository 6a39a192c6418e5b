"""What the busiest paths ask of the database, which must not grow with a campaign."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rules.shared.writing.talk import Say
from tables.accounts.models import User
from tables.lobby import seats
from tables.play.live import admission
from tables.play.log import commit
from tables.play.log.commit import Submission
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]


def statements(work):
    with CaptureQueriesContext(connection) as captured:
        work()
    return sum("SAVEPOINT" not in query["sql"] for query in captured)


def seated(client, stored):
    user = User.objects.create(username="ann")
    seats.hold(stored.campaign.seats.get(number=2), user)
    client.force_login(user)


@pytest.mark.parametrize("tables", [1, 4])
def test_a_batch_of_moves_is_one_insert_and_one_more_for_their_sheets(tables):
    campaigns = [Stored() for _ in range(tables)]
    talk = [commit.draft(stored.head, Submission(Say("hello"), 2, "talk")) for stored in campaigns]
    assert statements(lambda: commit.save(talk)) == 1
    making = [
        commit.draft(said.transition.after, Submission(stored.prompt(2).offers[0].buttons[0].command, 2, "make"))
        for stored, said in zip(campaigns, talk, strict=True)
    ]
    assert statements(lambda: commit.save(making)) == 2


@pytest.mark.parametrize("played", [5, 250])
def test_the_table_page_and_a_socket_ask_the_same_at_any_length(client, played):
    stored = Stored().press(played)
    seated(client, stored)
    path, session = f"/t/{stored.campaign.slug}/", client.session.session_key
    client.get(path)  # The day's first visit renews the session.
    is_it_up = connection.vendor == "postgresql"  # A page first checks its pooled connection.
    assert statements(lambda: client.get(path)) == 6 + is_it_up
    assert statements(lambda: admission.admit([admission.Caller(session, stored.campaign.slug)] * 9)) == 3
