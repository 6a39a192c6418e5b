"""How the kit's commands reach what the game being played has declared."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from rules.engine.commands import Turn

if TYPE_CHECKING:  # `rules.kit.game` imports the modules that define these commands.
    from rules.kit.game import KitGame


def game_of(turn: Turn[Any]) -> KitGame[Any, Any, Any]:
    return cast("KitGame[Any, Any, Any]", turn.game)
