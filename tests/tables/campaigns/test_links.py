from urllib.parse import urlsplit

import pytest

from tables.play.live.frames import Close
from tests.support.page import text_of
from tests.support.seat import Seat, field_value


@pytest.fixture
def device(server):
    """A browser that has not been here before."""
    device = Seat(server.url)
    yield device
    device.close()


def path_of(link):
    return urlsplit(link).path


def seat_link(response):
    return path_of(field_value(response.text, "seat-link"))


def test_the_home_page_lists_my_campaigns_and_characters(cast):
    _, ann, ben = cast
    ann.play(ann.page.moves()[0], name="Vic Marrow")
    ben.play(ben.page.moves()[0], name="Lou Tern")
    home = text_of(ann.get("/").text)
    assert all(part in home for part in ("Gail’s Nightcrawl", "Night 1", "Vic Marrow"))
    assert "Lou Tern" not in home


@pytest.mark.parametrize(("name", "problem"), [("  ", "Type a name"), ("x" * 81, "up to 80"), (" gail ", "has a seat")])
def test_a_name_that_will_not_do_is_explained_and_takes_no_seat(cast, device, name, problem):
    invite = path_of(cast[0].invite)
    answer = device.post(invite, name=name)
    assert problem in answer.text
    assert cast[0].load().seq == cast[0].page.seq


def test_an_invitation_leads_someone_seated_back_to_the_table(cast):
    assert cast[1].get(path_of(cast[0].invite)).url.path == cast[1].path


def test_a_spectator_is_not_shown_the_invitation(cast):
    watcher = Seat.join(cast[0].invite, "Wes", watch=True)
    token = cast[0].invite.split("/")[-2]
    assert not any(token in received for received in [*watcher.frames, watcher.get(watcher.path).text])
    watcher.close()


def test_a_renewed_or_closed_invitation_stops_working_and_every_page_hears(cast, device):
    gail, ann, _ = cast
    old = ann.invite
    gail.post(f"{gail.path}invitation/")
    ann.until(lambda: ann.invite != old)
    new = ann.invite
    assert [device.get(path_of(link)).status_code for link in (old, new)] == [404, 200]
    gail.post(f"{gail.path}invitation/", close="")
    ann.until(lambda: "closed" in ann.page.text("invitation"))
    assert device.get(path_of(new)).status_code == 404


def test_a_seat_link_moves_a_seat_to_another_device_but_a_preview_does_not(cast, device):
    ann = cast[1]
    page = ann.get(f"{ann.path}my-seat/")
    assert "<svg" in page.text
    assert device.get(seat_link(page)).status_code == 200
    assert device.get(ann.path).status_code == 404
    device.sit(device.post(seat_link(page))).say("from my phone")
    assert device.page.log[-1] == "Ann from my phone"


def test_reissuing_takes_a_seat_from_its_old_devices_and_link(cast, device):
    gail, ann, _ = cast
    old = seat_link(ann.get(f"{ann.path}my-seat/"))
    new = seat_link(gail.post(f"{gail.path}seats/2/reissue/"))
    assert ann.closed_with() == Close.NO_SEAT
    assert [ann.get(path).status_code for path in (ann.path, old)] == [404, 404]
    device.sit(device.post(new)).say("back")
    assert device.page.log[-1] == "Ann back"


def test_replacing_my_own_link_keeps_only_this_device(cast, device):
    ann = cast[1]
    device.sit(device.post(seat_link(ann.get(f"{ann.path}my-seat/"))))
    ann.post(f"{ann.path}my-seat/")
    assert device.closed_with() == Close.NO_SEAT
    assert [seat.get(ann.path).status_code for seat in (ann, device)] == [200, 404]


def test_deleting_asks_first_then_closes_every_socket(cast):
    gail, ann, _ = cast
    assert "cannot be brought back" in gail.get(f"{gail.path}delete/").text
    assert ann.get(ann.path).status_code == 200
    gail.post(f"{gail.path}delete/")
    assert ann.closed_with() == Close.NO_SEAT
    assert ann.get(ann.path).status_code == 404
