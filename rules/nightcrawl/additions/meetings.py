"""Cars that come to one call meet there."""

from rules.core.story import Line, Who
from rules.core.text import listed
from rules.engine.commands import Turn
from rules.kit.dealing import Cue, draw
from rules.nightcrawl.content import MEETINGS
from rules.nightcrawl.decisions import CarEvent, car
from rules.nightcrawl.state import Call, Character, City, State


class CarsMet(CarEvent, frozen=True, tag="cars_met"):
    """`car` is the one that arrives. The others are only named, so that they can still undo their own moves."""

    others: tuple[Who, ...]
    call: int
    question: str  # for a scene between two; a crowd is asked none

    def tell(self) -> tuple[Line, ...]:
        text = f"{self.they('finds', 'find')} {listed(self.others)} already at the scene."
        return (Line(f"{text} {self.question}".strip()),)


def others_at(city: City, character: Character, call: Call) -> tuple[Who, ...]:
    """Those who have come to this call in other cars."""
    own = car(city, character)
    there = (one for one in city.crew if one.attended == call.number and one.playing)
    return tuple(one.who for one in there if one.who not in own)


def meet_others(turn: Turn[State], driver: Character, call: Call) -> None:
    if others := others_at(turn.state, driver, call):
        question = draw(turn, Cue(MEETINGS)).text if len(others) == 1 else ""
        turn.emit(CarsMet(car(turn.state, driver), others, call.number, question))
