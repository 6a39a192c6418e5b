"""The pause, and lines and veils. Nothing here records who pressed."""

from typing import Any

from msgspec.structs import replace

from rules.core.dealer import with_dealer
from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line
from rules.core.table import Actor, Table
from rules.core.text import Phrase, folded, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section, by_name
from rules.shared.themes import THEMES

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
    while_full = True

    def decide(self, turn: Turn[Any]) -> None:
        require(not turn.table.paused, "The table is paused already.")
        turn.emit(Paused(True))


class Resume(SafetyCommand, frozen=True, tag="resume"):
    while_full = True
    pause: int  # the one that its button was shown for, so that a late press never ends a newer one

    def decide(self, turn: Turn[Any]) -> None:
        require(turn.table.paused, "The table is not paused.")
        require(self.pause == turn.table.pauses, "Someone has paused the table again.")
        turn.emit(Paused(False))


def _with_boundary(table: Table[Any], text: str, *, line: bool = False, veil: bool = False) -> Table[Any]:
    """The table with this subject as a line, as a veil, or as neither."""
    lines = tuple(other for other in table.lines if folded(other) != folded(text)) + (text,) * line
    veils = tuple(other for other in table.veils if folded(other) != folded(text)) + (text,) * veil
    return replace(table, lines=lines, veils=veils, play=with_dealer(table.play, lines=lines, veils=veils))


class BoundarySet(Event, frozen=True, tag="boundary_set"):
    lasting = True
    text: str
    veil: bool

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _with_boundary(table, self.text, line=not self.veil, veil=self.veil)

    def tell(self) -> tuple[Line, ...]:
        rule = "A new veil, to happen only off screen" if self.veil else "A new line, to stay out of the story"
        return (Line(f"{rule}: “{isolated(self.text)}”.", Kind.TABLE),)


class SetBoundary(SafetyCommand, frozen=True, tag="set_boundary"):
    """Anyone may turn a veil into a line, but never a line into a veil."""

    text: Phrase
    veil: bool
    themes: tuple[str, ...] = ()

    def decide(self, turn: Turn[Any]) -> None:
        ticked = [theme.label for key, theme in THEMES.items() if key in self.themes]
        subjects = list(filter(None, (*ticked, one_line(self.text))))
        require(subjects, "Tick a theme or name the subject first.")
        for text in subjects:
            if folded(text) not in map(folded, turn.table.lines + (turn.table.veils if self.veil else ())):
                turn.emit(BoundarySet(text, self.veil))
        already = "line" if folded(subjects[0]) in map(folded, turn.table.lines) else "veil"
        require(turn.events, f"That is a {already} already.")
        listed = len(turn.table.lines + turn.table.veils)
        require(listed <= BOUNDARY_LIMIT, f"A table keeps at most {BOUNDARY_LIMIT} lines and veils.")


class BoundaryLifted(Event, frozen=True, tag="boundary_lifted"):
    lasting = True
    text: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return _with_boundary(table, self.text)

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
    themes = tuple(Choice(key, theme.label) for key, theme in THEMES.items())
    offers = [
        Offer(
            "boundary",
            (Button("Add a line", SetBoundary("", veil=False)), Button("Add a veil", SetBoundary("", veil=True))),
            fields=(
                Field("themes", "Common themes", "checks", themes, fold="Tick common themes"),
                Field("text", "Subject"),
            ),
        )
    ]
    if actor.is_gm and (subjects := table.lines + table.veils):
        lift = Button("Take it off", LiftBoundary(subjects[0]), confirm="Has the whole table agreed?")
        which = Field("text", "Line or veil", "select", by_name(subjects))
        after = "To take it out of the log as well, then use “Erase an old name” under Seats, My seat."
        offers.append(Offer("lift-boundary", (lift,), "Take one off the list", after, (which,), folded=True))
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
            "A line stays out of the story, and is never suggested. A veil happens only off screen, and is marked. "
            "Both are added without a name.",
            items=(*(f"Line: {line}" for line in table.lines), *(f"Veil: {veil}" for veil in table.veils)),
        ),
    )
