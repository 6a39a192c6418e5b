from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from rules.shared.safety import Pause, SetBoundary
from rules.shared.seating.roles import LeaveTable
from rules.shared.seating.seats import RenameSeat
from rules.shared.together.waiting import Nudge
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.revisions import DeleteWords, EditWords
from rules.shared.writing.talk import Say
from tables.notices import leases, outbox, webhook
from tables.notices.discord import PLACEHOLDER
from tables.notices.models import Ping, Receiver
from tests.support.stand_ins import LOST
from tests.tables.play.test_erasing import erase
from tests.tables.readers import Reader, exported, play_until, words
from tests.tables.writers import Writer

ANNS_ID = "222222222222222222"


@pytest.fixture
def gm(stored):
    return Reader(stored.campaign, 1)


@pytest.fixture
def connect(gm, discord):
    def post(*topics, **fields):
        form = {"address": discord.address, "topics": topics} | fields
        return words(gm.client.post(f"{gm.table}notices/discord/", form, follow=True).content.decode())

    return post


def test_the_test_button_says_what_happened(connect, discord):
    assert "Discord took a test message" in connect(test="", address=f"{discord.address}?thread_id=77")
    assert (discord.text, discord.threads) == ("Gail’s Nightcrawl will post here.", {"77"})
    discord.answers.append((500, {}, {}))
    assert "not posted. Discord answered 500" in connect(test="", address="")


def test_only_the_chosen_public_lines_are_posted(stored, connect, discord, later):
    stored.move(2, Say("/narrate Before it was connected."))
    connect("story")
    for said in ("/narrate Rain on *Ninth* @everyone <@123>", "talk", "/w Ben hush", "/secret 2d6", "/roll 2d6"):
        stored.move(2, Say(said))
    stored.move(2, SetBoundary("spiders", veil=False))
    stored.move(2, Pause())
    later()
    [message] = discord.messages.values()
    assert message.startswith("Rain on *Ninth*") and "\n" not in message
    assert discord.pinged == []


def test_rolls_are_posted_but_not_a_secret_ones_dice(stored, connect, discord, later, loaded_dice):
    connect("rolls")
    loaded_dice.force(17, 13)
    stored.move(2, Say("/roll d20"))
    stored.move(2, Say("/secret d20"))
    later()
    assert discord.text == "Ann rolls d20: 17.\nAnn rolls in secret."


def test_long_writing_is_split_and_its_deletion_is_followed(stored, connect, discord, later):
    connect("story")
    stored.move(2, Say("/narrate It stays."))
    stored.move(2, Say("/narrate " + "rain " * 780))
    later()
    assert len(discord.messages) >= 2 and discord.text.count("rain") == 780
    stored.move(2, DeleteWords(stored.head.seq, 0, "text"))
    later()
    assert list(discord.messages.values()) == ["It stays."]


def test_an_erased_name_is_followed_without_a_query_for_each_entry(
    stored, connect, discord, later, django_assert_max_num_queries
):
    connect("rolls")
    for _ in range(80):
        stored.move(2, Say("/roll d20"))
    stored.move(2, RenameSeat("Alex"))
    later()
    assert "It is erased" in erase(stored.campaign, 2, "Ann")
    Receiver.objects.update(due=timezone.now())
    with django_assert_max_num_queries(60):
        assert outbox.deliver_next()
    later()
    assert "Ann" not in discord.text and discord.text.count("Alex rolls") == 80


def test_an_undo_is_followed_even_past_a_message_that_a_moderator_deleted(stored, connect, discord, later):
    connect("story")
    for seat in (2, 3):
        stored.press_first(seat)
        later()
    assert len(discord.messages) == 2
    discord.messages.popitem()
    stored.undo()
    stored.undo()
    later()
    assert discord.messages == {} and not Receiver.objects.get().problem


def test_a_recap_is_posted_at_dawn_and_kept_true(stored, connect, discord, later):
    connect("recaps")
    while stored.game.phases(stored.state).current != "Night":
        stored.press(1)
    later()
    assert discord.requests == []
    while stored.game.phases(stored.state).current != "Dawn":
        stored.press(1)
    later(20)
    assert discord.text.startswith("# ")
    stored.move(2, Say("/narrate The sun comes up like a bill."))
    play_until(stored, 2)
    later(20)
    assert discord.text.count("The sun comes up like a bill.") == 1


def test_whose_move_pings_only_one_who_gave_their_id_and_only_once(stored, connect, discord, later, gm):
    connect("moves")
    Reader(stored.campaign, 2).client.post(f"{gm.table}notices/", {"discord_id": f" <@{ANNS_ID}> "})
    for _ in range(2):
        stored.press_first(3)
        later()
    assert discord.text.count(f"<@{ANNS_ID}>") == 1 and "Ben" not in discord.text
    assert discord.pinged == [ANNS_ID]


@pytest.mark.parametrize(("change", "by", "present"), [(RenameSeat("Alex"), 2, "Alex"), (LeaveTable(), 1, "Guest 2")])
def test_whose_move_loses_a_name_when_it_is_erased(stored, connect, discord, later, change, by, present):
    connect("moves")
    stored.press_first(3)
    later()
    [(id, call)] = [(id, text) for id, text in discord.messages.items() if "Ann" in text]
    stored.move(2, change)
    stored.move(3, Say("Regretted."))
    stored.move(3, DeleteWords(stored.head.seq, 0, "text"))
    later()
    assert discord.messages[id] == call
    assert "It is erased" in erase(stored.campaign, by, "Ann")
    later()
    assert discord.messages[id] == call.replace("Ann", present) and "Ann" not in discord.text


def test_a_rate_limit_is_obeyed_and_loses_nothing(stored, connect, discord, later):
    connect("story")
    stored.move(2, Say("/narrate Rain."))
    discord.answers.append((429, {"message": "You are being rate limited.", "retry_after": 900.5}, {}))
    before = timezone.now()
    later(1)
    assert before + timedelta(seconds=900.5) <= Receiver.objects.get().due <= timezone.now() + timedelta(seconds=901)
    later()
    assert list(discord.messages.values()) == ["Rain."]


def test_a_message_that_is_refused_holds_up_no_other(stored, connect, discord, later):
    connect("story")
    discord.answers += [None, (400, {"code": 200000}, {})]
    for said in ("Filtered.", "Fine."):
        stored.move(2, Say(f"/narrate {said}"))
        later()
    assert discord.text == "Fine."


def test_a_deleted_webhook_is_never_called_again(stored, connect, discord, later, gm):
    connect("story")
    discord.answers.append((404, {"message": "Unknown Webhook", "code": 10015}, {}))
    stored.move(2, Say("/narrate Rain."))
    later()
    assert "Posting has stopped. Discord answered 404" in gm.text(f"{gm.table}notices/")
    assert "Paste the webhook’s address first" in connect(test="", address="")
    assert len(discord.requests) == 1


def test_the_address_is_in_no_page_export_or_log(stored, connect, discord, later, gm, caplog):
    connect("story", test="")
    discord.answers.append((500, {}, {}))
    stored.move(2, Say("/narrate Rain."))
    later(1)
    pages = [Reader(stored.campaign, seat).html(f"{gm.table}notices/") for seat in (1, 2)]
    assert "failing" in pages[0] and "failing" not in pages[1]
    assert not any("s3cret" in text for text in (*pages, exported(stored.campaign).decode(), caplog.text))


def narrate(stored, text):
    stored.move(2, Say(f"/narrate {text}"))
    return stored.head.seq


def reach_dawn(stored):
    while stored.game.phases(stored.state).current != "Dawn":
        stored.press(1)


def test_a_deletion_goes_before_a_backlog_that_has_been_failing(stored, connect, discord, later):
    connect("story")
    regretted = narrate(stored, "Regretted.")
    later()
    for number in range(90):
        narrate(stored, f"Line {number}.")
    discord.answers += [(500, {}, {})] * 2
    later(2)
    stored.move(2, DeleteWords(regretted, 0, "text"))
    later(1)
    assert discord.text == ""
    later()
    assert discord.text.split("\n") == [f"Line {number}." for number in range(90)]


def test_a_deletion_that_fails_holds_up_no_post_and_is_tried_again(stored, connect, discord, later):
    connect("story")
    regretted = narrate(stored, "Regretted.")
    later()
    stored.move(2, DeleteWords(regretted, 0, "text"))
    narrate(stored, "New.")
    discord.answers.append((400, {"code": 50083, "message": "Thread is archived"}, {}))
    later(2)
    assert discord.text == "Regretted.\nNew."
    later()
    assert discord.text == "New."


def test_a_message_whose_edit_is_refused_is_deleted(stored, connect, discord, later):
    connect("story")
    regretted = narrate(stored, "Regretted.")
    later()
    stored.move(2, EditWords(regretted, 0, "text", "Filtered."))
    discord.answers.append((400, {"code": 200000}, {}))
    later()
    assert discord.messages == {}


def test_words_are_taken_back_although_the_answer_to_their_edit_was_lost(stored, connect, discord, later):
    connect("story")
    seq = narrate(stored, "Rain.")
    later()
    stored.move(2, EditWords(seq, 0, "text", "Regretted."))
    discord.answers.append(LOST)
    later(1)
    assert discord.text == "Regretted."
    stored.move(2, EditWords(seq, 0, "text", "Rain."))
    later()
    assert discord.text == "Rain."


@pytest.mark.parametrize("answers", [[LOST], [None, LOST]], ids=["to the post", "to its words"])
def test_a_lost_answer_leaves_no_words_out_of_reach(stored, connect, discord, later, answers):
    connect("story")
    seq = narrate(stored, "Regretted.")
    discord.answers += answers
    later()
    assert discord.text.count("Regretted.") == 1
    stored.move(2, DeleteWords(seq, 0, "text"))
    later()
    assert list(discord.messages.values()) == [PLACEHOLDER] * (answers[0] == LOST)


def test_a_channel_that_takes_nothing_is_reported_and_loses_nothing(stored, connect, discord, later, gm):
    connect("story")
    narrate(stored, "Rain.")
    discord.answers.append((400, {"code": 220001}, {}))
    later(1)
    assert "Posting is failing" in gm.text(f"{gm.table}notices/")
    later()
    assert discord.text == "Rain."


def test_a_recap_is_edited_once_for_a_burst_and_goes_when_dawn_is_undone(stored, connect, discord, later):
    connect("recaps")
    reach_dawn(stored)
    later(20)
    before = len(discord.requests)
    for number in range(3):
        narrate(stored, f"Home {number}.")
        Receiver.objects.update(due=timezone.now())
        assert outbox.deliver_next()
    assert len(discord.requests) == before
    later(20)
    assert "Home 2." in discord.text
    stored.undo()
    later(20)
    assert discord.messages == {}


def test_a_recap_follows_a_summary_that_is_written_and_deleted_on_a_later_night(stored, connect, discord, later):
    connect("recaps")
    play_until(stored, 2)
    later(20)
    stored.move(1, WriteCaption(Part.SUMMARY, "Regretted.", night=1))
    later(20)
    assert "Regretted." in discord.text
    stored.move(1, DeleteWords(stored.head.seq, 0, "text"))
    later(20)
    assert discord.text.startswith("# ") and "Regretted." not in discord.text


def test_a_post_that_waits_is_dropped_with_its_topic(stored, connect, discord, later):
    connect("story")
    narrate(stored, "Rain.")
    discord.answers.append((500, {}, {}))
    later(1)
    connect("rolls", address="")
    later()
    assert discord.messages == {}


def test_a_test_that_works_ends_a_long_back_off(stored, connect, discord, later):
    connect("story")
    narrate(stored, "Rain.")
    discord.answers += [(500, {}, {})] * 6
    later(6)
    connect("story", address="", test="")
    assert timezone.now() < Receiver.objects.get().due <= timezone.now() + leases.LEASE


def test_a_delivery_does_not_revive_a_webhook_found_gone_meanwhile(stored, connect, discord, later, gm, monkeypatch):
    def post_then_test(*arguments):
        monkeypatch.undo()
        id = webhook.post(*arguments)
        discord.answers.append((404, {"code": 10015}, {}))
        connect("story", address="", test="")
        return id

    connect("story")
    narrate(stored, "Rain.")
    monkeypatch.setattr(webhook, "post", post_then_test)
    later()
    assert "Posting has stopped. Discord answered 404" in gm.text(f"{gm.table}notices/")


def test_a_nudge_pings_again(stored, connect, discord, later, gm):
    connect("moves")
    Reader(stored.campaign, 2).client.post(f"{gm.table}notices/", {"discord_id": ANNS_ID})
    stored.press_first(3)
    later()
    Ping.objects.update(sent=F("sent") - timedelta(minutes=1, seconds=30))
    stored.move(3, Nudge())
    later()
    assert discord.pinged == [ANNS_ID] * 2


def test_a_mention_of_a_hidden_page_is_posted_as_it_was_typed(stored, connect, discord, later, gm):
    connect("story")
    Writer(stored.campaign, 1).client.post(
        f"{gm.table}world/new/", {"name": "The Vault", "kind": "place", "hidden": "on", "secret": "gold"}
    )
    assert stored.campaign.pages.get().hidden
    narrate(stored, "@[the vault] and @[the moon]")
    later()
    assert discord.text == "the vault and the moon"


def test_an_edit_does_not_let_later_lines_overtake_the_rest_of_a_long_one(stored, connect, discord, later):
    connect("story")
    long = narrate(stored, "Rain. " * 400 + "Dawn.")
    discord.answers += [None, None, (500, {}, {})]
    later(2)
    assert "Dawn." not in discord.text
    stored.move(2, EditWords(long, 0, "text", "Snow. " * 400 + "Dawn."))
    narrate(stored, "Afterwards.")
    later(6)
    assert discord.text.split() == ["Snow."] * 400 + ["Dawn.", "Afterwards."]
