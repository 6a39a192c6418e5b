"""What the World does at the table. Its pages are rows, and none of their words is in the state."""

from typing import Any

from msgspec.structs import replace

from rules.core.table import Table
from rules.core.text import Prose
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.shared.writing.prose import record_answer


class WorldChanged(Event, frozen=True, tag="world_changed"):
    """Tells open tables to read the World again. A change that only GMs can see makes none."""

    lasting = True
    dropped: tuple[int, ...] = ()  # threads whose pages were deleted, so that play does not bring them back

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        closed = {n: replace(table.threads[n], progress="closed") for n in self.dropped if n in table.threads}
        threads = table.threads | closed if closed else table.threads
        return replace(table, world_changes=table.world_changes + 1, threads=threads)


class ChangeWorld(Command, frozen=True, tag="change_world"):
    access = Access.SERVER
    while_paused = while_full = True
    dropped: tuple[int, ...] = ()

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(WorldChanged(self.dropped))


class PlayScene(Command, frozen=True, tag="play_scene"):
    """Starts a prepared scene. In a game that has no scenes of its own, the GM narrates it."""

    access = Access.GM
    text: Prose

    def decide(self, turn: Turn[Any]) -> None:
        if turn.game.set_scene:
            turn.game.set_scene(turn, self.text)
        else:
            record_answer(turn, None, "", self.text, narrated=True)
