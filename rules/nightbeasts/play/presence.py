"""Leaving play and coming back."""

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.sheets import PRESENT, Status
from rules.core.story import Kind, Line
from rules.engine.commands import Turn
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


def at_rest(beast: Beast, keeps_sleep: bool = False) -> Beast:
    """The beast with no decision left open, unless it is the condition to sleep off."""
    resting = replace(beast, stakes=None, harms=(), question=None, rested=beast.rested and keeps_sleep)
    return beast if resting == beast else resting


class BeastStatusChanged(BeastEvent, frozen=True, tag="beast_status_changed"):
    status: Status
    night: int
    keeps: bool = False  # whether the warning and the failure die of dropped stakes stay on the beast

    def change(self, beast: Beast) -> Beast:
        left_on = 0 if self.status is Status.PLAYING else self.night
        looming = beast.peril if self.keeps else beast.looming
        return replace(at_rest(beast), status=self.status, left_on=left_on, looming=looming, last_roll=None)

    def apply(self, state: State) -> State:
        """A beast that comes back is no longer shown with the roll that starved it."""
        outdated = self.status is Status.PLAYING and state.last_roll and state.last_roll.who.id == self.who.id
        state = state.led_by(self.change(state.beasts[self.who.id]))
        return replace(state, last_roll=None) if outdated else state

    def tell(self) -> tuple[Line, ...]:
        line = _TOLD[self.status]
        return (replace(line, text=f"{self.who} {line.text}"),)

    def confined(self) -> bool:
        return self.status in PRESENT  # any other frees the name for someone else


def become(turn: Turn[State], beast: Beast, status: Status) -> None:
    turn.emit(BeastStatusChanged(beast.who, status, turn.state.night, keeps=True))


def require_room(state: State, name: str, remedy: str = "Pick another.") -> None:
    """Refuse unless one more beast, of this name, can join those present."""
    require(not state.present(name), f"A beast of that name is already at the table. {remedy}")
    present = sum(beast.present for beast in state.beasts.values())
    require(present < PRESENT_LIMIT, f"The table holds {PRESENT_LIMIT} beasts at once. Retire one first.")


def pending_ruling(beast: Beast) -> str:
    return f"The GM has yet to rule on a condition for {beast.who}." if beast.harms else ""


def set_status(turn: Turn[State], number: int, status: Status) -> None:
    beast = turn.state.beasts[number]
    if beast.status is Status.RETIRED:
        require_room(turn.state, beast.name, "The GM can rename either under Corrections.")
    become(turn, beast, status)
