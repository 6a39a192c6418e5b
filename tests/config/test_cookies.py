"""A browser sends a host's cookies to every port, so servers on one computer all get each other's."""

from contextlib import closing

import pytest

from tests.support.seat import Seat
from tests.support.server import Server, smallhours


def same_browser(seat, server):
    tab = Seat(server.url)
    tab.http.cookies = seat.http.cookies.jar
    return closing(tab)


def restored_copy(server, folder):
    copy = Server(folder / "copy")
    assert server.run("backup", folder / "night.zip").returncode == 0
    assert smallhours("restore", folder / "night.zip", "--data-dir", copy.data_dir).returncode == 0
    (copy.data_dir / "static").symlink_to(server.data_dir / "static")
    return copy


@pytest.mark.parametrize("second", ["new", "a restored backup"])
def test_a_second_server_leaves_the_seats_at_the_first_alone(start_embedded, sit, tmp_path, second):
    first = start_embedded()
    with restored_copy(first, tmp_path) if second != "new" else closing(start_embedded()) as other:
        gm = sit(first)
        with same_browser(gm, other) as tab:
            assert tab.get("/").status_code == 200
            tab.sit(tab.post("/", game="nightcrawl", name="Gail"))
            gm.reload().say("still here")
            tab.reload().say("and here")
            tab.post("/logout/")
    assert gm.get(gm.path).status_code == 200


def test_a_seat_follows_its_data_to_another_port_and_another_folder(start_embedded, sit, tmp_path):
    first = start_embedded()
    gm = sit(first)
    first.stop()
    with same_browser(gm, start_embedded(beside=first)) as tab:
        tab.sit(tab.get(gm.path)).say("another port")
    with restored_copy(first, tmp_path) as copy, same_browser(gm, copy) as tab:
        tab.sit(tab.get(gm.path)).say("another folder")
        assert tab.page.log[-2:] == ["Gail another port", "Gail another folder"]


def test_a_cookie_with_no_suffix_holds_its_seat_until_signing_out(start_server, sit):
    gm = sit(start_server())
    [session] = [cookie for cookie in gm.http.cookies.jar if cookie.name.startswith("smallhours_session")]
    gm.http.cookies.delete(session.name)
    gm.http.cookies.set("smallhours_session_elsewhere", '"\\000"', session.domain)
    gm.http.cookies.set("smallhours_session", session.value, session.domain)
    gm.connect().say("by the socket alone")
    gm.reload().say("and by the page")
    gm.post("/logout/")
    assert gm.get(gm.path).status_code == 404
