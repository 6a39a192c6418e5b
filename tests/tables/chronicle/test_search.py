import json
import re
from html import unescape

import pytest

from rules.nightbeasts.play.feeding import GraveRolled
from rules.registry import GAMES
from rules.shared.deck import DrawFreeCard
from rules.shared.writing.talk import Say
from tables.chronicle import search
from tables.chronicle.models import SharedLink
from tables.play.log import load
from tables.play.render.html import LOG_WINDOW
from tests.support import autoplay
from tests.tables.readers import Reader, every_page, exported, imported, listed, play_until
from tests.tables.stored import Stored
from tests.tables.writers import write_page

GM, ANN, BEN, STRANGER = 1, 2, 3, None


def test_paging_backwards_repeats_and_misses_nothing_while_play_goes_on(monkeypatch):
    monkeypatch.setattr(search, "PAGE", 7)
    monkeypatch.setattr(search, "BATCH", 5)
    stored = Stored().press(40)
    head, seen = stored.head.seq, []
    for page in Reader(stored.campaign, ANN).pages("log/"):
        seen += listed(page)
        stored.press(2)
    records = load.records(stored.campaign.pk, stored.game, 0, head)
    assert seen == sorted(set(seen), reverse=True)
    assert set(seen) >= {record.seq for record in records if record.told_to(stored.actor(ANN))}


def test_earlier_entries_begin_where_the_tables_log_ends():
    reader = Reader(autoplay.build(GAMES["nightbeasts"], LOG_WINDOW + 3).campaign, ANN)
    assert listed(reader.html("log/?earlier")) == [3, 2, 1]
    assert min(listed(json.loads(reader.html(f"{reader.table}earlier/?up_to=9"))["entries"])) == 4


@pytest.mark.parametrize(
    "typed",
    ["café", "CAFÉ", "cafe\u0301", "  closed   café ", "don’t", '"don\'t go"', "%", "a_z", "ann,café", "\0café"],
)
def test_a_search_finds_words_however_they_are_typed(typed):
    stored = Stored()
    stored.move(ANN, Say("Don't go: the Café is 100% closed, a_z."))
    stored.move(BEN, Say("1000 ax"))
    assert listed(Reader(stored.campaign, BEN).html("log/", q=typed)) == [4]


@pytest.mark.parametrize(
    ("said", "typed", "marks"),
    [
        ("Zoë waits", "zoe", ["Zoë"]),
        ("Zoe\u0308 waits", "ZOE", ["Zoe\u0308"]),
        ("Zoe waits", "Zoë", ["Zoe"]),
        ("The door.", "¿door?", ["door"]),
        ("O’Neill’s", "«o'neill»", ["O’Neill"]),
        ("Don't", "dont", ["Don't"]),
        ("well known", "well-known", ["well", "known"]),
        ("Die Straße", "strasse", ["Straße"]),
        ("Straße", "s", ["S", "ß"]),
        ("Łódź, Søren, Cæsar", "lodz soren caesar", ["Łódź", "Søren", "Cæsar"]),
        ("İSTANBUL, Diyarbak\u0131r", "istanbul DIYARBAKIR", ["İSTANBUL", "Diyarbak\u0131r"]),
        ("ΟΔΌΣ", "οδος", ["ΟΔΌΣ"]),
        ("Ёлка", "елка", ["Ёлка"]),
        ("שָׁלוֹם", "שלום", ["שָׁלוֹם"]),
        ("أَحْمَد ٤٢", "احمد 42", ["أَحْمَد", "٤٢"]),
        ("あのドアだ。", "ﾄﾞｱ？", ["ドア"]),
        ("서울에서", "서울", ["서울"]),
        ("कुल", "कल", []),
        ("I ❤\ufe0f it", "❤", ["❤\ufe0f"]),
        ("What???", "???", ["???"]),
    ],
)
def test_accents_case_and_punctuation_make_no_difference_and_the_match_is_marked(said, typed, marks):
    stored = Stored()
    stored.move(ANN, Say(said))
    page = Reader(stored.campaign, BEN).html("log/", q=typed, kind="talk")
    assert listed(page) == ([4] if marks else [])
    assert [unescape(mark) for mark in re.findall("<mark>(.*?)</mark>", page)] == marks


def test_a_search_that_is_too_long_says_so():
    assert "up to 200 characters" in Reader(Stored().campaign, ANN).text("log/", q="word " * 50)


def test_filters_narrow_by_character_and_kind():
    stored = Stored().press(30)
    stored.move(ANN, Say("hello"))
    reader, name = Reader(stored.campaign, BEN), stored.campaign.characters.get(number=1).name
    assert listed(reader.html("log/", kind="talk")) == [stored.head.seq]
    rolls = re.findall(r'<li id="e.*?</li>', reader.html("log/", kind="roll", character=1), re.S)
    assert rolls
    assert all(name in entry and "line roll" in entry for entry in rolls)
    assert len(rolls) < len(listed(reader.html("log/", kind="roll")))


@pytest.mark.parametrize("seat", [GM, ANN, BEN, STRANGER])
def test_a_secret_shows_only_in_the_log_of_those_who_may_read_it(seat):
    stored = Stored().press(6)
    stored.move(ANN, Say("/w Ben xylophone"))
    stored.move(ANN, Say("/secret d20 quagmire"))
    write_page(stored.campaign, "zeppelin", "zeppelin", hidden=True)
    stored.move(BEN, DrawFreeCard(to_hand=True))
    card = f"It is the {stored.table.deck.hands[BEN][0]}"
    reader = Reader(play_until(stored, 2).campaign, seat)
    whole_log = "".join(reader.pages("log/"))
    stories = "".join(reader.html(page) for page in every_page(stored.campaign) if "log/" not in page)
    for secret, readers in {"xylophone": {ANN, BEN}, "quagmire": {GM, ANN}, "zeppelin": set(), card: {BEN}}.items():
        assert secret not in stories
        assert (secret in whole_log) == (seat in readers)
        around = "".join(reader.html("log/", around=seq) for seq in (1, 15))
        assert (secret in around) == (seat in readers)
        if secret != card:
            assert bool(listed(reader.html("log/", q=secret))) == (seat in readers)


def test_results_and_paging_say_nothing_of_what_was_whispered(monkeypatch):
    monkeypatch.setattr(search, "PAGE", 2)
    monkeypatch.setattr(search, "BATCH", 3)

    def pages_after_whispering(word):
        stored = Stored()
        for n in range(16):
            stored.move(ANN, Say("the vault" if n % 4 == 3 else f"/w Ben {word}"))
        stored.move(ANN, Say(f"/secret d6 {word}"))
        reader = Reader(stored.campaign, STRANGER)
        SharedLink.objects.update(talk=True)
        pages = [page for query in ("vault", "secret vault", "whispers") for page in reader.pages("log/", q=query)]
        return [re.sub(r"<time.*?</time>", "", page.replace(reader.home, "")) for page in pages]

    pages = pages_after_whispering("vault")
    assert [len(listed(page)) for page in pages] == [2, 2, 0, 0]
    assert pages == pages_after_whispering("other")


def test_whether_a_victim_will_rise_changes_no_page():
    campaign = autoplay.build(GAMES["nightbeasts"], 400).campaign
    records = load.records(campaign.pk, campaign.rules, 0)
    assert any(isinstance(event, GraveRolled) for record in records for event in record.events)

    def pages(grave):
        copy = imported(re.sub(rb'"face":\d,"rises":\w+', grave, exported(campaign)))
        reader = Reader(copy, ANN)
        unrelated = re.compile(rf'{copy.slug}|name="csrfmiddlewaretoken" value="\w+"')
        return [unrelated.sub("", reader.html(page)) for page in every_page(copy)]

    assert pages(b'"face":1,"rises":true') == pages(b'"face":6,"rises":false')


def test_a_search_marks_its_words_without_making_markup_of_what_someone_typed():
    stored = Stored()
    reader = Reader(stored.campaign, ANN)
    stored.move(ANN, Say("hi there"))
    assert "<mark>hi</mark> there" in reader.html("log/", q="hi")
    stored.move(ANN, Say("<mark>hi</mark> there"))
    page = reader.html("log/")
    assert "&lt;mark&gt;hi&lt;/mark&gt; there" in page
    assert "<mark>" not in page
