"""Pages say the same from the log's index as from its entries, and read no more of a long log than of a short one."""

import re
from contextlib import closing
from io import BytesIO
from threading import Thread

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from rules.registry import GAMES
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.revisions import DeleteWords, EditWords
from rules.shared.writing.talk import Say
from tables.play.index import stretches
from tables.play.index.finding import Index
from tables.play.log.rebuild import rebuild
from tables.transfers import campaign_file, importing
from tests.bench.storied import storied
from tests.tables.readers import Reader, every_page, listed, play_until
from tests.tables.stored import Stored

# The index is stored only once a transaction commits.
pytestmark = pytest.mark.django_db(transaction=True)

GM, ANN, BEN = 1, 2, 3
LENGTH = 20
SEARCHES = ("q=the", "q=eron", "q=grey+heron+the", "q=%3F", "q=none+such", "character=2", "kind=caption", "kind=roll")


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(stretches, "LENGTH", LENGTH)


def shown(reader, paths):
    pages = {path: "".join(reader.pages(path)) for path in paths}
    return {
        path: re.sub(r'(csrfmiddlewaretoken" value=|data-[a-z-]+=)"[^"]*"', "", html) for path, html in pages.items()
    }


def pending(campaign):
    return sorted(campaign.index_rows.filter(key=stretches.PENDING).values_list("stretch", flat=True))


def held(campaign):
    return str(list(campaign.index_rows.values_list()))


@pytest.mark.parametrize("game", GAMES)
def test_every_page_reads_the_same_with_the_index_and_without(game, monkeypatch):
    stored = Stored(game)
    campaign, reader = stored.campaign, Reader(stored.campaign, BEN)
    while stored.game.phases(stored.state).night < 3:
        stored.press(4).play_randomly(2, in_drawers=False)
        person = campaign.pages.order_by("pk").first()
        stored.move(ANN, Say(f"A grey heron? Ask @[{person.name if person else 'nobody'}].", "narrator"))
        reader.html()  # so that what follows finds the stretch indexed
        if stored.head.seq % 3 == 0:
            stored.move(ANN, EditWords(stored.head.seq, 0, "text", "A white egret.", "narrator"))
            stored.press(2).undo()
    stored.move(ANN, WriteCaption(Part.TITLE, "Smoke", night=1))
    stored.press(LENGTH + 3).campaign.refresh_from_db()
    mentions = [f"{reader.table}world/{key}/mentioned/" for key in campaign.pages.values_list("key", flat=True)]
    paths = [*every_page(campaign), *mentions, "characters/1/sheet/?night=1", *(f"log/?{one}" for one in SEARCHES)]
    indexed = shown(reader, paths)
    assert (pending(campaign), "heron" in held(campaign)) == ([], True)
    monkeypatch.setattr(stretches, "LENGTH", 10**6)
    assert indexed == shown(reader, paths)


def indexed_remark():
    stored = Stored()
    stored.move(ANN, Say("Zanzibar, said @[Quincunx]."))
    seq = stored.head.seq
    stored.press(2 * LENGTH)
    return stored, seq


def test_deleted_words_leave_the_index_with_their_move():
    stored, seq = indexed_remark()
    assert pending(stored.campaign) == [LENGTH, 2 * LENGTH]
    assert listed(Reader(stored.campaign, BEN).html("log/", q="zanzibar")) == [seq]
    assert "zanzibar" in held(stored.campaign)
    stored.move(ANN, DeleteWords(seq, 0, "text"))
    assert pending(stored.campaign) == [LENGTH]
    assert not re.search("zanzibar|quincunx", held(stored.campaign), re.I)


def test_a_reader_who_was_indexing_as_words_were_deleted_stores_nothing(monkeypatch):
    stored, seq = indexed_remark()
    rows_for = stretches.rows_for

    def overtaken(game, entries, after):
        values = rows_for(game, entries, after)
        if after < seq:
            stored.move(ANN, DeleteWords(seq, 0, "text"))
        return values

    monkeypatch.setattr(stretches, "rows_for", overtaken)
    Index(stored.campaign).faces()
    assert (pending(stored.campaign), "zanzibar" in held(stored.campaign)) == ([LENGTH], False)


def test_words_that_are_deleted_while_a_reader_stores_them_go_too(monkeypatch):
    stored, seq = indexed_remark()
    insert = stretches.insert

    def delete():
        with closing(connection):
            stored.move(ANN, DeleteWords(seq, 0, "text"))

    def overtaken(model, rows):
        insert(model, rows)
        if "zanzibar" in str(rows):
            deleting.start()
            deleting.join(0.5)  # It cannot end before this transaction does.

    deleting = Thread(target=delete)
    monkeypatch.setattr(stretches, "insert", overtaken)
    Index(stored.campaign).faces()
    deleting.join()
    assert (pending(stored.campaign), "zanzibar" in held(stored.campaign)) == ([LENGTH], False)


def test_an_undo_takes_its_change_out_of_a_stretch_that_was_indexed():
    stored = Stored()
    while stored.head.seq < LENGTH - 1:
        stored.move(ANN, Say("Ready?"))
    stored.press_first(ANN)
    assert Index(stored.campaign).life(1).values
    stored.undo()
    assert not Index(stored.campaign).life(1).values


def test_a_page_is_shown_when_the_index_cannot_be_stored(monkeypatch):
    stored, seq = indexed_remark()

    def full(*rows):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(stretches, "insert", full)
    assert listed(Reader(stored.campaign, BEN).html("log/", q="zanzibar")) == [seq]
    assert pending(stored.campaign) == [LENGTH, 2 * LENGTH]


def test_a_rebuild_leaves_no_stretch_for_a_reader_to_index():
    campaign = indexed_remark()[0].campaign
    rebuild(campaign)
    assert (pending(campaign), "zanzibar" in held(campaign)) == ([], True)


def test_pages_read_only_the_old_entries_that_the_index_lists():
    stored = play_until(Stored(players=("Ann",)), 8)
    campaign, reader = stored.campaign, Reader(stored.campaign, ANN)
    page = campaign.pages.earliest("pk")
    paths = ["", "characters/1/sheet/", "web/", "log/?q=needle", f"{reader.table}world/{page.key}/mentioned/"]
    before = shown(reader, paths)
    # Each would match one of those pages' filters, and break the page.
    spoilt = campaign.entries.filter(night=2).exclude(events__contains="person_met")
    events, words = '"event":"described"', f"needle @[{page.lookup}]"
    assert spoilt.update(events=events, words=words, kinds=",caption,", about=",1,", faces="666", changes=',"tie",')
    assert shown(reader, paths) == before


@pytest.mark.parametrize("game", GAMES)
def test_a_page_makes_no_more_queries_in_a_longer_campaign(game):
    def queries(entries):
        file = storied(GAMES[game], ["Ann"], 0, lambda player: len(player.nights) >= entries)
        reader = Reader(importing.restore(campaign_file.read(BytesIO(file))).campaign, GM)
        reader.get()  # the first visit of a day renews the session
        for page in ("", "characters/1/", "characters/1/sheet/", "nights/1/", "web/", "log/", "log/?q=nonesuch"):
            with CaptureQueriesContext(connection) as made:
                reader.html(page)
            yield len(made)

    assert [max(long - short, 0) for short, long in zip(queries(150), queries(600), strict=True)] == [0] * 7
