"""Rate limits for moves, frames and requests. Each worker counts in its own memory, from its event loop."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic, process_time

from django.conf import settings


class TokenBuckets:
    """A token bucket for each key, held as one number: the moment at which it will be full again."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._seconds_each: float = 1 / (per_second * settings.LIMIT_SCALE)
        self._depth = burst / per_second
        self._full_at: dict[Hashable, float] = {}
        self._prune_at = 1024

    def __len__(self) -> int:
        return len(self._full_at)

    def allows(self, key: Hashable) -> bool:
        """Take one token, unless there is none left."""
        if self._full_at.get(key, 0) + self._seconds_each - monotonic() > self._depth:
            return False
        self.spend(key)
        return True

    def spend(self, key: Hashable, amount: float = 1) -> float:
        """Take tokens, going into debt if need be. Returns the seconds until the debt is paid."""
        now = monotonic()
        if len(self._full_at) >= self._prune_at:
            self._full_at = {other: at for other, at in self._full_at.items() if at > now}
            self._prune_at = 1024 + 2 * len(self._full_at)
        full_at = self._full_at[key] = max(self._full_at.get(key, 0), now) + amount * self._seconds_each
        return max(full_at - now - self._depth, 0)


# By campaign and seat. A quick typist makes about one move a second.
MOVES = TokenBuckets(20, burst=200)
# Other workers are told of a seat's moves this many at a time, and count them too.
MOVES_A_REPORT = 20
# By campaign and seat. A frame counts once more for each FRAME_UNIT characters in it.
FRAMES = TokenBuckets(50, burst=1_000)
FRAME_UNIT = 2_000
FRAMES_TO_CONNECT = 10
# The most that one render is charged. It is five seconds' worth: after a longer wait the page would reconnect.
FRAMES_TO_DRAW = 250
# By household: pages, and sockets opened. A hall of fifty players reconnecting after a restart asks for a hundred.
REQUESTS = TokenBuckets(30, burst=2_000)

SOCKETS_A_SEAT = max(round(16 * settings.LIMIT_SCALE), 1)


@contextmanager
def drawing_for(seat: Hashable) -> Iterator[None]:
    """Charge a seat one frame for each millisecond of CPU that the block takes, up to `FRAMES_TO_DRAW`."""
    started = process_time()
    yield
    FRAMES.spend(seat, min((process_time() - started) * 1000, FRAMES_TO_DRAW))
