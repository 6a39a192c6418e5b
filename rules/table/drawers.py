"""The drawers beside the table. A seat is sent one only while it has it open."""

from typing import Any

from rules.game import AnyGame
from rules.offers import Section
from rules.table.state import Actor, Table


def drawers(game: AnyGame, table: Table[Any], actor: Actor) -> tuple[tuple[str, str], ...]:
    """The key and title of each drawer that this seat may open. The same for as long as its role is."""
    return (("corrections", "Corrections"), ("house-rules", "House rules")) if actor.is_gm else ()


def contents(game: AnyGame, table: Table[Any], actor: Actor, drawer: str) -> tuple[Section, ...]:
    if drawer not in dict(drawers(game, table, actor)):
        return ()
    view = game.view(table.play, actor.is_gm)
    return game.corrections(view) if drawer == "corrections" else game.house_rules(view)
