import re

from rules.nightcrawl.screens.board import District, Prospect, Scanner, Stack
from rules.nightcrawl.state import Standing
from tables.templating import draw
from tests.rules.nightcrawl.night import DIAMONDS, ONE, Night
from tests.rules.playing import ANN, BEN, GM
from tests.support.page import text_of


def panels(table, seat, kind):
    board = table.game.board(table.game.layout(table.view), table.actor(seat))
    return [one for panel in board for one in (panel, *panel.parts) if isinstance(one.data, kind)]


def parts(table, seat, kind):
    return [panel.data for panel in panels(table, seat, kind)]


def spots(table):
    return [(stack.spot.row, stack.spot.column, stack.spot.home) for stack in parts(table, ANN, Stack)]


def test_each_call_says_how_far_it_is_from_the_viewer():
    table = Night().flop()
    assert [prospect.tests for prospect in parts(table, ANN, Prospect)] == [3, 1, 2]
    assert [prospect.tests for prospect in parts(table, GM, Prospect)] == [0, 0, 0]


def test_a_seat_is_told_which_car_is_its_own():
    table = Night(players=2)
    assert [parts(table, seat, Scanner)[0].yours for seat in (GM, ANN, BEN)] == [(), (1,), (2,)]


def test_calls_stand_above_their_district_or_as_near_as_they_can():
    assert spots(Night().flop()) == [(0, 0, 0), (0, 2, 2), (0, 3, 3)]
    assert spots(Night().flop(deck="2S 3S 4S")) == [(0, 0, 1), (0, 1, 1), (0, 2, 1)]


def test_a_fifth_call_starts_a_second_row():
    table = Night().flop()
    for _ in range(2):
        table.press(GM, "Put it on the scanner", district=DIAMONDS)
    assert spots(table)[-1] == (1, 3, 3)


def test_those_who_ride_together_are_one_car_facing_the_way_it_drives():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    table.roll(ONE, "Fatal")
    lanes = [(place.data.name, place.parts[0].data) for place in panels(table, GM, District)]
    cars = [(name, car.names, car.heading) for name, lane in lanes for car in lane]
    assert cars == [("Clubs", ("Vic", "Mo"), "left")]


def test_a_sheet_shows_the_newest_relationships_and_counts_the_rest():
    table = Night().having(relationships={f"Friend {number}": Standing.GOOD for number in range(10)})
    shown = text_of(draw(table.game.crew(table.view)[0].parts[-1]))
    assert re.findall(r"Friend ([0-9])", shown) == list("98765432")
    assert shown.endswith("2 more in History")
