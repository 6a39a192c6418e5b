"""A seat that plays by itself, and treats its socket as static/js/table/socket.js does."""

import re
import threading
import time
from contextlib import suppress
from difflib import unified_diff
from pprint import pformat
from secrets import token_hex
from zlib import crc32

import httpx
from websockets.exceptions import ConnectionClosed, WebSocketException

from tables.play.live.frames import Close
from tests.faults.writing import Writer
from tests.support.page import text_of
from tests.support.seat import whole_page

# Seconds. A browser waits longer, which would only make a run slower.
PATIENCE = 2.5
IDLE = 1.0

WHISPER = re.compile(r"between (\w+) and (\w+) only")


class Player(threading.Thread):
    def __init__(self, seat, name, others, whim, may_move):
        super().__init__(daemon=True)
        self.seat, self.name, self.others, self.whim, self.may_move = seat, name, others, whim, may_move
        self.saved = {}  # by id, the name of each move that the server said was saved
        self.refused = set()
        self.seen = {}  # by seq, the text of each entry as it first arrived
        self.screens = {}  # by seq, a checksum of each slot as it stood then
        self.writer = Writer()
        self.owed = []  # moves to make even when it may make no others
        self.unanswered = None
        self.resting = False  # it has seen that it may not move, and waits for no answer
        self.resent = self.compared = 0
        self.finished = threading.Event()
        self.failure = None
        self._heard = time.monotonic()
        self._asked = None

    def run(self):
        try:
            while not self.finished.is_set():
                try:
                    self._step()
                except (OSError, WebSocketException) as error:
                    self._lose_socket(error)
        except BaseException as failure:
            self.failure = failure

    def _step(self):
        seat = self.seat
        self.resting = not (self.unanswered or self.owed or self.may_move())
        if seat.socket is None:
            seat.open_socket(open_timeout=PATIENCE, close_timeout=0, ping_interval=None)
            self._asked = time.monotonic()
            if self.unanswered:
                self.resent += 1
                seat.send(self.unanswered[1], self.unanswered[0])
        elif not (self.unanswered or self.resting) and (move := self._choose()):
            self.unanswered, self._asked = (token_hex(16), move), time.monotonic()
            seat.send(move, self.unanswered[0])
        elif not self._asked and time.monotonic() - self._heard > IDLE:
            self._asked = time.monotonic()
            seat.socket.send("{}")
        with suppress(TimeoutError):
            self._hear(seat.receive(0.03))
            while True:
                self._hear(seat.receive(0))
        if self._asked and time.monotonic() - self._asked > PATIENCE:
            raise TimeoutError
        if self.may_move() and self.whim.random() < 0.003:
            with suppress(httpx.HTTPError):
                self.compare_with_a_fresh_page()

    def _lose_socket(self, error):
        if isinstance(error, ConnectionClosed) and error.rcvd:
            assert error.rcvd.code not in (Close.NO_SEAT, Close.RELOAD), f"{self.name} was sent away: {error}"
        self.seat.disconnect()
        time.sleep(0.15)

    def _choose(self):
        luck, page = self.whim.random(), self.seat.page
        if self.owed:
            return self.owed.pop(0)
        if 0.9 < luck < 0.925:
            return (self.writer.revise(page, self.whim) if luck < 0.912 else None) or self.writer.narrate()
        if (offered := page.moves()) and luck < 0.9:
            return offered[0] if luck < 0.65 else self.whim.choice(offered)
        if luck > 0.97:
            other = self.whim.choice(self.others)
            texts = (token_hex(4), "/r 3d6", "/secret d20", f"/w {other} between {self.name} and {other} only")
            return {"move": "say", "text": self.whim.choice(texts)}
        return next(iter(page.moves("undo")), None) if luck > 0.96 else None

    def _hear(self, push):
        seat, self._heard = self.seat, time.monotonic()
        for between in WHISPER.findall(seat.frames.pop()):
            assert self.name in between, f"{self.name} was sent a whisper between {between}"
        seqs = [seq for seq, _ in seat.page.entries]
        assert seqs == sorted(set(seqs)), f"{self.name}'s log repeats or reorders entries: {seqs}"
        self.seen.update({seq: told(entry) for seq, entry in seat.page.entries if seq not in self.seen})
        self.screens[seat.page.seq] = {
            name: checksum("".join(f'<div id="{id}" class="panel">{content}</div>' for id, content in panels.items()))
            for name, panels in seat.page.slots.items()
        }
        if answer := push.get("answer"):
            id, move = self.unanswered
            assert answer["id"] == id
            assert "went wrong" not in answer["refusal"], move
            if answer["refusal"]:
                self.refused.add(id)
            else:
                self.saved[id] = move["move"]
                self.writer.saved(move)
            self.unanswered = None
        self._asked = self._heard if self.unanswered else None

    def compare_with_a_fresh_page(self):
        """False if the table has moved on since this seat last heard."""
        page, fresh = self.seat.page, self._load()
        if fresh.seq == page.seq and fresh.entries != page.entries:
            # A page drawn just as an undo is saved strikes its entry out one frame early. The table has then moved on.
            fresh = self._load()
        if fresh.seq != page.seq:
            return False
        lines = (pformat(each.table, width=200).splitlines() for each in (page, fresh))
        assert fresh.table == page.table, "\n".join(unified_diff(*lines, f"{self.name}'s page", "a fresh one"))
        self.compared += 1
        return True

    def _load(self):
        # A new connection, since the pool may hold one that was black-holed.
        with httpx.Client(cookies=self.seat.http.cookies, timeout=30, trust_env=False, verify=False) as http:
            return whole_page(http, http.get(self.seat.url + self.seat.path))


def checksum(html):
    return crc32(html.encode())


def told(entry):
    """An entry's words, whether or not it has since been undone."""
    return text_of(entry).removeprefix("Undone ")
