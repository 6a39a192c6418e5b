"""A yes-or-no oracle. One die answers, and a second can add an "and" or a "but"."""

from typing import Annotated, Any

from msgspec import Meta

from rules.core.story import Line
from rules.core.text import Phrase, isolated, one_line, percent
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section
from rules.kit.roll_tables.rolling import roll_lines

# By how many faces of the first die say yes.
ODDS = {5: "Very likely", 4: "Likely", 3: "Even", 2: "Unlikely", 1: "Very unlikely"}
_ANSWERS = {
    (True, ""): "Yes.",
    (True, "and"): "Yes, and more than that.",
    (True, "but"): "Yes, but there is a catch.",
    (False, ""): "No.",
    (False, "and"): "No, and far from it.",
    (False, "but"): "No, but something comes close.",
}


class OracleAsked(Event, frozen=True, tag="oracle_asked"):
    lasting = reveals = True
    written = {"question": ""}
    name: str
    question: str
    odds: int
    yes: bool
    turn: str = ""  # "and" or "but"
    secret: bool = False

    def tell(self) -> tuple[Line, ...]:
        question = f" “{isolated(self.question)}”" if self.question else ""
        asked = f"{isolated(self.name)} asks the oracle{question} ({ODDS[self.odds].lower()}):"
        return roll_lines(self.name, f"{asked} {_ANSWERS[self.yes, self.turn]}", self.secret)


class AskOracle(Command, frozen=True, tag="ask_oracle"):
    access = Access.GM
    question: Phrase = ""
    odds: Annotated[int, Meta(ge=1, le=5)] = 3
    secret: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        # Physical dice are kept for the game's next roll.
        answer, twist = turn.dice.secret_die(), turn.dice.secret_die()
        yes, more = answer > 6 - self.odds, {1: "but", 6: "and"}.get(twist, "")
        turn.emit(OracleAsked(turn.actor.name, one_line(self.question), self.odds, yes, more, self.secret))


_CHOICES = tuple(Choice(faces, f"{label} ({percent(faces, 6)})") for faces, label in ODDS.items())
_FORM = Offer(
    "oracle",
    (Button("Ask", AskOracle()), Button("Ask in secret", AskOracle(secret=True), tone="quiet")),
    fields=(Field("question", "Question (optional)"), Field("odds", "Chance of a yes", "select", _CHOICES)),
)
SECTION = Section("oracle", "Oracle", (_FORM,), folded=True)
