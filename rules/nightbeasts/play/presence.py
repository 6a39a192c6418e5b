"""Leaving play and coming back."""

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.refusal import require
from rules.engine.sheets import PRESENT, Status
from rules.engine.story import Kind, Line
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.state import State

PRESENT_LIMIT = 60  # more than one for each seat at a full table

_TOLD = {
    Status.PLAYING: Line("is back in play.", Kind.STORY),
    Status.AWAY: Line("sits out.", Kind.DETAIL),
    Status.RETIRED: Line("withdraws into the dark, and is retired.", Kind.STORY),
    Status.REMOVED: Line("breaks under three conditions, and is removed from play.", Kind.STORY, tone="bad"),
    Status.DEAD: Line("starves to death. The Hunger has eaten everything else.", Kind.STORY, tone="bad"),
}


def undecided(beast: Beast) -> bool:
    return bool(beast.stakes or beast.harms)


def at_rest(beast: Beast, keeps_sleep: bool = False) -> Beast:
    """The beast with no decision left open, unless it is the condition to sleep off."""
    rested = beast.rested and keeps_sleep
    return replace(beast, stakes=None, harms=(), rested=rested) if undecided(beast) or rested != beast.rested else beast


class BeastStatusChanged(BeastEvent, frozen=True, tag="beast_status_changed"):
    status: Status
    night: int

    def change(self, beast: Beast) -> Beast:
        return replace(at_rest(beast), status=self.status, left_on=0 if self.status is Status.PLAYING else self.night)

    def tell(self) -> tuple[Line, ...]:
        line = _TOLD[self.status]
        return (replace(line, text=f"{self.who} {line.text}"),)

    def confined(self) -> bool:
        return self.status in PRESENT  # any other frees the name for someone else


def become(turn: Turn[State], beast: Beast, status: Status) -> None:
    turn.emit(BeastStatusChanged(beast.who, status, turn.state.night))


def require_room(state: State, name: str) -> None:
    """Refuse unless one more beast, of this name, can join those present."""
    require(not state.present(name), "A beast of that name is already at the table.")
    present = sum(beast.present for beast in state.beasts.values())
    require(present < PRESENT_LIMIT, f"The table holds {PRESENT_LIMIT} beasts at once. Retire one first.")


def unsettled(state: State, beast: Beast) -> str:
    warned = any(harm.warned for harm in beast.harms)
    return f"The GM has yet to rule on a condition for {beast.who}." if warned else ""


def set_status(turn: Turn[State], number: int, status: Status) -> None:
    beast = turn.state.beasts[number]
    if beast.status is Status.RETIRED:
        require_room(turn.state, beast.name)
    become(turn, beast, status)
