"""Whatever is typed or sent gives text or a plain refusal, and the table goes on."""

import json
import re
from random import Random
from urllib.parse import quote_from_bytes, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.refusal import Refusal
from rules.engine.codec import codec
from rules.engine.commands import Command
from rules.registry import GAMES
from tables.play.live import frames
from tables.play.live.consumer import BROKEN, UNREADABLE
from tests.faults.awkward import TEXTS, WRONG, assert_only_text
from tests.support.seat import Seat, field_value, read_push, settle

ANY_JSON = st.recursive(
    st.sampled_from(TEXTS + WRONG) | st.text() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
# These end a seat's socket or a campaign's play, as they should.
LAST_MOVES = ("set_role", "remove_seat", "leave", "archive", "pause", "hand_over")


@st.composite
def requests(draw, game):
    kind = draw(st.sampled_from(codec(game).commands))
    fields = draw(st.fixed_dictionaries({}, optional=dict.fromkeys(kind.__struct_fields__, ANY_JSON)))
    frame = json.dumps({"id": "a", "move": {"move": kind.__struct_config__.tag} | fields}).encode()
    start = draw(st.integers(0, len(frame)))
    return draw(st.just(frame) | st.binary(max_size=4).map(lambda junk: frame[:start] + junk + frame[start + 1 :]))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(data=st.data())
def test_any_frame_is_unreadable_refused_or_a_command(game, data):
    request = frames.read(data.draw(requests(game) | st.binary() | ANY_JSON.map(json.dumps)))
    if request and request.move is not None:
        assert isinstance(codec(game).read_command(request.move), Command | Refusal)


def test_frames_that_are_deep_binary_or_half_a_letter_are_answered(cast):
    ann = cast[1]
    deep = '{"id": "a", "move": {"move": "say", "text": ' + "[" * 100_000 + "]" * 100_000 + "}}"
    for frame in (deep, b"\xff\x00", '{"id": "a", "move": {"text": "\\ud800"}}', '{"id": "a\\u0000", "move": {}}'):
        ann.answers.clear()
        ann.socket.send(frame)
        assert ann.answer("") == UNREADABLE
    ann.say("still here")


def linked_pages(seat):
    """Every page of the campaign that links lead to, downloads too."""
    found, waiting = {}, {"/", seat.path}
    while waiting:
        path = waiting.pop()
        found[path] = page = seat.get(path)
        assert page.status_code == 200, path
        links = set(re.findall(rf'href="({seat.path}[^"#?]*)', page.text))
        waiting |= links - found.keys()
    return [page for page in found.values() if "html" in page.headers["content-type"]]


@pytest.mark.parametrize("game", GAMES)
def test_every_field_of_every_button_takes_any_value(server, seat_at, game):
    whim = Random(0)
    seats = gail, _ = seat_at(server.url, TEXTS[1][:50], TEXTS[0], game=game)
    drawers = {seat: re.findall(r'data-drawer="([\w-]+)"', seat.get(seat.path).text) for seat in seats}
    tried, made = set(), 0
    for _ in range(40):
        for seat in seats:
            settle(*seats)
            in_drawers = [move for key in drawers[seat] for move in seat.open_drawer(key)]
            for move in seat.page.moves() + seat.unfold() + in_drawers:
                for field in [] if move["move"].startswith(LAST_MOVES) else sorted(move.keys() - {"move"}):
                    if (move["move"], field) not in tried:
                        tried.add((move["move"], field))
                        filled = {name: value if value != "" else "zq" for name, value in move.items()}
                        for value in (*whim.sample(TEXTS, len(TEXTS)), *WRONG):
                            if "\ud800" not in str(value):
                                refusal = seat.attempt(filled | {field: value})
                                assert refusal != BROKEN, (move, field, value)
                                made += not refusal
            for move in seat.page.moves()[:1]:
                assert seat.attempt(move) != BROKEN
    assert len(tried) > 50 and made > 100
    settle(*seats)
    for seat in seats:
        seat.unfold([])
        assert seat.page.table == seat.load().table
        for frame in seat.frames:
            assert_only_text(read_push(frame)["content"])
    for page in linked_pages(gail):
        assert_only_text(page.text)
    exported = gail.get(f"{gail.path}export/").content
    assert "is imported" in gail.post("/import/", files={"file": exported}).text
    assert "Traceback" not in server.log


def test_every_field_of_every_form_takes_any_text(server, cast):
    gail, invite = cast[0], urlsplit(cast[0].invite).path
    for number, text in enumerate(TEXTS):
        typed = quote_from_bytes(text.encode(errors="surrogatepass"))
        device = Seat(server.url)
        for path, fields in (
            ("/", f"game={typed}&name=Gail"),
            ("/", f"game=nightcrawl&name={typed}"),
            (invite, f"name={typed}&watch={typed}"),
            ("/login/", f"username={typed}&password={typed}"),
            ("/account/", f"username={typed}&password={typed}{number}+long+enough"),
            ("/account/", f"old_password={typed}&new_password1={typed}&new_password2={typed}"),
        ):
            token = field_value(device.get("/login/").text, "csrfmiddlewaretoken")
            headers = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": token}
            page = device.http.post(server.url + path, content=fields, headers=headers)
            assert page.status_code == 200, (path, text)
            assert_only_text(page.text)
        for path in (f"/join/{typed}/", f"{gail.path}history/log/?q={typed}&before={typed}&kind={typed}"):
            page = gail.get(path)
            assert page.status_code in (200, 404), path
            assert_only_text(page.text)
        device.close()
    assert "Traceback" not in server.log


def test_no_form_is_taken_from_another_site(server, cast):
    gail = cast[0]
    token = {"csrfmiddlewaretoken": field_value(gail.get("/login/").text, "csrfmiddlewaretoken")}
    for path in ("/", "/login/", "/logout/", "/account/", "/import/", f"{gail.path}delete/", f"{gail.path}my-seat/"):
        assert gail.http.post(server.url + path).status_code == 403
        assert gail.http.post(server.url + path, data=token, headers={"Origin": "http://other.test"}).status_code == 403
    gail.say("still here")
