"""The pause, and lines and veils. Nothing here records who pressed."""

from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section, by_name
from rules.engine.refusal import STALE, require
from rules.engine.story import Kind, Line
from rules.engine.table import Actor, Table
from rules.engine.text import Phrase, folded, isolated, one_line

BOUNDARY_LIMIT = 200


class Paused(Event, frozen=True, tag="paused"):
    lasting = True
    paused: bool

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, paused=self.paused, pauses=table.pauses + self.paused)

    def tell(self) -> tuple[Line, ...]:
        return (Line("Someone has paused the table." if self.paused else "Play goes on.", Kind.TABLE),)


class SafetyCommand(Command, frozen=True):
    access = Access.SEATED
    anonymous = while_paused = True


class Pause(SafetyCommand, frozen=True, tag="pause"):
    def decide(self, turn: Turn[Any]) -> None:
        require(not turn.table.paused, "The table is paused already.")
        turn.emit(Paused(True))


class Resume(SafetyCommand, frozen=True, tag="resume"):
    pause: int = 0  # the one that its button was shown for, so that a late press never ends a newer one

    def decide(self, turn: Turn[Any]) -> None:
        require(turn.table.paused, "The table is not paused.")
        require(self.pause in (0, turn.table.pauses), "Someone has paused the table again.")
        turn.emit(Paused(False))


def _without(table: Table[Any], text: str) -> Table[Any]:
    return replace(
        table,
        lines=tuple(line for line in table.lines if folded(line) != folded(text)),
        veils=tuple(veil for veil in table.veils if folded(veil) != folded(text)),
    )


class BoundarySet(Event, frozen=True, tag="boundary_set"):
    lasting = True
    text: str
    veil: bool

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        table = _without(table, self.text)
        if self.veil:
            return replace(table, veils=(*table.veils, self.text))
        return replace(table, lines=(*table.lines, self.text))

    def tell(self) -> tuple[Line, ...]:
        rule = "A new veil, to happen only off screen" if self.veil else "A new line, to stay out of the story"
        return (Line(f"{rule}: “{isolated(self.text)}”.", Kind.TABLE),)


class SetBoundary(SafetyCommand, frozen=True, tag="set_boundary"):
    """Anyone may turn a veil into a line, but never a line into a veil."""

    text: Phrase
    veil: bool

    def decide(self, turn: Turn[Any]) -> None:
        lines, veils = turn.table.lines, turn.table.veils
        require(self.text.strip(), "Name the subject first.")
        require(folded(self.text) not in map(folded, lines), "That is a line already.")
        require(not self.veil or folded(self.text) not in map(folded, veils), "That is a veil already.")
        require(len(lines + veils) < BOUNDARY_LIMIT, f"A table keeps at most {BOUNDARY_LIMIT} lines and veils.")
        turn.emit(BoundarySet(one_line(self.text), self.veil))


class BoundaryLifted(Event, frozen=True, tag="boundary_lifted"):
    lasting = True
    text: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _without(table, self.text)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"No longer a line or a veil: “{isolated(self.text)}”.", Kind.TABLE),)


class LiftBoundary(SafetyCommand, frozen=True, tag="lift_boundary"):
    access = Access.GM
    text: Phrase

    def decide(self, turn: Turn[Any]) -> None:
        require(self.text in turn.table.lines + turn.table.veils, STALE)
        turn.emit(BoundaryLifted(self.text))


def sections(table: Table[Any], actor: Actor, requests: tuple[Offer, ...]) -> tuple[Section, ...]:
    """`requests` are the game's own safety tools, such as redrawing a call."""
    # A pause moves no button, so that a second person's press cannot resume play.
    now = [Offer("safety-pause", (Button("Pause the table", Pause()),)), *requests]
    if table.paused:
        resume = Button("Resume play", Resume(table.pauses), tone="quiet", confirm="Is everyone ready to play on?")
        now.append(Offer("safety-resume", (resume,), text="The table is paused."))
    offers = [
        Offer(
            "boundary",
            (Button("Add a line", SetBoundary("", veil=False)), Button("Add a veil", SetBoundary("", veil=True))),
            fields=(Field("text", "Subject"),),
        )
    ]
    if actor.is_gm and (subjects := table.lines + table.veils):
        lift = Button("Take it off", LiftBoundary(subjects[0]), confirm="Has the whole table agreed?")
        which = Field("text", "Line or veil", "select", by_name(subjects))
        offers.append(Offer("lift-boundary", (lift,), "Take one off the list", fields=(which,), folded=True))
    return (
        Section(
            "safety-requests",
            "Right now",
            tuple(now),
            "Nobody is told who pressed, and nobody needs a reason.",
        ),
        Section(
            "boundaries",
            "Lines and veils",
            tuple(offers),
            "A line stays out of the story. A veil happens only off screen. Both are added without a name.",
            items=(*(f"Line: {line}" for line in table.lines), *(f"Veil: {veil}" for veil in table.veils)),
        ),
    )
