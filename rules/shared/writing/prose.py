"""What a player writes as part of a move. It is an event of its own, so that undoing the move leaves it."""

from rules.engine.events import Event
from rules.engine.story import Line, Who


class Wrote(Event, frozen=True, tag="wrote"):
    lasting = True
    who: Who
    text: str

    def tell(self) -> tuple[Line, ...]:
        return (Line(self.text, speaker=self.who.name),)
