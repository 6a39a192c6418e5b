"""A face-down reward makes no difference to any byte that any seat is sent."""

import re
import sys
from contextlib import closing

from tests.support.seat import Seat, settle

# The flop is the ace, 2 and 3 of hearts, in that order, and the 4 goes under the ace.
ORDER = list(range(52))
REWARD = 3
SWAPPED = [*ORDER[:REWARD], ORDER[-1], *ORDER[REWARD + 1 : -1], REWARD]


def everything_sent(start_server, order, call):
    """All frames, drawers and pages up to the turn, with both cars on one call of the flop."""
    program = (sys.executable, "-m", "tests.tables.play.stacked_deck")
    server = start_server(program=program, env={"STACKED_DECK": " ".join(map(str, order))})
    with (
        closing(Seat.start(server.url)) as host,
        closing(Seat.join(host.invite, "Ann")) as player,
        closing(Seat.join(host.invite, "Wes", watch=True)) as watcher,
    ):
        seats = host, player, watcher
        host.say("Ready?")
        settle(*seats)
        for seat in seats:
            seat.frames.clear()  # who is online arrives in no fixed order
        while "The turn" not in watcher.page.text("board"):
            mover = player if player.page.moves() else host
            move = mover.page.moves()[0]
            assert not mover.attempt(move | {"call": call} if "call" in move else move, f"{mover.page.seq:032}")
            settle(*seats)
            if move.get("stage") == "sunset":
                for seat in seats:
                    for drawer in re.findall(r'data-drawer="([\w-]+)"', seat.get(seat.path).text):
                        seat.open_drawer(drawer)
                    seat.frames.append(repr(seat.load().table))
        random_parts = re.compile(
            "|".join((re.escape(host.invite), host.path, r'("stamp":|data-at="|data-since=")\d+'))
        )
        return [[random_parts.sub("", frame) for frame in seat.frames if "<" in frame] for seat in seats]


def test_two_tables_that_differ_only_in_a_face_down_reward_send_every_seat_the_same_bytes(start_server):
    one, other = (everything_sent(start_server, order, call=2) for order in (ORDER, SWAPPED))
    assert all(len(frames) > 20 for frames in one)
    assert one == other


def test_the_same_two_tables_differ_once_that_reward_is_turned_over(start_server):
    one, other = (everything_sent(start_server, order, call=1) for order in (ORDER, SWAPPED))
    assert "the 4 of hearts" in "".join(one[-1])
    assert "the king of diamonds" in "".join(other[-1])
