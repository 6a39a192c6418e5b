"""Rates on the hot path, kept in the worker's own memory and used from its event loop."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic, process_time

from django.conf import settings


class Pace:
    """A token bucket for each key, held as one number: the moment at which it will be full again."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._seconds_each: float = 1 / (per_second * settings.LIMIT_SCALE)
        self._depth = burst / per_second
        self._full_at: dict[Hashable, float] = {}
        self._forget_at = 1024

    def __len__(self) -> int:
        return len(self._full_at)

    def allows(self, key: Hashable) -> bool:
        """Spend one, unless there is none left."""
        if self._full_at.get(key, 0) + self._seconds_each - monotonic() > self._depth:
            return False
        self.spend(key)
        return True

    def spend(self, key: Hashable, amount: float = 1) -> float:
        """Spend even what is not there, and return the seconds until that debt is paid."""
        now = monotonic()
        if len(self._full_at) >= self._forget_at:
            self._full_at = {other: at for other, at in self._full_at.items() if at > now}
            self._forget_at = 1024 + 2 * len(self._full_at)
        full_at = self._full_at[key] = max(self._full_at.get(key, 0), now) + amount * self._seconds_each
        return max(full_at - now - self._depth, 0)


# By campaign and seat. A quick typist makes about one move a second.
MOVES = Pace(20, burst=200)
# Other workers are told of a seat's moves this many at a time, and count them too.
MOVES_A_REPORT = 20
# By campaign and seat. A frame counts once more for each FRAME_UNIT characters in it.
FRAMES = Pace(50, burst=1_000)
FRAME_UNIT = 2_000
FRAMES_TO_CONNECT = 10
# Five seconds' worth: a page that waited longer would reconnect, and have it all drawn again.
FRAMES_TO_DRAW = 250
# By household: pages, and sockets opened. A hall of fifty players reconnecting after a restart asks for a hundred.
REQUESTS = Pace(30, burst=2_000)

SOCKETS_A_SEAT = max(round(16 * settings.LIMIT_SCALE), 1)


@contextmanager
def drawing_for(seat: Hashable) -> Iterator[None]:
    """Each millisecond of the worker's time counts as a frame, up to `FRAMES_TO_DRAW`."""
    started = process_time()
    yield
    FRAMES.spend(seat, min((process_time() - started) * 1000, FRAMES_TO_DRAW))
