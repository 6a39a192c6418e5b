"""Sitting out, retiring and coming back."""

from typing import Any

from rules.engine.commands import Turn
from rules.engine.sheets import Status
from rules.engine.story import Line
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.play import cars
from rules.nightcrawl.play.character import require_free_name
from rules.nightcrawl.state import Character, State


class StatusChanged(CharacterEvent, frozen=True, tag="status_changed"):
    status: Status

    def changes(self, character: Character) -> dict[str, Any]:
        return {"status": self.status, "decision": character.decision + 1}

    def tell(self) -> tuple[Line, ...]:
        does = {
            Status.PLAYING: "is back behind the wheel",
            Status.AWAY: "sits out",
            Status.RETIRED: "hangs up the keys",
        }
        return (Line(f"{self.who} {does.get(self.status, f'is {self.status}')}."),)

    def confined(self) -> bool:
        return self.status is not Status.RETIRED  # which frees the name for someone else


def unsettled(state: State, character: Character) -> str:
    return "" if cars.can_leave(state, character) else f"Dice are down for {character.who}'s car."


def set_status(turn: Turn[State], number: int, status: Status) -> None:
    character = turn.state.characters[number]
    if character.status is Status.RETIRED:
        require_free_name(turn.state, character.name)
    cars.leave(turn, character)
    turn.emit(StatusChanged(character.who, status))
