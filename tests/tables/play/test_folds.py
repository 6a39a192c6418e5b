"""A folded offer under "Your move" is only a title until its page asks for the form."""

import pytest

from tests.support.seat import settle, take_up_dice


@pytest.fixture
def seats(server, seat_at):
    """Ann has taken up the dice, so anyone may say how she might fail."""
    seats = _, ann, _ = seat_at(server.url, "Gail", "Ann", "Ben", game="nightbeasts")
    take_up_dice(ann, seats)
    return seats


def failure_key(seat):
    return next(key for key in seat.page.folded if key.startswith("failure-"))


def failures(seat):
    return [move for move in seat.page.moves("extras") if move["move"] == "describe_failure"]


def test_a_form_goes_only_to_the_page_that_asks_and_follows_the_table(seats):
    gail, ann, ben = seats
    assert "How might" in ben.page.text("extras") and not failures(ben)
    ben.unfold([failure_key(ben)])
    [before] = failures(ben)
    ann.play(next(move for move in ann.unfold([failure_key(ann)]) if move["move"] == "another"))
    settle(*seats)
    assert failures(ben)[0]["failure"] != before["failure"] and not failures(gail)
    ben.play(failures(ben)[0], failure="The lights come on")
    assert "The lights come on" in ben.page.log[-1]
    assert ben.page.table == ben.load().table


@pytest.mark.parametrize("missed", [0, 1])
def test_a_page_that_reconnects_is_never_without_the_forms_that_it_had(seats, missed, monkeypatch):
    gail, _, ben = seats
    key = failure_key(ben)
    ben.unfold([key])
    had = failures(ben)
    ben.disconnect()
    for _ in range(missed):
        gail.say("Still there?")
    monkeypatch.setattr(type(ben), "socket_url", f"{ben.socket_url}&unfolded={key}")
    ben.connect()
    assert failures(ben) == had != []


def test_a_seat_cannot_unfold_what_it_is_not_offered(seats):
    gail, _, ben = seats
    only_the_gms = sorted(set(gail.page.folded) - set(ben.page.folded))
    before = ben.page.table
    ben.unfold(only_the_gms)
    assert only_the_gms and ben.page.table == before
