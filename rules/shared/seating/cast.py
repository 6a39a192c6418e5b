"""Who plays which character."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Who
from rules.core.table import Casting, Profile, Table
from rules.core.text import one_line
from rules.engine.commands import Turn
from rules.engine.events import Event

CHARACTER_LIMIT = 500


class CharacterClaimed(Event, frozen=True, tag="character_claimed"):
    who: Who
    seat: int

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        left = table.profiles.get(self.who.id)  # by a character with this number whose making was undone
        if left and left.owner != self.seat:
            table = replace(table, profiles={**table.profiles, self.who.id: Profile()})
        return replace(table, cast={**table.cast, self.who.id: Casting(self.seat)})


def claim(turn: Turn[Any], name: str) -> Who:
    """Number a new character and give it to the mover's seat."""
    require(name, "A character needs a name.")
    require(len(turn.table.cast) < CHARACTER_LIMIT, f"A campaign holds at most {CHARACTER_LIMIT} characters.")
    who = Who(max(turn.table.cast, default=0) + 1, one_line(name))
    turn.emit(CharacterClaimed(who, turn.actor.seat))
    return who
