import pytest

from rules.nightcrawl.play.calls import RedrawCall
from rules.shared.safety import LiftBoundary, Pause, Resume, SetBoundary
from rules.shared.writing.talk import Say
from tables.chronicle.models import SharedLink
from tests.tables.readers import Reader, every_page, listed, play_until
from tests.tables.stored import Stored

PRIVATE = ("spiders", "needles", "xylophone", "paused", "redrawn", "undid")


def share(gm, **form):
    gm.client.post(f"{gm.table}share/", form)


@pytest.mark.parametrize("talk", [False, True])
def test_the_link_shows_the_story_and_talk_if_asked_and_nothing_else(talk):
    stored = Stored()
    while not stored.state.calls:
        stored.press(1)
    first = stored.head.seq + 1
    stored.move(2, RedrawCall(min(stored.state.calls)))
    for seat, command in [
        (2, SetBoundary("spiders", veil=False)),
        (3, SetBoundary("needles", veil=True)),
        (1, LiftBoundary("needles")),
        (2, Pause()),
        (2, Resume(1)),
        (2, Say("/w Ben xylophone")),
    ]:
        stored.move(seat, command)
    stored.press(1).undo()
    hidden = set(range(first, stored.head.seq + 1))
    stored.move(2, Say("kettle"))
    campaign = play_until(stored, 2).campaign
    stranger, seated = Reader(campaign), Reader(campaign, 2)
    if talk:
        share(Reader(campaign, 1), talk="show", link=campaign.shared_link.token)

    log = "".join(stranger.pages("log/"))
    everything = log + "".join(stranger.html(page) for page in every_page(campaign))
    assert listed(log)
    assert hidden.isdisjoint(listed(log))
    assert "zeppelin" not in everything
    for word in PRIVATE:
        assert listed(seated.html("log/", q=word)), word
        assert word not in everything
        assert not listed(stranger.html("log/", q=word))
    assert ("kettle" in everything) == bool(listed(stranger.html("log/", q="kettle"))) == talk
    assert not listed(stranger.html("log/", kind="table") + stranger.html("log/", kind="correction"))
    assert stranger.get("nights/1.md").content == seated.get("nights/1.md").content


def test_a_sharing_form_sent_twice_or_late_does_no_more():
    gm = Reader(Stored().campaign, 1)
    share(gm)
    old = SharedLink.objects.get().token
    for form in ({}, {"talk": "show"}, {"talk": "show"}):
        share(gm, link=old, **form)
    assert SharedLink.objects.values_list("token", "talk").get() == (old, True)
    share(gm, link=old, withdraw="")
    share(gm)
    for form in ({"talk": "show"}, {"withdraw": ""}):
        share(gm, link=old, **form)
    assert SharedLink.objects.exclude(token=old).get().talk is False
