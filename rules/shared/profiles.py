"""Who a character is, apart from the rules: pronouns, a portrait, and what its player has written about it."""

from typing import Any

from msgspec import Struct

from rules.engine.game import AnyGame
from rules.engine.table import Profile, Table

# Of the characters who have left play, the latest may still have words in the table's log.
ABSENT_FACES = 12


class Face(Struct, frozen=True):
    number: int
    name: str
    portrait: str


def faces(game: AnyGame, table: Table[Any]) -> tuple[Face, ...]:
    """What the table needs to draw its characters' portraits."""
    everyone = game.characters(table.play).values()
    absent = [one for one in everyone if not one.present][-ABSENT_FACES:]
    shown = [one for one in everyone if one.present] + absent
    return tuple([Face(one.id, one.name, table.profiles.get(one.id, Profile()).portrait) for one in shown])
