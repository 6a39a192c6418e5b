"""Commands that carry a beast's count of moves, so that one sent late or twice is refused."""

from rules.core.refusal import STALE, found, require
from rules.engine.commands import Access, Command
from rules.nightbeasts.beast import Beast, Stakes
from rules.nightbeasts.state import Phase, State


def _open_stakes(beast: Beast, moves: int) -> tuple[Beast, Stakes]:
    require(beast.moves == moves, STALE)
    return beast, found(beast.stakes, STALE)


class BeastCommand(Command, frozen=True):
    """Sent by the beast's player."""

    access = Access.CHARACTER
    character: int
    moves: int

    def ready(self, state: State) -> Beast:
        """The beast, if it is free to begin a move."""
        beast = state.in_play(self.character)
        require(state.phase is Phase.NIGHT, "The beasts can do nothing until the GM begins the night.")
        require(beast.moves == self.moves, STALE)
        require(beast.stakes is None, f"{beast.who} has stakes on the table. Roll or back out first.")
        return beast

    def open_stakes(self, state: State) -> tuple[Beast, Stakes]:
        return _open_stakes(state.in_play(self.character), self.moves)


class StakesCommand(Command, frozen=True):
    """Changes the stakes of a beast that the sender need not play."""

    access = Access.GM
    beast: int
    moves: int

    def open_stakes(self, state: State) -> tuple[Beast, Stakes]:
        return _open_stakes(state.in_play(self.beast), self.moves)

    def peril(self, state: State) -> tuple[Beast, Stakes]:
        """For what the GM can also say of a beast that has no stakes open."""
        beast = state.in_play(self.beast)
        require(state.phase is Phase.NIGHT and beast.moves == self.moves, STALE)
        return beast, beast.peril
