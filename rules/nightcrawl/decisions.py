"""What every move by a character, and every event about one, has in common."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.story import Who
from rules.core.text import listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.nightcrawl.state import Character, City, State


def changed(state: State, *characters: Character) -> State:
    return replace(state, characters=state.characters | {character.id: character for character in characters})


def character_in(city: City, number: int) -> Character:
    return found(city.characters.get(number), "There is no such character.")


def key(name: str, character: Character) -> str:
    """An offer's key, which lasts as long as the character's open decision."""
    return f"{name}-{character.id}-{character.decision}"


class CharacterEvent(GameEvent[State], frozen=True):
    who: Who

    def changes(self, character: Character) -> dict[str, Any]:
        return {}

    def apply(self, state: State) -> State:
        character = state.characters[self.who.id]
        changes = self.changes(character)
        return changed(state, replace(character, **changes)) if changes else state


class Suggestible(CharacterEvent, frozen=True):
    """An event whose words are nobody's own if its field `suggested` says that the table offered them."""

    def own_words(self) -> dict[str, str]:
        return {} if getattr(self, "suggested", False) else super().own_words()


class CarEvent(GameEvent[State], frozen=True):
    """Happens to everyone in a car."""

    car: tuple[Who, ...]  # the driver first

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {}

    def apply(self, state: State) -> State:
        occupants = (state.characters[who.id] for who in self.car)
        return changed(state, *(replace(occupant, **self.changes(occupant)) for occupant in occupants))

    def about(self) -> tuple[int, ...]:
        return tuple(who.id for who in self.car)

    def they(self, one: str, many: str) -> str:
        return f"{listed(self.car)} {one if len(self.car) == 1 else many}"


def car(city: City, character: Character) -> tuple[Who, ...]:
    return tuple(occupant.who for occupant in city.car_of(character))


class Decided(CharacterEvent, frozen=True, tag="decided"):
    """Closes a decision, so that a second answer to it is refused."""

    decision: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"decision": self.decision + 1}


class Decision(Command, frozen=True):
    """A player's answer to the decision that is open for one of their characters."""

    access = Access.CHARACTER
    character: int
    decision: int

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require(character.playing, f"{character.who} is {character.status}.")
        require(character.decision == self.decision and self.is_open(turn.state, character), STALE)
        turn.emit(Decided(character.who, self.decision))
        self.answer(turn, character)

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        raise NotImplementedError

    def answer(self, turn: Turn[State], character: Character) -> None:
        raise NotImplementedError
