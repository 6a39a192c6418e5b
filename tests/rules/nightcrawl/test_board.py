from rules.nightcrawl import board
from tests.rules.nightcrawl.night import ONE, Night
from tests.rules.playing import ANN, BEN, GM


def panels(table, seat):
    return [panel.data for panel in board.board(table.state, table.actor(seat))]


def test_each_call_says_how_far_it_is_from_the_viewer():
    table = Night().flop()
    assert [stack.tests for stack in panels(table, ANN)[0].stacks] == [3, 1, 2]
    assert [stack.tests for stack in panels(table, GM)[0].stacks] == [0, 0, 0]


def test_a_seat_is_told_which_car_is_its_own():
    table = Night(players=2)
    assert [panels(table, seat)[0].yours for seat in (GM, ANN, BEN)] == [(), (1,), (2,)]


def test_calls_stand_above_their_district_or_as_near_as_they_can():
    assert panels(Night().flop(), ANN)[0].beams == ((0, 0), (2, 2), (3, 3))
    assert panels(Night().flop(deck="2S 3S 4S"), ANN)[0].beams == ((0, 1), (1, 1), (2, 1))


def test_those_who_ride_together_are_one_car_facing_the_way_it_drives():
    table = Night(players=2).flop()
    table.press(BEN, "Ride with Vic")
    table.roll(ONE, "Fatal")
    cars = [(district.name, car.names, car.heading) for district in panels(table, GM)[1] for car in district.cars]
    assert cars == [("Clubs", ("Vic", "Mo"), "left")]
