"""Editing, deleting, refiling and narrating, on a real server."""

import gzip
import re

import pytest

from tests.support.seat import press_first_buttons, settle

WORDS = "zanzibar quincunx"


def address(seat, text):
    entry = next(entry for _, entry in seat.page.entries if text in entry)
    seq, event, field = re.findall(r'data-words="(\d+)/(\d+)/(\w+)"', entry[: entry.index(text)])[-1]
    return {"seq": seq, "event": event, "field": field}


def delete(seat, text):
    return seat.attempt({"move": "delete_words", **address(seat, text)})


def edit(seat, old, **fields):
    return seat.attempt({"move": "edit_words", **address(seat, old), **fields})


def shown(seat):
    return " ".join(seat.page.log)


def stored_bytes(server):
    return b"".join(file.read_bytes() for file in server.data_dir.glob("*.sqlite3*"))


def exported(gm):
    content = gm.get(f"{gm.path}export/").content
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def assert_as_if_freshly_loaded(*seats):
    settle(*seats)
    for seat in seats:
        assert seat.page.table == seat.load().table


@pytest.mark.parametrize(
    "typed", [WORDS, f"/w Gail {WORDS}", f"/narrate {WORDS} " + "x" * 3900, f"/r d6 {WORDS}"], ids=range(4)
)
def test_deleted_words_leave_the_files_the_pages_and_exports(start_embedded, seat_at, typed):
    server = start_embedded()
    gail, ann, ben = seat_at(server.url, "Gail", "Ann", "Ben")
    ann.say(typed)
    for number in range(40):
        ben.say(f"line {number} " * 40)
    settle(gail, ann, ben)
    assert WORDS.encode() in stored_bytes(server) and WORDS.encode() in exported(gail)
    ben.disconnect()
    assert delete(ann, WORDS) == ""
    assert WORDS.encode() not in stored_bytes(server) + exported(gail)
    ben.connect()
    assert_as_if_freshly_loaded(gail, ann, ben)
    assert WORDS not in shown(gail) + shown(ann) + shown(ben)


def test_words_that_play_copied_leave_the_state_the_undo_and_the_stored_command(start_embedded, seat_at):
    server = start_embedded()
    gail, ann = seat_at(server.url, "Gail", "Ann", game="nightbeasts")
    for _ in range(12):
        if action := next((move for move in ann.page.moves() if "want" in move), None):
            break
        press_first_buttons([gail, ann], 1)
    ann.play(action, want=WORDS)
    for number in range(100):  # past a snapshot
        gail.say(f"line {number}")
    settle(gail, ann)
    gail.play(gail.page.moves("undo")[0])
    settle(gail, ann)
    assert WORDS in gail.page.log[-1]
    assert delete(ann, WORDS) == ""
    assert WORDS.encode() not in stored_bytes(server)
    assert_as_if_freshly_loaded(gail, ann)
    assert WORDS not in str(gail.page.table) + str(ann.page.table)


def test_an_edit_reaches_a_seat_on_another_worker(start_on_postgres, seat_at):
    one = start_on_postgres()
    other = start_on_postgres(beside=one)
    (gail,) = seat_at(one.url, "Gail")
    ann = type(gail).join(gail.invite, "Ann", url=other.url)
    try:
        gail.say(WORDS)
        settle(gail, ann)
        assert edit(gail, WORDS, text="*second* thoughts") == ""
        assert_as_if_freshly_loaded(gail, ann)
        assert "second" in shown(ann) and WORDS not in shown(ann)
    finally:
        ann.close()


def test_only_the_writer_edits_and_a_gm_deletes_only_what_they_can_read(cast):
    gail, ann, ben = cast
    ann.say("in the open")
    ann.say("/w Ben in private")
    settle(*cast)
    assert delete(ben, "in the open") == delete(ben, "in private") == "Those words are someone else's."
    assert edit(gail, "in the open", text="forged") == "Only their writer can edit those words."
    private = address(ann, "in private")
    assert gail.attempt({"move": "delete_words", **private}) == "Those words have been deleted."
    assert gail.get(f"{gail.path}words/{private['seq']}/0/text/").status_code == 404
    assert delete(gail, "in the open") == ""
    assert edit(ann, "in the open", text="too late") == "Those words have been deleted."


def test_no_edit_changes_dice_and_deleting_leaves_them(server, cast):
    _, ann, _ = cast
    server.dice.force(4)
    ann.say("I wait [[d6]] hours")
    for forged in ("I wait hours", "I wait [[2d6]] hours", "I wait [[d6]] [[d6]] hours"):
        assert edit(ann, "I wait", text=forged).startswith("Dice cannot be added")
    assert edit(ann, "I wait", text="I sleep [[d6]] days") == ""
    assert "<small>d6</small> 4</span> days" in ann.page.entries[-1][1]
    assert delete(ann, "I sleep") == ""
    assert ann.page.log[-1].endswith("Ann rolls d6: 4.")


def test_talk_is_refiled_as_story_and_back(cast):
    gail, ann, _ = cast
    ann.say(WORDS)
    settle(*cast)
    for voice, in_story in (("narrator", True), ("talk", False)):
        assert edit(gail, WORDS, voice=voice) == ""
        assert f"by-{voice}" in gail.page.entries[-1][1]
        assert (WORDS in gail.get(f"{gail.path}history/log/?kind=story").text) is in_story


def test_a_narration_stands_with_its_move(cast):
    _, ann, ben = cast
    ann.say("/roll d6")
    seq = ann.page.seq
    ben.say("later talk")
    narrate = {"move": "narrate", "seq": seq, "text": "The lock gives."}
    assert ben.attempt(narrate).startswith("Only its player")
    ann.play(narrate)
    assert_as_if_freshly_loaded(*cast)
    assert "Ann rolls" in ben.page.log[-2] and ben.page.log[-2].endswith("The lock gives.")


def test_history_edits_and_deletes_without_a_socket_and_keeps_a_refused_text(cast):
    gail, ann, _ = cast
    ann.say(WORDS)
    page = f"{ann.path}words/{ann.page.seq}/0/text/"
    assert "x" * 4001 in ann.post(page, text="x" * 4001).text
    ann.post(page, text="One.\r\n\r\nTwo.")
    gail.until(lambda: "Two." in shown(gail))
    assert '<p dir="auto">One.</p><p dir="auto">Two.</p>' in gail.page.entries[-1][1]
    gail.post(f"{page}?delete=1")
    ann.until(lambda: ann.page.seq > gail.page.seq)
    assert "Two." not in shown(ann)
    assert "Three." in ann.post(page, text="Three.").text
