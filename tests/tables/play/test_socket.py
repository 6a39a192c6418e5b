import pytest
from websockets.exceptions import InvalidStatus

from rules.registry import GAMES
from tables.play.live.frames import Close
from tables.play.render.html import LOG_WINDOW
from tests.support.seat import Seat, press_first_buttons, settle


def assert_as_if_freshly_loaded(*seats):
    settle(*seats)
    for seat in seats:
        assert seat.page.table == seat.load().table


@pytest.mark.parametrize("game", GAMES)
def test_a_page_and_its_pushes_equal_a_fresh_page(server, seat_at, game):
    seats = seat_at(server.url, "Gail", "Ann", "Ben", game=game)
    for _ in range(6):
        press_first_buttons(seats, 9)
        seats[1].say("/w Ben a secret")
        settle(*seats)
        seats[0].play(seats[0].page.moves("undo")[0])
        assert_as_if_freshly_loaded(*seats)


def test_a_move_sends_only_the_panels_that_it_changed(cast):
    gail, ann, _ = cast
    press_first_buttons(cast, 5)
    gail.say("hello")
    settle(*cast)
    assert ann.frames[-1].count("<hx-partial") == 1


@pytest.mark.parametrize("missed", [1, 40, LOG_WINDOW + 5])
def test_a_seat_that_was_away_is_sent_each_entry_once(cast, missed):
    gail, ann, ben = cast
    press_first_buttons(cast, 6)
    ben.disconnect()
    gail.play(gail.page.moves("undo")[0])
    for number in range(missed):
        (gail, ann)[number % 2].say(f"line {number}")
    ben.connect()
    assert ben.page.log[-1].endswith(f"line {missed - 1}")
    assert_as_if_freshly_loaded(*cast)


def test_a_repeated_id_is_answered_again_and_played_once(cast):
    gail, ann, _ = cast
    move = ann.page.moves()[0]
    seq = ann.page.seq
    assert [ann.attempt(move, "same"), ann.attempt(move, "same")] == ["", ""]
    assert ann.page.seq == seq + 1 == gail.load().seq


def test_a_refusal_reaches_only_its_sender_and_changes_nothing(cast):
    gail, ann, ben = cast
    press_first_buttons(cast, 3)
    before = ben.load().table
    assert ben.attempt(ann.page.moves()[0]) == "Only that character's player can do that."
    assert ben.load().table == before
    gail.say("and then")
    settle(*cast)
    assert not any("Only that" in frame for frame in ann.frames + gail.frames)


@pytest.mark.parametrize(
    "frame", ["", "{", "[]", '{"id": 1}', '{"move": {"move": "say"}}', '{"id": "a", "move": {"move": "take_seat"}}']
)
def test_a_malformed_frame_gets_a_message_and_the_socket_stays_open(cast, frame):
    ann = cast[1]
    seq = ann.page.seq
    ann.socket.send(frame)
    ann.until(lambda: len(ann.answers) == 1)
    assert all(ann.answers.values())
    ann.say("still here")
    assert ann.page.seq == seq + 1


def test_a_whisper_reaches_only_its_hearer(cast):
    gail, ann, ben = cast
    ann.say("/w Ben the key is under the mat")
    settle(*cast)
    assert "under the mat" in ben.page.log[-1]
    assert not any("under the mat" in received for received in gail.frames)
    for path in (gail.path, f"{gail.path}earlier/?up_to={gail.page.seq}"):
        assert ["under the mat" in seat.get(path).text for seat in (gail, ben)] == [False, True]


def test_a_drawer_is_sent_only_while_it_is_open_and_only_to_a_role_that_has_it(cast):
    gail, ann, _ = cast
    assert not any("section-" in frame for frame in gail.frames)
    assert gail.open_drawer("house-rules")
    assert ann.open_drawer("house-rules") == []


def test_seats_see_who_is_online(cast):
    gail, _, ben = cast
    gail.until(lambda: "offline" not in gail.page.text("online"))
    ben.disconnect()
    gail.until(lambda: gail.page.text("online").count("offline") == 1)


def test_a_stranger_can_neither_read_the_table_nor_open_its_socket(server, cast, seat_at):
    [other] = seat_at(server.url, "Oscar")
    for stranger in (Seat(server.url), other):
        stranger.path, stranger.page = cast[0].path, cast[0].page
        stranger.frames.clear()
        assert stranger.get(stranger.path).status_code == 404
        stranger.open_socket()
        assert stranger.closed_with() == Close.NO_SEAT
        assert stranger.frames == []
        stranger.close()


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.test", "http://127.0.0.1:1"])
def test_another_site_cannot_open_a_seats_socket(cast, origin):
    with pytest.raises(InvalidStatus, match="403"):
        cast[1].open_socket(origin=origin)


@pytest.mark.parametrize("change", [{"version": "another-player"}, {"seq": 10_000}, {"seq": "-1"}])
def test_a_page_of_another_release_or_history_is_told_to_reload(cast, change):
    ann = cast[1]
    vars(ann.page).update(change)
    ann.open_socket()
    assert ann.closed_with() == Close.RELOAD


@pytest.mark.parametrize("saved_since", [1, 3])
def test_a_page_that_slept_through_a_restore_is_told_to_reload(start_embedded, seat_at, tmp_path, saved_since):
    server = start_embedded()
    gail, ann = seat_at(server.url, "Gail", "Ann")
    server.run("backup", tmp_path / "backup")
    ann.say("lost")
    ann.disconnect()
    server.kill()
    server.run("restore", tmp_path / "backup")
    server.start()
    gail.reload()
    for _ in range(saved_since):
        gail.say("real")
    ann.open_socket()
    assert ann.closed_with() == Close.RELOAD
    assert ann.reload().page.log == gail.page.log


def test_a_new_role_reloads_the_page_and_removal_closes_the_socket(cast):
    gail, ann, ben = cast
    gail.play("set_role", seat=2, role="gm")
    assert ann.closed_with() == Close.RELOAD
    ann.reload().play("remove_seat", seat=3)
    assert ben.closed_with() == Close.NO_SEAT
    assert ben.get(ben.path).status_code == 404


def test_everyone_carries_on_after_the_server_is_killed(start_server, seat_at):
    server = start_server()
    seats = seat_at(server.url, "Gail", "Ann")
    press_first_buttons(seats, 14)
    before = [seat.page.table for seat in seats]
    server.kill()
    server.start()
    assert [seat.connect().page.table for seat in seats] == before
    press_first_buttons(seats, 5)
    assert_as_if_freshly_loaded(*seats)


def test_one_table_is_seated_across_two_workers(start_on_postgres, seat_at):
    one = start_on_postgres()
    two = start_on_postgres(beside=one, env={"SMALLHOURS_PUBLIC_URL": ""})
    [gail] = seat_at(one.url)
    ann = Seat.join(gail.invite, "Ann", url=two.url)
    settle(gail, ann)
    for seat in (gail, ann):
        seat.until(lambda seat=seat: seat.page.text("online").count("online") == 2)
    press_first_buttons([gail, ann], 30)
    gail.play(gail.page.moves("undo")[0])
    seq = gail.page.seq
    racing = [(seat, seat.send({"move": "say", "text": f"race {n}"})) for n in range(5) for seat in (gail, ann)]
    assert [seat.answer(id) for seat, id in racing] == [""] * 10
    assert_as_if_freshly_loaded(gail, ann)
    assert ann.page.seq == seq + 10
    ann.close()
