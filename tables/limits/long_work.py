"""Long work goes in short steps, so that other tables never wait long behind it and its progress can be shown."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from itertools import islice
from operator import length_hint
from threading import Lock, get_ident
from typing import TypeVar

from django.db import connection, transaction

from rules.core.refusal import require

T = TypeVar("T")

# Is told a step's label, how many of its items are done, and how many there are.
Watcher = Callable[[str, int, int], None]

# For this long a thread computes before others have their turn, or a batch holds SQLite's one write lock.
TURN_SECONDS = 0.01
# A thread books as long as its last turn took, but no more than this many times its CPU: the rest was waiting.
SLOWEST = 2
# A writer that finds SQLite locked tries again at growing intervals. It cannot miss a gap this many times as long.
GAP = 2
LARGEST_BATCH = 250  # items
BATCH_SIZE = 500_000  # characters


class _Turns:
    """A turn is booked rather than held, so a thread that blocks during its own keeps no other waiting."""

    def __init__(self) -> None:
        self._lock, self._booked_until, self._booked_by = Lock(), 0.0, 0

    def wait(self, seconds: float, after_own: bool) -> None:
        """Book so many seconds, and sleep until they begin. Without `after_own`, a thread that is alone never does."""
        if connection.in_atomic_block:  # It may hold the very lock that others wait for.
            return
        with self._lock:
            now = time.monotonic()
            start = max(self._booked_until, now) if after_own or self._booked_by != get_ident() else now
            self._booked_until, self._booked_by = start + seconds, get_ident()
        time.sleep(start - now)

    def end_in(self, seconds: float) -> None:
        """Correct this thread's booking, now that it knows how long it needs."""
        with self._lock:
            others = 0.0 if self._booked_by == get_ident() else self._booked_until
            self._booked_until = max(others, time.monotonic() + seconds)


_interpreter, _database = _Turns(), _Turns()
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda label, done, total: None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def as_part(before: int, total: int) -> AbstractContextManager[None]:
    """Report the steps inside as a stretch of one longer run, of which so many are done already."""
    whole = _watcher.get()
    return watched_by(lambda label, done, _: whole(label, before + done, total))


def _report(label: str, done: int, total: int) -> None:
    if label and total:
        _watcher.get()(label, done, total)


def steps(items: Iterable[T], label: str = "", total: int = 0) -> Iterator[T]:
    """The same items. Threads take turns over them, so a move competes with one for the interpreter and not with all.

    With a label, progress is reported. `total` is for items that do not know how many they are.
    """
    total, began, used = total or length_hint(items), time.monotonic(), time.thread_time()
    _report(label, 0, total)
    for done, item in enumerate(items):
        if (taken := time.monotonic() - began) > TURN_SECONDS:
            _report(label, min(done, total - 1), total)
            _interpreter.wait(min(taken, SLOWEST * (time.thread_time() - used)), after_own=False)
            began, used = time.monotonic(), time.thread_time()
        yield item
    _report(label, total, total)


def draining(items: list[T], label: str = "") -> Iterator[T]:
    """As `steps`, and it empties the list. No other thread would run while a long one was freed whole."""
    items.reverse()
    return steps((items.pop() for _ in range(len(items))), label, len(items))


def joined(pieces: Iterable[bytes]) -> bytes:
    """Other threads run while a long join copies, but not while a `BytesIO` grows or a long list is freed."""
    remaining = iter(pieces)
    return b"".join(map(b"".join, iter(lambda: list(islice(remaining, LARGEST_BATCH)), [])))


def in_batches(
    items: Iterable[T], write: Callable[[list[T]], object], size_of: Callable[[T], int] = lambda item: 0
) -> None:
    """Hand `write` as many items at a time as it can store in one short transaction."""
    remaining, most, quickest = iter(items), 1, float("inf")
    while batch := list(_within_size(islice(remaining, most), size_of)):
        with short_transaction():
            began = time.perf_counter()
            write(batch)
            # Without the commit, which takes as long for one item as for many.
            held = time.perf_counter() - began
        # If a batch's queries take a whole turn however few its items, as on a distant database, it has twice that.
        quickest = min(quickest, held) if len(batch) > 1 else held
        most = max(min(round(len(batch) * max(TURN_SECONDS, 2 * quickest) / held), 2 * most, LARGEST_BATCH), 1)


@contextmanager
def short_transaction() -> Iterator[None]:
    """One of many. A gap follows its commit, in which the moves that it held up are saved."""
    _database.wait(TURN_SECONDS * (1 + GAP), after_own=True)
    with transaction.atomic():
        began = time.perf_counter()
        yield
    _database.end_in(min(time.perf_counter() - began, 10 * TURN_SECONDS) * GAP)
    checkpoint()


def leave_gap_after_commit() -> None:
    """Call it as a transaction begins whose `on_commit` work takes the write lock again."""
    began = time.perf_counter()
    transaction.on_commit(lambda: time.sleep(min(time.perf_counter() - began, 2 * TURN_SECONDS) * GAP))


def checkpoint() -> None:
    """Copy SQLite's write-ahead log into the database, which holds up no move. Otherwise a move would have to."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


@contextmanager
def one_at_a_time(lock: Lock, seconds: float, refusal: str) -> Iterator[None]:
    """For work that needs much memory. Raises the `Refusal` after waiting so long for its turn."""
    require(lock.acquire(timeout=seconds), refusal)
    try:
        yield
    finally:
        lock.release()


def _within_size(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[T]:
    size = 0
    for item in items:
        yield item
        if (size := size + size_of(item)) > BATCH_SIZE:
            return
