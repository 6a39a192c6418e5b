from datetime import timedelta

import pytest
from django.utils import timezone

from rules.shared.safety import Pause, SetBoundary
from rules.shared.writing.revisions import DeleteWords
from rules.shared.writing.talk import Say
from tables.notices.models import Receiver
from tests.tables.readers import Reader, exported, play_until, words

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
    discord.answers.append((400, {"code": 200000}, {}))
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
