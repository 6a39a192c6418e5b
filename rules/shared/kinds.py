"""The modules that define the commands and events that every table has."""

from rules.engine import rolls, undo
from rules.shared import corrections, deck, free_dice, imports, physical, safety
from rules.shared.seating import campaign, cast, lending, roles, seats
from rules.shared.writing import notes, people, prose, talk, threads

_PEOPLE = (campaign, cast, lending, roles, seats)
_GM_HAND = (corrections, notes, people, physical, threads, undo)
_TOOLS = (deck, free_dice, imports, prose, rolls, safety, talk)

MODULES = (*_PEOPLE, *_GM_HAND, *_TOOLS)
