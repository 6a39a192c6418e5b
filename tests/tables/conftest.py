import pytest

from tests.support.seat import Seat, settle


@pytest.fixture
def seat_at():
    """`seat_at(url, "Gail", "Ann")` starts a table for the first name and seats the others."""
    seated = []

    def seat_at(url, gm="Gail", *players, game="nightcrawl"):
        seats = [Seat.start(url, gm, game)]
        seats += [Seat.join(seats[0].invite, name) for name in players]
        seated.extend(seats)
        settle(*seats)
        return seats

    yield seat_at
    for seat in seated:
        seat.close()


@pytest.fixture
def cast(server, seat_at):
    """A host and two players at a new Nightcrawl table."""
    return seat_at(server.url, "Gail", "Ann", "Ben")
