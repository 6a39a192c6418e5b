"""What the events about one beast have in common."""

from msgspec.structs import replace

from rules.engine.events import GameEvent
from rules.engine.story import Die, Kind, Line, Who
from rules.nightbeasts.beast import STARVATION, Beast, Moment
from rules.nightbeasts.state import State


class BeastEvent(GameEvent[State], frozen=True):
    """Changes one beast and nothing else."""

    who: Who

    def change(self, beast: Beast) -> Beast:
        return beast

    def apply(self, state: State) -> State:
        return state.with_beasts(self.change(state.beasts[self.who.id]))


class BeastRoll(BeastEvent, frozen=True):
    """One of a beast's own moves, with dice. The board shows the latest."""

    reveals = True

    def verdict(self) -> str:
        """What it came to, in a few words."""
        raise NotImplementedError

    def story(self) -> Line:
        """What happened, which history keeps in view."""
        raise NotImplementedError

    def numbers(self) -> tuple[str, tuple[Die, ...]]:
        """The dice, in words and to be drawn, which history folds away."""
        raise NotImplementedError

    def tell(self) -> tuple[Line, ...]:
        words, dice = self.numbers()
        return self.story(), Line(words, Kind.ROLL, dice)

    def apply(self, state: State) -> State:
        beast, story = state.beasts[self.who.id], self.story()
        beast = self.change(beast)
        roll = Moment(self.who, self.verdict(), story.text, self.numbers()[1], story.tone)
        if beast.hunger == STARVATION:
            roll = replace(roll, verdict=f"{self.who} starves", tone="bad")
        beast = replace(beast, moves=beast.moves + 1, last_roll=roll, last_scene=state.scene.number)
        return replace(state.with_beasts(beast), last_roll=roll)
