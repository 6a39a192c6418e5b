"""Between evenings: the home page, nudges, the next evening, catching up and getting a seat back."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from rules.nightcrawl.gm.pacing import MoveOn
from rules.shared.seating.campaign import RenameCampaign
from rules.shared.seating.lending import LendCharacter
from rules.shared.seating.seats import RenameSeat
from rules.shared.together.addressed import addressed_to
from rules.shared.together.claims import AnswerClaim
from rules.shared.together.evening import AnswerEvening, SetEvening
from rules.shared.together.waiting import Nudge, waited_for
from rules.shared.writing.talk import Say
from tables.lobby import seats
from tables.notices import digests
from tables.play import reading
from tables.play.log import load
from tests.tables.readers import Reader, words
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]

NEXT_WEEK = int((timezone.now() + timedelta(days=7)).timestamp())


def tiles(reader, path="/"):
    return [words(tile) for tile in re.findall(r'<li class="box tile.*?</li>', reader.html(path), re.S)]


def also_seat(reader, stored, number):
    reader.client.post(f"/seat/{stored.campaign.seats.get(number=number).key}/")


def test_home_leads_with_the_tables_that_wait_for_me_and_tells_namesakes_apart():
    waiting, watched = Stored(), Stored("nightbeasts", players=("Ann", "Cy"))
    watched.move(1, RenameCampaign(waiting.table.name))
    watched.press_first(2)
    watched.move(1, SetEvening(NEXT_WEEK))
    ann = Reader(waiting.campaign, 2)
    also_seat(ann, watched, 2)
    first, second = tiles(ann)
    assert first.startswith("Your move") and "with Gail , Ben" in first
    assert "Your move" not in second and "with Gail , Cy" in second and "Next evening" in second


def test_unread_counts_only_what_the_seat_may_read_and_follows_it_to_another_device():
    stored = Stored()
    phone, ann = Reader(stored.campaign, 2), stored.campaign.seats.get(number=2).pk
    reading.save([reading.Report(ann, stored.head.seq)])
    for said in ("hello", "/w Gail hush", "/w Ann psst"):
        stored.move(3, Say(said))
    assert "2 unread, 1 for you" in tiles(phone)[0]
    reading.save([reading.Report(ann, stored.head.seq), reading.Report(ann, 1)])
    assert "unread" not in tiles(phone)[0]


def test_home_makes_as_many_queries_for_forty_tables_as_for_two():
    ann, counts = Reader(Stored().campaign, 2), []
    for more in (1, 38):
        for _ in range(more):
            also_seat(ann, Stored(), 2)
        tiles(ann), tiles(ann)
        with CaptureQueriesContext(connection) as queries:
            tiles(ann)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert (len(tiles(ann)), len(tiles(ann, "/?all"))) == (24, 40)


@pytest.mark.parametrize(
    ("said", "reached"),
    [
        ("over to you, @jo!", {2}),
        ("@Jo Lee?", {3}),
        ("@[Jo Lee] and @ZOË", {3, 4}),
        ("@host", {1}),
        ("@zoe, is that @Jo's car?", {2, 4}),
        ("@O’Neil", {6}),
        ("@[Jo Street] https://example.org/@jo", set()),
        ("jo@jo.example, @Jon, Jo", set()),
        ("/w Zoë: tell @Jo", {4}),
    ],
)
def test_a_mention_reaches_the_seat_that_it_names(said, reached):
    stored = Stored(players=("Jo", "Jo Lee", "Zoë Marsh", "Writer", "O'Neil"))
    stored.move(5, Say(said))
    records = load.records(stored.campaign.pk, stored.game, stored.head.seq - 1)
    addressed = {
        seat for seat in stored.seats if list(addressed_to(stored.actor(seat), stored.game, stored.table, records))
    }
    assert addressed == reached


def test_a_seat_nudges_those_waited_for_once_until_play_moves_on():
    stored = Stored("nightbeasts")
    stored.press_first(2)
    stored.move(2, Nudge())
    [nudged] = load.records(stored.campaign.pk, stored.game, stored.head.seq - 1)[0].events
    assert 3 in nudged.to_seats and 2 not in nudged.to_seats
    assert "already" in str(stored.attempt(2, Nudge()))
    stored.press_first(3)
    stored.move(2, Nudge())


def test_the_card_says_what_happened_to_my_character_and_who_addressed_me():
    stored = Stored()
    stored.press_first(2)
    stored.press_first(3)
    left = stored.head.seq
    ann = Reader(stored.campaign, 2)
    assert not ann.text(f"{ann.table}since/", after=left)
    stored.move(
        1,
        next(
            button.command for offer in stored.drawer_offers(1) for button in offer.buttons if button.label == "Sit out"
        ),
    )
    for seat, said in ((3, "/w Ann psst"), (3, "/w Gail hush"), (1, "@Ann are you there?")):
        stored.move(seat, Say(said))
    card = ann.text(f"{ann.table}since/", after=left)
    assert stored.state.characters[1].name in card
    assert card.endswith("Ben whispered to you Gail mentioned you") and "hush" not in card


def test_a_new_evening_asks_everyone_again_and_downloads_for_a_calendar():
    stored = Stored()
    stored.move(1, RenameCampaign("Rain; sleet, " + "é" * 60))
    gm, ann = Reader(stored.campaign, 1), Reader(stored.campaign, 2)
    assert "has passed" in gm.client.post(f"{gm.table}evening/", {"start": 1000}, follow=True).text
    gm.client.post(f"{gm.table}evening/", {"start": NEXT_WEEK})
    stored.move(2, AnswerEvening(NEXT_WEEK, "yes"))
    assert stored.table.evening.replies == {2: "yes"}
    stored.move(1, SetEvening(2_000_000_000))
    assert stored.table.evening.replies == {}
    assert "has changed" in str(stored.attempt(3, AnswerEvening(NEXT_WEEK, "no")))
    file = ann.get(f"{ann.table}evening.ics").content
    assert max(map(len, file.split(b"\r\n"))) <= 75
    lines = file.decode().replace("\r\n ", "").split("\r\n")
    assert {"DTSTART:20330518T033320Z", "SUMMARY:Rain\\; sleet\\, " + "é" * 60} <= set(lines)


def test_a_moved_evening_is_the_same_calendar_event_and_the_one_after_it_is_another():
    stored = Stored()
    ann = Reader(stored.campaign, 2)

    def event_after(*starts):
        for start in starts:
            stored.move(1, SetEvening(start))
        return re.search(
            r"UID:\w+-(\d+)@smallhours\r\nSEQUENCE:(\d+)", ann.get(f"{ann.table}evening.ics").text
        ).groups()

    assert event_after(1000) == ("1000", "0")
    assert event_after(NEXT_WEEK) == (str(NEXT_WEEK), "0")
    assert event_after(NEXT_WEEK + 3600) == (str(NEXT_WEEK), "1")
    assert event_after(0, NEXT_WEEK - 3600) == (str(NEXT_WEEK), "2")


def test_an_invitations_preview_names_the_table_and_no_person_or_link(client):
    stored = Stored()
    stored.move(1, RenameCampaign('The "Late" Shift'))
    preview = "".join(re.findall(r'<meta property="og:[^>]*>', client.get(f"/join/{stored.campaign.invite}/").text))
    assert (
        "Join The &#34;Late&#34; Shift" in preview and "http://testserver/static/art/nightcrawl-preview.png" in preview
    )
    assert not any(secret in preview for secret in (stored.campaign.invite, stored.campaign.slug, "Ann"))


class Asker:
    def __init__(self, stored, name):
        self.client, self.link = Client(), f"/join/{stored.campaign.invite}/"
        self.page = self.client.post(self.link, {"name": name, "claim": ""}, follow=True)
        self.table = f"/t/{stored.campaign.slug}/"

    def claim_in(self, stored):
        code = int(re.search(r'class="code">(\d+)', self.page.text)[1])
        return next(id for id, claim in stored.load().table.claims.items() if claim.code == code)

    def is_let_in(self):
        self.client.get(self.link)
        return self.client.get(self.table).status_code == 200


def test_only_the_browser_whose_code_the_gm_accepts_gets_the_seat_and_everyone_is_told():
    stored = Stored()
    laptop, ben = Reader(stored.campaign, 2), Reader(stored.campaign, 3)
    ann, impostor = Asker(stored, " ANN "), Asker(stored, "Ann")
    assert not ann.is_let_in() and "let back in" not in ben.text(ben.table)
    assert "Only the host" in str(stored.attempt(3, AnswerClaim(ann.claim_in(stored), admit=True)))
    stored.move(1, AnswerClaim(ann.claim_in(stored), admit=True))
    assert not impostor.is_let_in() and ann.is_let_in()
    assert 'data-version="' in laptop.html(laptop.table)
    assert "Gail lets Ann back in" in ben.text(ben.table)
    stored.move(1, AnswerClaim(impostor.claim_in(stored), admit=False))
    assert not impostor.is_let_in() and "not let in" in impostor.client.get(impostor.link).text


def test_a_claim_lapses_with_a_new_link_and_needs_a_name_that_is_at_the_table():
    stored = Stored()
    ann = Asker(stored, "Ann")
    stored.move(1, AnswerClaim(ann.claim_in(stored), admit=True))
    seats.reissue(stored.campaign.seats.get(number=2))
    assert not ann.is_let_in()
    stored.move(3, RenameSeat("Benedict"))
    assert "Nobody at this table has that name" in Asker(stored, "Ben").page.text


def test_no_number_of_requests_pushes_out_one_that_waits():
    stored = Stored()
    ann = Asker(stored, "Ann")
    *_, tenth, eleventh = (Asker(stored, "Ben") for _ in range(10))
    assert "Tell your host this number" in tenth.page.text and "Ask your host to answer them" in eleventh.page.text
    stored.move(1, AnswerClaim(ann.claim_in(stored), admit=True))
    stored.move(1, AnswerClaim(tenth.claim_in(stored), admit=False))
    assert ann.is_let_in() and "Tell your host this number" in Asker(stored, "Ben").page.text


def test_a_seats_last_activity_is_stored_to_the_minute_and_it_counts_as_present():
    seats = Stored().campaign.seats
    reading.save([reading.Report(seats.get(number=2).pk)])
    ann = seats.get(number=2)
    assert (ann.active.second, ann.active.microsecond) == (0, 0) and reading.present_until(ann)


def test_a_gm_is_warned_of_a_claim_to_their_own_seat():
    stored = Stored()
    gm = Reader(stored.campaign, 1)
    assert "If you are the only host" in Asker(stored, "Gail").page.text
    assert "That is your own seat" in gm.text(gm.table)


def test_an_abandoned_table_does_not_lead_the_home_page():
    abandoned, in_use = Stored(), Stored("nightbeasts")
    in_use.press_first(2)
    abandoned.campaign.entries.update(at=timezone.now() - timedelta(days=60))
    ann = Reader(abandoned.campaign, 2)
    also_seat(ann, in_use, 2)
    first, second = tiles(ann)
    assert "Nightbeasts" in first and second.startswith("Your move")


def test_home_says_nothing_of_a_table_that_it_has_not_looked_at_again(monkeypatch):
    stored = Stored("nightbeasts")
    ann = Reader(stored.campaign, 2)
    assert "Your move" in tiles(ann)[0]
    stored.press_first(2)
    monkeypatch.setattr(digests, "MOST_REFRESHED", 0)
    assert "Your move" not in tiles(ann)[0]


def test_a_damaged_log_leaves_the_home_page_working():
    damaged, sound = Stored(), Stored()
    ann = Reader(damaged.campaign, 2)
    also_seat(ann, sound, 2)
    damaged.campaign.entries.filter(seq=2).update(events='[{"event": "unheard_of"}]')
    assert [tile.startswith("Your move") for tile in tiles(ann)] == [True, False]


def test_the_nightbeasts_gm_is_not_waited_for_while_the_players_have_a_scene():
    stored = Stored("nightbeasts")
    for seat in (2, 3, 1):
        stored.press_first(seat)
    assert waited_for(stored.game, stored.table) == (2, 3)


@pytest.mark.parametrize("lent", [False, True])
def test_the_card_shows_a_call_that_was_forfeited(lent):
    stored = Stored()
    while not any(one.job for one in stored.state.characters.values() if one.id == 1):
        assert stored.press_first(2) or stored.press_first(3) or stored.press_first(1)
    if lent:
        stored.move(2, LendCharacter(1, 3))
    left = stored.head.seq
    while stored.state.stage.is_night:
        stored.move(1, MoveOn(stored.state.night, stored.state.stage, regardless=True))
    ann = Reader(stored.campaign, 2)
    assert "out of time on the call" in ann.text(f"{ann.table}since/", after=left)


def test_typing_a_mention_suggests_the_other_seats():
    ann = Reader(Stored(players=("Ann", "Annika")).campaign, 2)
    found = ann.get(f"{ann.table}world/names/", q="ann").json()["found"]
    assert [(each["name"], each["kind"]) for each in found] == [("Annika", "seat")]
