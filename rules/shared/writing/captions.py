"""What frames the story: a night's title and summary, the premise, and epilogues. None is in the state."""

from enum import StrEnum
from typing import Any

from rules.core.refusal import require
from rules.core.story import Kind, Line, Voice, Who, Writing
from rules.core.text import NAME_LIMIT, Prose, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event


class Part(StrEnum):
    TITLE = "title"
    SUMMARY = "summary"
    PREMISE = "premise"
    EPILOGUE = "epilogue"


class Captioned(Event, frozen=True, tag="captioned"):
    lasting = True
    written = {"text": ""}
    seat: int
    name: str
    part: Part
    text: str
    night: int = 0  # of a title or summary
    who: Who | None = None  # of an epilogue, unless it is the whole campaign's
    edited: bool = False

    @property
    def label(self) -> str:
        if self.night:
            return f"The {self.part} of night {self.night}"
        return f"An epilogue for {self.who}" if self.who else f"The {self.part}"

    def tell(self) -> tuple[Line, ...]:
        writing = Writing(Voice.NARRATOR, self.name, self.label, edited=self.edited)
        return (Line(self.text, Kind.CAPTION, writing=writing),) if self.text else ()

    def reworded(self, field: str, text: str) -> Event:
        return super().reworded(field, _fitted(self.part, text))


class WriteCaption(Command, frozen=True, tag="write_caption"):
    access = Access.PLAYER
    while_paused = while_archived = True
    part: Part
    text: Prose
    night: int = 0
    about: int = 0  # a character

    def decide(self, turn: Turn[Any]) -> None:
        actor, night, who = turn.actor, 0, None
        require(self.text, f"Write the {self.part} first.")
        if self.part in (Part.TITLE, Part.SUMMARY):
            night = self.night
            require(0 < night <= turn.game.phases(turn.state).night, "That night has not been played.")
        elif self.part is Part.EPILOGUE and self.about:
            who = turn.character(self.about).who
            own = turn.table.cast[self.about].owner == actor.seat
            require(own or actor.is_gm, f"Only {who}'s player or the {turn.game.gm_title} can write that epilogue.")
        else:
            require(actor.is_gm, f"Only the {turn.game.gm_title} can write the campaign's {self.part}.")
        turn.emit(Captioned(actor.seat, actor.name, self.part, _fitted(self.part, self.text), night, who))


def _fitted(part: Part, text: str) -> str:
    if part is not Part.TITLE:
        return text
    require(len(one_line(text)) <= NAME_LIMIT, f"A title can be up to {NAME_LIMIT} characters long.")
    return one_line(text)
