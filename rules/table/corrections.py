"""The record that goes with every change a GM makes by hand."""

from rules.moves import Event
from rules.offers import Field
from rules.story import Kind, Line, Who
from rules.text import isolated

REASON = Field("reason", "Reason (optional)")


class Corrected(Event, frozen=True, tag="corrected"):
    """Tells of a correction or a changed house rule. The events emitted with it make the change."""

    by: str
    what: str  # "Vic's cash"
    before: str
    after: str
    reason: str = ""
    who: Who | None = None

    def tell(self) -> tuple[Line, ...]:
        change = f"{isolated(self.by)} changed {self.what} from {self.before or 'none'} to {self.after or 'none'}."
        return (Line(f"{change} Reason: {self.reason}" if self.reason else change, Kind.CORRECTION),)

    def confined(self) -> bool:
        return False
