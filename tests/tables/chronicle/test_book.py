import posixpath
import re
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from rules.core.refusal import Refusal
from rules.core.table import Role
from rules.nightcrawl.play.character import RenameCharacter
from rules.registry import GAMES
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.talk import Say
from tables.chronicle import book, captions, recaps
from tables.chronicle.reading import Reading
from tables.lobby import seats
from tables.play.log import load
from tables.play.models import Snapshot
from tests.tables.readers import Reader, exported, imported, play_until, words
from tests.tables.stored import Stored
from tests.tables.writers import write_page

GM, ANN, BEN = 1, 2, 3


def vault(reader, **query):
    with ZipFile(BytesIO(reader.get("book.zip", **query).content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def write(reader, query="", **parts):
    return reader.client.post(f"{reader.home}caption/{query}", parts)


def character_of(stored, seat):
    return stored.actor(seat).characters[0]


@pytest.fixture
def framed():
    stored = play_until(Stored(), 2)
    gm, ann = Reader(stored.campaign, GM), Reader(stored.campaign, ANN)
    write(gm, premise="A city that *never* sleeps.")
    write(ann, "?night=1", title=" Smoke  at 3:15 ", summary="It burned.\r\n\r\nWe watched.")
    write(ann, f"?about={character_of(stored, ANN)}", epilogue="She sold the car.")
    write(gm, epilogue="The scanner went quiet.")
    return stored


def test_captions_frame_every_form_of_the_story_and_survive_an_export(framed):
    for campaign in (framed.campaign, imported(exported(framed.campaign))):
        stranger = Reader(campaign)
        order = ["never", "The cast", "Smoke at 3:15", "It burned. We watched.", "She sold the car.", "went quiet"]
        assert re.search(".*".join(order), stranger.text("book/"))
        assert "<em>never</em>" in stranger.html()
        assert "night 1: Smoke at 3:15\n\nIt burned.\n\nWe watched." in stranger.html("nights/1.md")
        assert "She sold the car." in stranger.text(f"characters/{character_of(framed, ANN)}/")
        assert all(text in "".join(vault(stranger).values()) for text in ("*never*", "at 3:15", "sold", "went quiet"))
        assert [line.text for line in captions.premise(campaign)] == ["A city that *never* sleeps."]
    card = Reader(framed.campaign, BEN).text("previously/")
    assert "Previously, on night 1: Smoke at 3:15 It burned. We watched. Read the whole night" in card


def test_no_caption_is_carried_in_the_state(framed):
    load.snapshot(framed.load())
    assert not Snapshot.objects.filter(table__regex="burned|Smoke|sold the|never").exists()


def test_a_summary_is_edited_and_deleted_from_its_page(framed):
    ann = Reader(framed.campaign, ANN)
    title, summary = re.findall(r'class="word-tools" action="([^"]*)"', ann.html("nights/1/"))[:2]
    ann.client.post(title, {"text": "Ash\nand rain"})
    assert "# Gail’s Nightcrawl, night 1: Ash and rain\n" in ann.html("nights/1.md")
    ann.client.post(f"{summary}?delete=1")
    assert "Add a summary" in ann.text("nights/1/")
    assert b"burned" not in exported(framed.campaign)
    assert "word-tools" not in Reader(framed.campaign, BEN).html("nights/1/") + Reader(framed.campaign).html(
        "nights/1/"
    )


def test_refused_words_come_back_with_the_reason():
    ann = Reader(play_until(Stored(), 2).campaign, ANN)
    page = write(ann, "?night=1", title="x" * 81, summary="Keep me").content.decode()
    assert "up to 80 characters" in page and "x" * 81 in page and "Keep me</textarea>" in page
    page = write(ann, "?night=1", title="Saved", summary="y" * 4001).content.decode()
    assert "limit is 4,000" in page and "y" * 4001 in page and 'name="title"' not in page


def test_who_may_write_which_caption():
    stored = play_until(Stored(), 2)
    watcher = seats.take(stored.campaign, "Wes", Role.SPECTATOR).number
    for seat, caption in [
        (ANN, WriteCaption(Part.PREMISE, "x")),
        (ANN, WriteCaption(Part.EPILOGUE, "x")),
        (ANN, WriteCaption(Part.EPILOGUE, "x", about=character_of(stored, BEN))),
        (GM, WriteCaption(Part.EPILOGUE, "x", about=99)),
        (GM, WriteCaption(Part.TITLE, "x", night=3)),
        (watcher, WriteCaption(Part.TITLE, "x", night=1)),
    ]:
        assert isinstance(stored.attempt(seat, caption), Refusal), caption


@pytest.mark.parametrize("game", GAMES)
def test_the_book_and_the_vault_hold_the_story_and_no_secret_whoever_asks(game):
    stored = Stored(game).press(12)
    stored.move(ANN, Say("The river smelled of pennies.", "narrator"))
    for seat, secret in [
        (ANN, Say("/w Ben xylophone")),
        (ANN, Say("/secret d20 quagmire")),
        (ANN, Say("kettle")),
    ]:
        stored.move(seat, secret)
    write_page(stored.campaign, "zeppelin", "zeppelin", hidden=True)
    campaign = play_until(stored, 3).campaign
    vaults = [vault(Reader(campaign, seat)) for seat in (GM, ANN, None)]
    assert vaults[0] == vaults[1] == vaults[2]
    for text in ("".join(vaults[0].values()), Reader(campaign, ANN).html("book/")):
        assert "pennies" in text
        assert not re.search("xylophone|quagmire|kettle|zeppelin", text)


@pytest.mark.parametrize(
    "names", [("../../etc/passwd", "CON"), ("Quill?", "quill"), ("[x](y) #1", "🌙"), ("夜" * 80, "Zoë")]
)
def test_every_link_in_the_vault_leads_to_one_of_its_files(names):
    stored = play_until(Stored(), 2)
    for seat, name in zip((ANN, BEN), names, strict=True):
        stored.move(seat, RenameCharacter(character_of(stored, seat), name))
    files = vault(Reader(stored.campaign, ANN))
    assert len({name.lower() for name in files if name.startswith("Characters/")}) == stored.campaign.characters.count()
    assert all(re.fullmatch(r"(\w+/)?[\w ()]+\.md", name) and len(name.encode()) < 255 for name in files)
    assert "characters/con.md" not in map(str.lower, files)
    linked = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))
        for name, text in files.items()
        for address in re.findall(r'href="([^"]*)"', MarkdownIt().render(text))
    }
    assert linked == set(files)


def test_the_vault_links_mentions_to_the_pages_that_the_table_can_read():
    stored = Stored().press(12)
    text = "## Rules\n\n- No <b>callers</b> from @[The Vault]\n\n![x](http://example.com/x.png) %%hush%%"
    write_page(stored.campaign, "The Lantern?", text, secret="xylophone")
    write_page(stored.campaign, "The Vault", "xylophone", hidden=True)
    stored.move(ANN, Say("From @[the lantern?] to @[The Vault].", "narrator"))
    files = vault(Reader(stored.campaign, GM))
    assert "From [the lantern?](../World/The%20Lantern.md) to The Vault." in files["Nights/Night 1.md"]
    assert "(World/The%20Lantern.md)" in files["Contents.md"]
    page = MarkdownIt().render(files["World/The Lantern.md"])
    assert "<h2>Rules</h2>" in page and "<li>No &lt;b&gt;callers&lt;/b&gt; from The Vault</li>" in page
    assert "<img" not in page and r"\%%hush\%%" in files["World/The Lantern.md"]
    assert "xylophone" not in "".join(files.values())
    assert not [name for name in vault(Reader(stored.campaign)) if name.startswith("World/")]


def test_a_long_campaign_is_bound_in_volumes_that_lose_no_night(monkeypatch):
    reader = Reader(play_until(Stored("nightbeasts"), 6).campaign, ANN)

    def chapters(page):
        return [words(each.partition("</section>")[0]) for each in page.split('class="leaf" id="night-')[1:]]

    whole, opening = chapters(reader.html("book/", whole=1)), reader.html("book/")
    assert chapters(opening) == whole[: book.OPENING] and "Read on: nights 5–6" in opening
    monkeypatch.setattr(book, "VOLUME", 2)
    volumes = [chapters(page) for page in reader.pages("book/")]
    assert [len(volume) for volume in volumes] == [2, 2, 2]
    assert [chapter for volume in volumes for chapter in volume] == whole


def test_a_reader_who_waits_too_long_for_a_whole_volume_is_given_its_opening(monkeypatch):
    reader = Reader(play_until(Stored("nightbeasts"), 5).campaign)
    monkeypatch.setattr(book, "QUEUE_SECONDS", 0)
    with book._binding:
        text = words(reader.client.get(f"{reader.home}book/?whole=1", follow=True).content.decode())
    assert "Other volumes are being made" in text and "Read on: night 5" in text


def test_nights_are_read_from_the_log_only_as_they_are_wanted(monkeypatch, django_assert_max_num_queries):
    campaign = play_until(Stored("nightbeasts"), 8).campaign
    monkeypatch.setattr(recaps, "BATCH", 20)
    reading = Reading(campaign, None, "")
    with django_assert_max_num_queries(campaign.entries.filter(night=1).count() // 20 + 1):
        assert next(recaps.retold(reading, {}, range(1, 9))).scenes


def test_one_characters_book_has_only_their_part(framed):
    ben = character_of(framed, BEN)
    text = Reader(framed.campaign).text("book/", character=ben)
    other = framed.campaign.characters.get(number=character_of(framed, ANN)).name
    assert "Dawn" in text
    assert other not in text.rpartition("Dawn")[2]
    assert "She sold the car." not in text
