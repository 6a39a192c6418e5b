"""What the referee logs about the dice of a move, whatever the game."""

from typing import Any

from msgspec.structs import replace

from rules.core.story import Kind, Line
from rules.core.table import Table
from rules.core.text import listed
from rules.engine.events import Event


class DiceThrown(Event, frozen=True, tag="dice_thrown"):
    """Stores a move that rolled in the open, so that a GM can have it made again with other dice."""

    seat: int
    faces: tuple[int, ...]
    command: str  # as JSON; replaying the log never reads it

    def confined(self) -> bool:
        return True


def with_entered(table: Table[Any], seat: int, faces: tuple[int, ...]) -> Table[Any]:
    entered = {**table.entered_dice, seat: faces}
    return replace(table, entered_dice={number: dice for number, dice in entered.items() if dice})


class PhysicalDiceUsed(Event, frozen=True, tag="physical_dice_used"):
    seat: int
    left: tuple[int, ...]
    lasting: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        """Nothing is left over if entering the dice has been undone."""
        return with_entered(table, self.seat, self.left) if self.seat in table.entered_dice else table

    def tell(self) -> tuple[Line, ...]:
        left = f" Still entered for the next roll: {listed(self.left)}." if self.left else ""
        return (Line(f"Rolled with physical dice.{left}", Kind.ROLL),)
