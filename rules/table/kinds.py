"""The commands and events that every table has."""

from rules.moves import Command, Event, kinds_in
from rules.table import campaign, cast, corrections, free_dice, people, physical, safety, seats, talk, threads, undo

_CONCEPTS = (campaign, cast, corrections, free_dice, people, physical, safety, seats, talk, threads, undo)

COMMANDS = kinds_in(Command, *_CONCEPTS)
EVENTS = kinds_in(Event, *_CONCEPTS)
