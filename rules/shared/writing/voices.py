"""The voices in which a seat may write."""

from typing import Any

from msgspec import Struct

from rules.core.sheets import PRESENT
from rules.core.table import Actor, Role, Table, players
from rules.engine.commands import Ruleset
from rules.engine.offers import Choice

# The values of a form's `voice`. A character's is "character:3".
TALK, NARRATOR, NPC = "talk", "narrator", "npc"


class Offered(Struct, frozen=True):
    voices: tuple[Choice, ...]
    first: str  # until the seat chooses


def own_characters(game: Ruleset[Any, Any], table: Table[Any], actor: Actor) -> dict[str, Any]:
    """A seat's characters, keyed by the value of their voice. Those who have left play come last."""
    characters = [game.characters(table.play)[number] for number in actor.characters]
    return {f"character:{one.id}": one for one in sorted(characters, key=lambda one: one.status not in PRESENT)}


def offered(game: Ruleset[Any, Any], table: Table[Any], actor: Actor) -> Offered:
    voices = [Choice(TALK, "Talk")]
    if actor.role is Role.SPECTATOR:
        return Offered(tuple(voices), TALK)
    own = own_characters(game, table, actor)
    voices += [Choice(voice, one.name) for voice, one in own.items() if one.status in PRESENT]
    voices += [Choice(NARRATOR, "Narrator"), *([Choice(NPC, "NPC")] if actor.is_gm else [])]
    return Offered(tuple(voices), NARRATOR if len(players(table)) == 1 else TALK)
