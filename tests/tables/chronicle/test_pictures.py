import re
from itertools import groupby, pairwise

import pytest

from rules.core.sheets import SheetField, Status
from rules.nightbeasts.additions.ties import EndTie, MakeTie
from rules.registry import GAMES
from rules.shared.seating.lending import SetStatus
from rules.shared.writing.talk import Say
from tables.chronicle import charts, web, wording
from tables.play.index.finding import Index
from tables.play.index.lives import Life
from tables.play.log.changes import Change
from tests.tables.readers import Reader, words
from tests.tables.stored import Stored


def life(*readings):
    by_night = {night: [value for _, value in run] for night, run in groupby(readings, lambda reading: reading[0])}
    return Life(readings={"x": by_night}, changed=(min(by_night), max(by_night)))


def test_a_plot_says_in_words_what_it_draws():
    plot = charts.plot(SheetField("x", "X", chart="Title"), life((1, 2), (1, 30), (3, 1), (3, 12)))
    assert plot.summary == "X began at 2 and stands at 12, and has been from 1 to 30."
    assert plot.by_night == [(1, 30), (3, 12)]
    assert [level.label for level in plot.levels] == ["0", "10", "20", "30"]
    assert [night.label for night in plot.nights] == ["1", "2", "3"]
    assert f"V{charts.TOP:.1f}" in plot.path


@pytest.mark.parametrize("values", [[0], [7], [0, 1_000_000], [-3, 99], list(range(5_000))])
def test_a_plot_stays_small_and_inside_its_frame(values):
    plot = charts.plot(
        SheetField("x", "X", chart="Title"), life(*((1 + n // 9, value) for n, value in enumerate(values)))
    )
    heights = [float(y) for y in re.findall(r"V([-\d.]+)", plot.path)]
    assert charts.TOP <= min(heights) <= max(heights) <= charts.BOTTOM
    assert len(heights) <= charts.WIDTH
    assert 2 <= len(plot.levels) <= 7
    assert len(plot.nights) <= charts.NIGHT_LABELS
    assert len(plot.by_night) <= charts.NIGHTS_IN_WORDS
    assert (heights[-1], plot.by_night[-1][1]) == (plot.end[1], values[-1])


def test_a_route_begins_where_the_night_before_ended():
    chart = SheetField("x", "X", names={0: "Home", 1: "Docks", 2: "Hill"}, chart="Route", route=True)
    routes = charts.routes(chart, life((1, 0), (1, 2), (1, 0), (3, 1)), [1, 2, 3])
    assert {night: route.places for night, route in routes.items()} == {
        1: ["Home", "Hill", "Home"],
        3: ["Home", "Docks"],
    }


def test_the_tally_counts_open_six_sided_dice_only(loaded_dice):
    stored = Stored()
    loaded_dice.force(6, 6, 1, 2, 2, 3)
    for typed in ("/roll 3d6", "/secret 2d6", "/roll d20"):
        stored.move(2, Say(typed))
    tally = charts.tally(Index(stored.campaign).faces())
    assert [bar.rolled for bar in tally.bars] == [1, 0, 0, 0, 0, 2]
    assert "3 six-sided dice rolled in the open, averaging 4.33" in Reader(stored.campaign, 2).text()


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (2, 9, "2 → 9"),
        ({}, {"Tired": 1}, "+ Tired"),
        ({"Tired": 1, "Dented": 1}, {"Tired": 3, "Dented": 1}, "+ Tired ×2"),
        ({"Tired": 2, "Dented": 1}, {"Tired": 1}, "− Tired, − Dented"),
        ({"burned": 1}, {"burned": 1, "burned, badly": 1}, "+ burned, badly"),
        (None, {"burned, badly": 1, "shot": 1}, "burned, badly; shot"),
    ],
)
def test_a_change_tells_only_what_came_and_went(before, after, told):
    fact = wording.describe(GAMES["nightcrawl"], Change(1, "field", "conditions", before, after))
    assert fact.value.replace("\N{NO-BREAK SPACE}", " ") == told


def beasts():
    stored = Stored("nightbeasts")
    for seat in (2, 3):
        stored.press_first(seat)
    return stored


def test_the_web_joins_one_person_to_each_character_and_tells_how_each_tie_got_there():
    stored = beasts()
    stored.move(2, MakeTie(1, "Mara", standing="owes me"))
    stored.move(3, MakeTie(2, "MARA", standing="a rival"))
    stored.move(2, MakeTie(1, "Mara", standing="afraid"))
    stored.move(2, EndTie(1, "Mara"))
    first, second = stored.campaign.characters.order_by("number").values_list("name", flat=True)
    reader = Reader(stored.campaign, 1)
    html = reader.html("web/")
    assert (html.count("<dt>"), html.count('class="stop"'), html.count('class="stop over"')) == (1, 1, 1)
    assert f"{first} : mortal, owes me · night 1 mortal, afraid · night 1 over · night 1 {second} :" in words(html)
    assert "a rival" not in reader.text("web/", character=1)


def test_a_crowded_web_gives_every_label_room_and_pages_the_rest():
    stored = beasts()
    for n in range(web.PAGE + 5):
        for character in (1, 2)[: 1 + (n % 3 == 0)]:
            stored.move(character + 1, MakeTie(character, f"Person {n}"))
    pages = list(Reader(stored.campaign, 1).pages("web/"))
    assert [page.count("<dt>") for page in pages] == [web.PAGE, 5]
    assert len(set(re.findall(r"Person \d+", "".join(pages)))) == web.PAGE + 5
    labels = [float(y) for y in re.findall(r'<text[^>]* y="([\d.]+)"', pages[0])]
    assert min(lower - upper for upper, lower in pairwise(labels)) >= 14


def test_a_web_of_a_long_cast_draws_those_who_are_present_and_leads_to_the_rest(monkeypatch):
    monkeypatch.setattr(web, "CHARACTERS", 1)
    stored = beasts()
    stored.move(2, MakeTie(1, "Mara"))
    stored.move(3, MakeTie(2, "Odile"))
    stored.move(3, SetStatus(2, Status.RETIRED))
    reader = Reader(stored.campaign, 1)
    assert re.findall("<dt><bdi>(.*?)<", reader.html("web/")) == ["Mara"]
    assert "choose them above" in reader.text("web/")
    assert re.findall("<dt><bdi>(.*?)<", reader.html("web/", character=2)) == ["Odile"]
