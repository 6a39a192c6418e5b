"""History agrees with what happened at the table."""

import re

from rules.core.sheets import SheetField
from rules.core.table import Role
from rules.kit.fields import CorrectNumber, CorrectText
from rules.nightbeasts.additions.ties import MakeTie
from rules.nightbeasts.beast import Nature
from rules.nightbeasts.play.feeding import Feed
from rules.nightbeasts.play.nights import EndNight
from rules.nightcrawl.play.sunset import Connect, Prepare
from rules.shared.seating.lending import GiveCharacter
from rules.shared.writing.talk import Say
from tables.chronicle import charts
from tables.lobby import seats
from tables.play.index.lives import Life
from tests.tables.readers import Reader, listed, play_until
from tests.tables.stored import Stored

GM, ANN, BEN = 1, 2, 3


def with_characters(game, players=("Ann", "Ben")):
    """Ann has the first character, and Ben the second."""
    stored = Stored(game, players)
    for seat in range(ANN, ANN + len(players)):
        stored.press_first(seat)
    return stored


def story(reader, night=1):
    return reader.html(f"nights/{night}.md").partition("## What changed")[0]


def test_a_correction_is_told_without_its_reason():
    stored = with_characters("nightcrawl")
    stored.move(GM, CorrectNumber(1, "cash", 40, reason="a private matter"))
    for reader in (Reader(stored.campaign, BEN), Reader(stored.campaign)):
        assert f"({stored.state.characters[1].name}'s sheet is corrected: Cash 2 → 40.)" in story(reader)
        assert "private matter" not in reader.html("nights/1/")


def test_what_sunset_costs_is_told(loaded_dice):
    stored = with_characters("nightcrawl")
    for move in (Prepare, Connect):
        loaded_dice.force(1, 2)
        stored.move(ANN, move(*stored.state.characters[1].at))
    assert stored.state.characters[1].cash == 0
    assert story(Reader(stored.campaign, BEN)).count("1 cash") == 2


def test_a_past_sheet_names_the_player_of_the_time():
    stored = play_until(with_characters("nightcrawl"), 2)
    stored.move(GM, GiveCharacter(1, BEN))
    reader = Reader(stored.campaign, GM)
    assert "Played by Ann" in reader.text("characters/1/sheet/", night=1)
    assert "Played by Ben" in reader.text("characters/1/sheet/")


def test_a_renamed_character_stays_one_person():
    stored = with_characters("nightbeasts", ("Ann", "Ben", "Cho"))
    before = stored.state.beasts[1].name
    stored.move(BEN, MakeTie(2, before, Nature.BEAST, "a rival"))
    stored.move(GM, CorrectText(1, "name", "Quillon"))
    stored.move(4, MakeTie(3, "Quillon", Nature.BEAST, "in love"))
    people = re.findall(r"<dt><bdi>(.*?)</bdi></dt>", Reader(stored.campaign, GM).html("web/"))
    assert people == ["Quillon"]


def test_a_beast_made_between_nights_arrives_in_the_next():
    stored = with_characters("nightbeasts")
    stored.press_first(GM)
    stored.move(GM, EndNight(1))
    reader = Reader(stored.campaign, BEN)
    recap = reader.html("nights/1.md")
    cho = seats.take(stored.campaign, "Cho", Role.PLAYER).number
    stored.move(cho, Say("Hello"))
    stored.press_first(cho)
    newcomer = stored.state.beasts[3].name
    assert reader.html("nights/1.md") == recap
    stored.press_first(GM)
    assert reader.html("nights/1.md") == recap
    assert newcomer in story(reader, 2)
    assert f"{newcomer} " in reader.text("characters/3/").partition("Night 2")[2]


def test_words_written_in_a_night_that_was_undone_are_told_once():
    stored = with_characters("nightbeasts")
    stored.press_first(GM)
    stored.move(GM, EndNight(1))
    stored.press_first(GM)
    stored.move(ANN, Say("Moths.", "narrator"))
    stored.undo()
    stored.move(ANN, Say("Candles.", "narrator"))
    stored.press_first(GM)
    reader = Reader(stored.campaign, BEN)
    for text in (story(reader, 1) + story(reader, 2), reader.html("book/")):
        assert (text.count("Moths."), text.count("Candles.")) == (1, 1)
    assert reader.html("book/").count('id="night-1"') == 1


def test_a_seventh_feeding_takes_no_victim_away():
    stored = with_characters("nightbeasts")
    stored.press_first(GM)
    for number in range(1, 8):
        stored.move(ANN, Feed(1, stored.state.beasts[1].moves, f"Victim {number}"))
    log = Reader(stored.campaign, BEN).text("log/")
    assert "+ Victim 7" in log
    assert "− Victim" not in log


def test_a_chart_that_returns_to_its_start_is_not_called_flat():
    def summary(*values):
        life = Life(readings={"number": {1: list(values)}}, changed=(1, 1))
        return charts.plot(SheetField("number", "Number", bounds=range(2, 6), chart="Number"), life).summary

    assert summary(4, 3, 4) == "Number began at 4 and stands at 4, and has been from 3 to 4."
    assert summary(2, 3, 4) == "Number began at 2 and stands at 4."


def test_a_search_result_opens_among_its_neighbours_and_leads_to_its_scene():
    stored = with_characters("nightcrawl").press(25)
    stored.move(ANN, Say("A heron on the bridge.", "narrator"))
    seq = stored.head.seq
    reader = Reader(play_until(stored, 2).campaign, BEN)
    results = reader.html("log/", q="heron")
    opened = reader.html(re.search(r'href="([^"#]*)[^"]*">Before and after', results)[1].replace("&amp;", "&"))
    assert listed(opened) == list(range(seq - 10, seq + 11))
    assert "<mark>heron</mark>" in opened
    night = reader.html(re.search(r'href="([^"]*)#found">Night 1', results)[1])
    assert "A heron" in night.partition('id="found"')[2].partition('class="tale-scene')[0]


def test_copy_comes_before_the_story():
    page = Reader(with_characters("nightcrawl").campaign, BEN).html("nights/1/")
    assert page.index("Copy as Markdown") < page.index('class="tale"')
