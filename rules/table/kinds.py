"""The commands and events that every table has."""

from rules.moves import Command, Event, kinds_in
from rules.table import campaign, cast, corrections, people, physical, seats, threads, undo

_CONCEPTS = (campaign, cast, corrections, people, physical, seats, threads, undo)

COMMANDS = kinds_in(Command, *_CONCEPTS)
EVENTS = kinds_in(Event, *_CONCEPTS)
