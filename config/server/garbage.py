"""Collects garbage by the clock, so that the pauses, which every table waits for, stay short.

Python's thresholds count objects made less those freed, and a move frees as many as it makes. None would be reached
until every table's state and screens counted as young, and they would then all be gone through in one pause.
"""

import asyncio
import gc
import sys
from itertools import count

SECONDS_BETWEEN = 0.1
# A full collection goes through every table, so it waits until the heap has grown this much since the last.
GROWTH = 1.5
TURNS_BETWEEN_WEIGHINGS = 50


async def collect_for_ever() -> None:
    gc.collect()
    gc.freeze()  # Later collections skip the program's own objects.
    gc.disable()
    try:
        blocks = sys.getallocatedblocks()
        for turn in count(1):
            await asyncio.sleep(SECONDS_BETWEEN)
            if turn % TURNS_BETWEEN_WEIGHINGS or sys.getallocatedblocks() < blocks * GROWTH:
                gc.collect(1)
            else:
                gc.collect()
                blocks = sys.getallocatedblocks()
    finally:
        gc.enable()
