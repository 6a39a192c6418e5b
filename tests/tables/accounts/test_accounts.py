import re
from secrets import token_hex

import pytest

from tables.play.live.frames import Close
from tests.support.seat import Seat

PASSWORD = "sodium lights at four"


@pytest.fixture
def username():
    return f"ann{token_hex(4)}"


@pytest.fixture
def ann(cast, username):
    """A player who has added an account."""
    cast[1].post("/account/", username=username, password=PASSWORD)
    return cast[1].reload()


def test_a_guest_who_adds_an_account_finds_their_seat_on_another_device(server, ann, username):
    phone = Seat(server.url)
    phone.post("/login/", username=f" {username.upper()} ", password=PASSWORD)
    phone.sit(phone.get(ann.path)).say("same seat")
    assert phone.page.log[-1] == "Ann same seat"
    phone.close()


def test_signing_in_keeps_the_seats_of_the_guest(server, seat_at, ann, username):
    [guest] = seat_at(server.url, "Annie")
    guest.post("/login/", username=username, password=PASSWORD)
    assert [seat.get(path).status_code for seat in (guest, ann) for path in (guest.path, ann.path)] == [200] * 4


def test_a_guest_whose_account_sits_at_the_same_table_is_given_the_link_to_the_other_seat(cast, ann, username):
    gail = cast[0]
    home = gail.post("/login/", username=username, password=PASSWORD).text
    gail.sit(gail.post(re.search(r"/seat/\w+/", home)[0])).say("the host again")
    assert gail.page.log[-1] == "Gail the host again"


def test_a_wrong_password_signs_nobody_in(cast, ann, username):
    assert "correct username and password" in cast[2].post("/login/", username=username, password="wrong").text
    cast[2].reload().say("who am I")
    assert cast[2].page.log[-1] == "Ben who am I"


def test_a_taken_username_or_a_weak_password_is_explained(cast, ann, username):
    ben = cast[2]
    assert "Someone has that username" in ben.post("/account/", username=username.upper(), password=PASSWORD).text
    assert "too short" in ben.post("/account/", username=f"{username}2", password="abc").text


def test_a_password_has_the_same_limit_when_chosen_and_when_changed(cast, ann, username):
    longest, refusal = "x" * 1_000, "A password can be up to 1,000 characters long."

    def change_to(password):
        return ann.post("/account/", old_password=PASSWORD, new_password1=password, new_password2=password).text

    assert refusal in cast[2].post("/account/", username=f"{username}2", password=longest + "x").text
    assert refusal in change_to(longest + "x")
    assert "Your password is changed" in change_to(longest)


def test_signing_out_ends_that_browsers_sockets(ann):
    ann.post("/logout/")
    assert ann.closed_with() == Close.NO_SEAT
    assert ann.get(ann.path).status_code == 404


def test_a_new_password_signs_out_the_other_devices(server, ann, username):
    phone = Seat(server.url)
    phone.post("/login/", username=username, password=PASSWORD)
    phone.sit(phone.get(ann.path))
    ann.post("/account/", old_password=PASSWORD, new_password1=PASSWORD[::-1], new_password2=PASSWORD[::-1])
    assert phone.closed_with() == Close.NO_SEAT
    assert [seat.get(ann.path).status_code for seat in (ann, phone)] == [200, 404]
    phone.close()


def test_signing_out_other_devices_signs_an_account_out_of_them_at_every_table(server, ann, username):
    phone, tablet = Seat(server.url), Seat(server.url)
    for device in (phone, tablet):
        device.post("/login/", username=username, password=PASSWORD)
    phone.sit(phone.get(ann.path))
    tablet.sit(tablet.post("/", game="nightbeasts", name="Ann"))
    ann.post(f"{ann.path}my-seat/")
    for device in (phone, tablet):
        assert device.closed_with() == Close.NO_SEAT
        assert [seat.get(device.path).status_code for seat in (ann, device)] == [200, 404]
    phone.post("/login/", username=username, password=PASSWORD)
    phone.reload().say("back again")
    ann.reload().say("never left")
    for device in (phone, tablet):
        device.close()
