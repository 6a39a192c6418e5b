"""A table of scripted seats, who press the buttons that they were sent."""

import asyncio
from random import Random
from time import perf_counter

from msgspec import Struct, json

from tests.bench.pushes import YourMove, header_of, unescaped
from tests.bench.wire import Wire

SEATS = 6
CHAT, ANY_BUTTON = 0.1, 0.2
MIX = (
    f'{CHAT:.0%} of moves are chat. The rest are buttons from the "Your move" of a random seat that has one: '
    f"the first, or {ANY_BUTTON:.0%} of the time any."
)
REMARKS = (
    "Wait, who has the keys?",
    "I lean on the horn and hope that somebody upstairs is still awake to hear it.",
    "Back in two minutes, roll for me",
    "/roll 2d6",
)
RETRY_SECONDS, RETRIES = 0.25, 40


class Booking(Struct):
    """A stored campaign, and a cookie for each of its seats, the GM's first."""

    slug: str
    game: str
    seq: int
    cookies: list[str]
    addresses: dict[str, str] = {}  # by the route's name


class Refused(Exception):
    pass


class Seat:
    def __init__(self, table, cookie, version):
        self.table, self.cookie, self.version = table, cookie, version
        self.seq = 0
        self.your_move = YourMove()
        self.wire = None
        self.sitting = None  # a future, until the socket's first push

    async def sit(self, port):
        """Resume from `seq` as a page does, and return how many tries it took."""
        path = f"{self.table.path}socket?seq={self.seq}&v={self.version}"
        for tries in range(1, RETRIES + 1):
            self.sitting = sitting = asyncio.get_running_loop().create_future()
            self.wire = Wire(self._heard, self._lost)
            await self.wire.open(port, path, self.cookie)
            if (trouble := await sitting) is None:
                return tries
            await asyncio.sleep(RETRY_SECONDS)
        raise ConnectionError(f"A seat could not sit down: {trouble}")

    def _heard(self, frame):
        table, had, push = self.table, self.seq, header_of(frame)
        self.seq = push.seq
        self.your_move.unread.append(frame)
        table.bytes += len(frame)
        if table.frames is not None:
            table.frames.append(frame)
        if had < table.seq <= self.seq:
            table.reached()
        if table.mover is self and push.answer:
            table.answered(push.answer.refusal)
        if self.sitting:
            self._sat(None)

    def _lost(self, reason):
        if self.sitting:
            self._sat(reason)
        else:
            self.table.fail(ConnectionError(f"A seat was lost: {reason}"))

    def _sat(self, trouble):
        if not self.sitting.cancelled():
            self.sitting.set_result(trouble)
        self.sitting = None


class Table:
    """One move is in flight at a time, so the entry that it makes is known beforehand."""

    def __init__(self, booking, versions, seed):
        self.booking = booking
        self.path = f"/t/{booking.slug}/"
        self.seq = booking.seq  # of the last move saved, or of the one in flight
        self.seats = [Seat(self, *each) for each in zip(booking.cookies, versions, strict=True)]
        self.whim = Random(f"{seed} {booking.slug} {booking.seq}")  # A table that sits again must not repeat its ids.
        self.bytes = 0
        self.frames = None  # a list, to have them kept
        self.mover = None  # until its move is answered
        self.sent_at = self.reached_at = 0.0
        self._lacking = 0
        self._done = self._failure = None

    async def sit(self, port):
        return sum(await asyncio.gather(*(seat.sit(port) for seat in self.seats)))

    def leave(self):
        for seat in self.seats:
            if seat.wire:
                seat.wire.close()

    def fall_behind(self, entries):
        """Be as pages are whose server went away before its last pushes arrived."""
        self.leave()
        self._failure = None
        for seat in self.seats:
            seat.seq = max(0, self.seq - entries)

    def choose(self):
        """A seat and its move."""
        if self.whim.random() < CHAT:
            return self.whim.choice(self.seats), json.encode({"move": "say", "text": self.whim.choice(REMARKS)})
        first = self.whim.randrange(len(self.seats))
        for seat in self.seats[first:] + self.seats[:first]:
            if commands := seat.your_move.commands():
                return seat, unescaped(self.whim.choice(commands) if self.whim.random() < ANY_BUTTON else commands[0])
        raise RuntimeError(f"Nobody has a move at a {self.booking.game} table, after entry {self.seq}.")

    def play(self):
        """A future that is done once the last seat has the move and its sender the answer, or raises `Refused`."""
        seat, move = self.choose()
        done = self.expect_entry()
        self.mover = seat
        request = b'{"id":"%032x","move":%s}' % (self.whim.getrandbits(128), move)
        self.sent_at = perf_counter()
        seat.wire.send(request)
        return done

    def expect_entry(self):
        if self._failure:
            raise self._failure
        self.seq += 1
        self._lacking = len(self.seats)
        self._done = asyncio.get_running_loop().create_future()
        return self._done

    def reached(self):
        self._lacking -= 1
        if not self._lacking:
            self.reached_at = perf_counter()
            if not self.mover:
                self._finish()

    def answered(self, refusal):
        self.mover = None
        if refusal:
            self.seq -= 1
            self._finish(Refused(refusal))
        elif not self._lacking:
            self._finish()

    def fail(self, error):
        self._failure = error
        self._finish(error)

    def _finish(self, error=None):
        if self._done and not self._done.done():
            self._done.set_exception(error) if error else self._done.set_result(None)
