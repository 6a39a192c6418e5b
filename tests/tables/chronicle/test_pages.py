import re
from html import unescape

import pytest

from rules.core.sheets import Status
from rules.nightcrawl.play.calls import CallAnswered
from rules.nightcrawl.play.cash import TradeCash
from rules.nightcrawl.play.character import MakeCharacter, RenameCharacter
from rules.registry import GAMES
from rules.shared.seating.campaign import RenameCampaign
from rules.shared.seating.lending import SetStatus
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.talk import Say
from tables.chronicle import lives, recaps, sheets, views, wording
from tables.chronicle.reading import Reading
from tables.play.index.lives import history
from tables.play.log import load
from tests.support import autoplay
from tests.tables.readers import Reader, every_page, listed, play_until, words
from tests.tables.stored import Stored

HOSTILE = "<script>alert(1)</script> \"'&"


def with_vic():
    stored = Stored()
    stored.move(2, MakeCharacter(0, "Vic", next(iter(stored.prompt(2).offers)).buttons[0].command.type, 4))
    return stored


def stored_calls(stored):
    """The titles of those that Vic answered."""
    events = (event for record in load.records(stored.campaign.pk, stored.game, 0) for event in record.events)
    return [event.title for event in events if isinstance(event, CallAnswered) and 1 in event.about()]


@pytest.mark.parametrize("game", GAMES)
def test_a_table_with_no_play_has_every_page(game):
    campaign = Stored(game).campaign
    campaign.refresh_from_db()
    reader = Reader(campaign, 1)
    assert "Nobody has made a character yet" in reader.text()
    assert {reader.get(page).status_code for page in every_page(campaign)} == {200}


@pytest.mark.parametrize("game", GAMES)
def test_the_sheet_after_each_night_is_the_sheet_as_it_stood_despite_undoing(game):
    stored, stood = Stored(game), {}
    while (night := stored.game.phases(stored.state).night) < 4:
        stood[night] = {n: stored.game.sheet(one) for n, one in stored.game.characters(stored.state).items()}
        stored.press(1)
        if stored.whim.random() < 0.1:
            stored.undo()
    stored.campaign.refresh_from_db()
    reading = Reading(stored.campaign, None, "")
    for character in stored.campaign.characters.all():
        for night, then in stood.items():
            past = sheets.last_sheet(stored.game, sheets.life_until(reading, character.number, night))
            if not (sheet := then.get(character.number)):
                assert past is None
                continue
            assert (past.name, past.kind, past.status) == (sheet.name, sheet.kind, sheet.status)
            assert [(fact.label, fact.value) for fact in past.facts] == [
                (field.label, field.words(sheet.values[field.key])) for field in stored.game.fields if not field.heading
            ]
            assert {(tie.name, tie.over) for tie in past.ties} == {(tie.name, tie.over) for tie in sheet.ties}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("page_size", [1, lives.PAGE])
def test_every_change_to_a_sheet_links_once_to_the_entry_that_made_it(game, page_size, monkeypatch):
    monkeypatch.setattr(lives, "PAGE", page_size)
    campaign = autoplay.build(GAMES[game], 250).campaign
    reader = Reader(campaign, 2)
    links = [link for page in reader.pages("characters/2/") for link in re.findall(r'href="([^"]*#e(\d+))"', page)]
    made = [step.seq for step in history(campaign.entries, 2) if wording.worth_telling(step.change)]
    assert len(made) > 10
    assert sorted(int(seq) for _, seq in links) == made
    for address, seq in links[:10]:
        assert int(seq) in listed(reader.html(unescape(address)))


def test_a_history_tells_the_story_and_folds_the_dice_away():
    stored = play_until(with_vic(), 2)
    html = Reader(stored.campaign, 3).html("characters/1/")
    story = re.sub(r"<details.*?</details>", "", html, flags=re.S)
    assert stored_calls(stored)[0] in words(story)
    assert "The route driven: Home," in words(story)
    assert 'class="die' not in story
    assert 'class="die' in html
    other = stored.campaign.characters.get(number=2).name
    assert other not in words(story.partition(">Dawn<")[2].partition("</article>")[0])


def test_an_undone_move_leaves_the_story_and_stays_in_the_log():
    stored = with_vic()
    stored.move(2, TradeCash(1, 2, True, 40, "a winning ticket"))
    reader = Reader(stored.campaign, 2)
    assert "Cash 2 → 42" in reader.text("characters/1/")
    stored.undo()
    for page in ("characters/1/", "characters/1/sheet/", "nights/1/", "nights/1.md"):
        assert not re.search("winning ticket|Cash (2 → )?42", reader.text(page))
    assert "Undone Vic gains 40 cash" in reader.text("log/")


def test_a_retired_character_keeps_their_history():
    stored = play_until(with_vic(), 2)
    stored.move(2, SetStatus(1, Status.RETIRED))
    reader = Reader(play_until(stored, 3).campaign, 3)
    assert f'href="{reader.home}characters/1/"' in reader.html()
    assert "Retired" in reader.text("characters/1/")
    assert stored_calls(stored)[0] in reader.text("characters/1/")
    assert "Retired" not in reader.text("characters/1/sheet/", night=1)


def test_peoples_text_stays_text_on_every_page():
    stored = with_vic()
    stored.move(1, RenameCampaign(HOSTILE))
    stored.move(2, RenameCharacter(1, HOSTILE))
    stored.move(2, Say(HOSTILE))
    reader = Reader(play_until(stored, 2).campaign, 1)
    for page in [*every_page(stored.campaign), "previously/", "log/?q=<script>alert"]:
        if not page.endswith(".md"):
            assert "<script>alert" not in reader.html(page), page
    assert "<mark>&lt;script&gt;</mark>" in reader.html("log/", q="<SCRIPT>")


@pytest.mark.parametrize(
    "page",
    [
        "characters/9/",
        f"characters/{10**30}/",
        "characters/1/sheet/?night=0",
        "characters/1/sheet/?night=2",
        "characters/1/?night=-1",
        "book/?character=9",
        "book/?volume=2",
        "book.zip?character=9",
        f"nights/{10**30}/",
        "nights/2.md",
        f"log/?before={10**30}",
        "log/?character=²",
    ],
)
def test_what_does_not_exist_is_not_found(page):
    assert Reader(with_vic().campaign, 1).get(page).status_code == 404


def test_a_long_night_goes_on_between_scenes_and_every_page_copies_all_of_it(monkeypatch):
    reader = Reader(play_until(with_vic(), 2).campaign, 2)

    def scenes(page):
        return [words(scene) for scene in page.partition("</article>")[0].split('<div class="tale-scene')[1:]]

    whole = reader.html("nights/1/")
    monkeypatch.setattr(recaps, "PAGE", 5)
    pages = list(reader.pages("nights/1/"))
    assert len(pages) > 2
    paged = [scene for page in pages for scene in scenes(page)]
    assert [scene[-60:] for scene in paged] == [scene[-60:] for scene in scenes(whole)]
    assert all(reader.html("nights/1.md") in unescape(page) for page in pages)


def test_previously_shows_as_a_night_opens_until_it_is_dismissed_or_the_night_is_under_way():
    stored = Stored()
    ann, ben = Reader(stored.campaign, 2), Reader(stored.campaign, 3)
    assert ann.html("previously/") == ""
    play_until(stored, 2)
    assert "Previously, on night 1" in ann.text("previously/")
    ann.client.post(f"{ann.home}previously/")
    assert ann.html("previously/") == ""
    assert "Previously, on night 1" in ben.text("previously/")
    stored.press(40)
    assert ben.html("previously/") == ""
    play_until(stored, 3)
    assert "Previously, on night 2" in ann.text("previously/")


def test_the_shared_link_reads_until_it_is_withdrawn_and_leads_nowhere_else():
    campaign = play_until(Stored(), 2).campaign
    gm = Reader(campaign, 1)
    gm.client.post(f"{gm.table}share/")
    stranger = Reader(campaign)
    assert f'value="http://testserver{stranger.home}"' in gm.html()
    assert stranger.home not in Reader(campaign, 2).html()
    for page in every_page(campaign):
        response = stranger.get(page)
        assert response["X-Robots-Tag"] == "noindex"
        assert not re.search(f"{campaign.slug}|{campaign.invite}|/seat/", response.content.decode())
    gm.client.post(f"{gm.table}share/", {"withdraw": "", "link": stranger.home.split("/")[2]})
    assert {stranger.get(page).status_code for page in every_page(campaign)} == {404}
    gm.client.post(f"{gm.table}share/")
    assert stranger.get().status_code == 404


def test_the_overview_lists_every_earlier_night_a_page_at_a_time(monkeypatch):
    monkeypatch.setattr(views, "NIGHTS_IN_BRIEF", 1)
    monkeypatch.setattr(views, "NIGHTS_LISTED", 2)
    stored = play_until(Stored(players=("Ann",)), 6)
    stored.move(2, WriteCaption(Part.TITLE, "Smoke", night=1))
    pages = Reader(stored.campaign, 2).pages("?")
    lists = [words(page.partition('class="numbers">')[2].partition("</p>")[0]) for page in pages]
    assert lists == ["5 4", "3 2", "Night 1 : Smoke"]


def test_the_first_night_is_teased_with_what_happened_rather_than_who_joined():
    text = Reader(play_until(Stored(), 2).campaign, 2).text()
    assert "Night 1" in text
    assert "new to the night shift" not in text
