"""The record that goes with every change a GM makes by hand."""

from collections.abc import Callable
from typing import Any, TypeVar

from rules.core.refusal import require
from rules.core.story import Kind, Line, Who
from rules.core.text import Phrase, isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer

T = TypeVar("T")

REASON = Field("reason", "Reason (optional)")


class Corrected(Event, frozen=True, tag="corrected"):
    """Tells of a correction or a changed house rule. The events emitted with it make the change."""

    written = {"reason": ""}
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


class Correction(Command, frozen=True, kw_only=True):
    access = Access.GM
    reason: Phrase = ""


def log_correction(
    turn: Turn[Any],
    what: str,
    before: T,
    after: T,
    reason: str = "",
    who: Who | None = None,
    words: Callable[[T], str] = str,
) -> None:
    """Refuses a change that is none. The values are compared, not their `words`, since two can read alike."""
    require(before != after, "That is how it is already.")
    turn.emit(Corrected(turn.actor.name, f"{who}'s {what}" if who else what, words(before), words(after), reason, who))


def correction_form(key: str, title: str, buttons: tuple[Button, ...], *fields: Field, text: str = "") -> Offer:
    return Offer(f"correct-{key}", buttons, title, text, (*fields, REASON), folded=True)
