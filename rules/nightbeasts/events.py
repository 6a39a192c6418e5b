"""What the events about one beast have in common."""

from msgspec.structs import replace

from rules.core.story import Line, Who
from rules.engine.events import GameEvent
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.rolls import LastRoll
from rules.nightbeasts.state import State


class BeastEvent(GameEvent[State], frozen=True):
    """Changes one beast and nothing else."""

    who: Who

    def change(self, beast: Beast) -> Beast:
        return beast

    def apply(self, state: State) -> State:
        if self.lasting and self.who.id not in state.beasts:  # the beast's making has been undone
            return state
        return state.with_beasts(self.change(state.beasts[self.who.id]))


class BeastRoll(BeastEvent, frozen=True):
    """One of a beast's own moves, with dice. The state keeps the latest, which the board puts into words."""

    reveals = True

    def remembered(self) -> LastRoll:
        raise NotImplementedError

    def story(self) -> Line:
        """What happened, without the dice."""
        raise NotImplementedError

    def numbers(self) -> Line:
        """The dice and a sentence that reads them out."""
        raise NotImplementedError

    def tell(self) -> tuple[Line, ...]:
        return self.story(), self.numbers()

    def apply(self, state: State) -> State:
        beast, roll = self.change(state.beasts[self.who.id]), self.remembered()
        beast = replace(beast, moves=beast.moves + 1, last_roll=roll, last_scene=state.scene.number)
        return replace(state.led_by(beast), last_roll=roll, scene=replace(state.scene, rolls=state.scene.rolls + 1))
