"""Real dice, rolled at someone's desk and entered by a GM for that seat's next roll."""

from typing import Any

from msgspec.structs import replace

from rules.moves import Event
from rules.story import Kind, Line
from rules.table.state import Table


class PhysicalDiceUsed(Event, frozen=True, tag="physical_dice_used"):
    seat: int
    left: tuple[int, ...]

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, entered_dice={**table.entered_dice, self.seat: self.left})

    def tell(self) -> tuple[Line, ...]:
        return (Line("Rolled with physical dice.", Kind.ROLL),)
