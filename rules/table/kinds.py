"""The commands and events that every table has."""

from rules.moves import Command, Event, kinds_in
from rules.table import (
    campaign,
    cast,
    corrections,
    deck,
    free_dice,
    lending,
    notes,
    people,
    physical,
    roles,
    safety,
    seats,
    talk,
    threads,
    undo,
)

_PEOPLE = (campaign, cast, lending, roles, seats)
_GM_HAND = (corrections, notes, people, physical, threads, undo)
_TOOLS = (deck, free_dice, safety, talk)

COMMANDS = kinds_in(Command, *_PEOPLE, *_GM_HAND, *_TOOLS)
EVENTS = kinds_in(Event, *_PEOPLE, *_GM_HAND, *_TOOLS)
