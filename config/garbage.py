"""When a worker collects garbage, since every table waits while it does.

Python's own schedule goes by allocations, of which a move makes thousands, though it leaves no cycles. That costs a
busy worker a tenth of its time, and stalls a full one for a second every few minutes.
"""

import asyncio
import gc
import sys
from time import monotonic

# Each new object is looked at once, if it is still alive by then. Pages' cycles are mostly found here.
SECONDS_BETWEEN_SWEEPS = 0.1
SWEEPS_BETWEEN_COUNTS = 100
# Everything is looked at only when the heap has grown this much, or has been left this long.
GROWTH = 1.5
SECONDS_AT_MOST = 60 * 60


async def collect_for_ever() -> None:
    gc.disable()
    gc.collect()
    gc.freeze()  # the program itself
    while True:
        limit, deadline = sys.getallocatedblocks() * GROWTH, monotonic() + SECONDS_AT_MOST
        while sys.getallocatedblocks() <= limit and monotonic() < deadline:
            for _ in range(SWEEPS_BETWEEN_COUNTS):
                await asyncio.sleep(SECONDS_BETWEEN_SWEEPS)
                gc.collect(0)
        gc.collect()
