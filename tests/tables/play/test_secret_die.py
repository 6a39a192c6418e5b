"""Whether a killed victim will rise makes no difference to any byte that a player is sent."""

import re
from contextlib import closing

import pytest

from tests.support.seat import Seat, settle

RISES, STAYS_DEAD = 1, 2
HISTORY = ("", "characters/1/", "characters/1/sheet/", "nights/1/", "nights/1.md", "web/", "log/", "log/?q=rise")
# What differs between any two tables: the clock, and each page's masked CSRF token.
UNRELATED = r'(stamp|data-at|data-since)(":|=\\?")\d+|<time [^>]*>[^<]*</time>|name="csrfmiddlewaretoken" value="\w+"'


def pages(seat):
    table = seat.get(seat.path).raise_for_status().text
    for drawer in re.findall(r'data-drawer="([\w-]+)"', table):
        if drawer != "secrets":
            seat.open_drawer(drawer)
    paths = ["/", f"{seat.path}earlier/?up_to={seat.page.seq}", f"{seat.path}history/previously/"]
    paths += [f"{seat.path}history/{page}" for page in HISTORY]
    return [table, *(seat.get(path).raise_for_status().text for path in paths)]


def everything_sent(server, secret_die):
    """By name: every frame, catch-up, refusal, drawer and page from just before a kill until the next night."""
    server.dice.reseed(0)
    with (
        closing(Seat.start(server.url, "Gwen", "nightbeasts")) as gm,
        closing(Seat.join(gm.invite, "Ann")) as ann,
        closing(Seat.join(gm.invite, "Wes", watch=True)) as watcher,
    ):
        seats = {"gm": gm, "player": ann, "watcher": watcher}

        def attempt(seat, move):
            refusal = seat.attempt(move, f"{gm.page.seq:016}{len(seat.answers):016}")
            settle(*seats.values())
            return refusal

        assert not attempt(ann, ann.page.moves()[0] | {"name": "Ilse", "age": "Rotten"})
        assert not attempt(gm, gm.page.moves()[0])
        before_the_kill = ann.load()
        for seat in seats.values():
            seat.frames.clear()  # who is online arrives in no fixed order

        server.dice.force(1, secret_die)
        assert not attempt(ann, {"move": "feed", "character": 1, "moves": 0, "victim": "Agnes"})
        assert "the victim dies" in ann.page.log[-1]
        assert attempt(ann, {"move": "reveal_risen", "killer": 1, "feeding": 1})
        assert attempt(ann, {"move": "play_risen", "sire": 1, "feeding": 1, "name": "Agnes"})
        assert attempt(ann, {"move": "undo", "seq": ann.page.seq})
        assert not attempt(ann, ann.page.moves()[0])
        assert not attempt(gm, {"move": "end_night", "night": 1})
        assert not attempt(gm, gm.page.moves()[0])

        sent = {name: pages(seat) for name, seat in seats.items()}
        for name, seat in seats.items():
            sent[name] += [frame for frame in seat.frames if "<" in frame or '"answer"' in frame]
        with closing(Seat(server.url)) as old_tab:
            old_tab.http.cookies, old_tab.path, old_tab.page = ann.http.cookies, ann.path, before_the_kill
            sent["catch-up"] = old_tab.connect().frames
        gm.open_drawer("secrets")
        sent["secrets"] = [gm.page.text("drawer")]
        unrelated = re.compile("|".join((re.escape(gm.invite), gm.path.split("/")[2], UNRELATED)))
        return {name: [unrelated.sub("", text) for text in texts] for name, texts in sent.items()}


@pytest.fixture(scope="module")
def both_ways(module_server):
    return everything_sent(module_server, RISES), everything_sent(module_server, STAYS_DEAD)


@pytest.mark.both_setups
@pytest.mark.parametrize("reader", ["player", "catch-up", "watcher", "gm"])
def test_with_the_secret_die_forced_each_way_a_seat_is_sent_the_same_bytes(both_ways, reader):
    rises, stays_dead = (sent[reader] for sent in both_ways)
    assert "the victim dies" in "".join(rises)
    assert rises == stays_dead


@pytest.mark.both_setups
def test_the_two_tables_differ_in_the_gms_drawer(both_ways):
    [rises], [stays_dead] = (sent["secrets"] for sent in both_ways)
    assert "Agnes will rise" in rises
    assert "Agnes (Ilse, night 1) rolled 2." in stays_dead
