"""What a player writes as part of a move. It is an event of its own, so that undoing the move leaves it."""

from typing import Any

from rules.core.story import Line, Voice, Who, Writing
from rules.core.text import folded
from rules.engine.commands import Turn
from rules.engine.events import Event


class Wrote(Event, frozen=True, tag="wrote"):
    lasting = True
    written = {"text": ""}
    who: Who | None  # the character whom it is about
    text: str
    question: str = ""  # that it answers, as its writer was asked it
    narrated: bool = False  # in the narrator's voice, and not the character's
    seat: int = 0
    name: str = ""  # the writer's
    edited: bool = False

    def tell(self) -> tuple[Line, ...]:
        speaker = self.who.name if self.who and not self.narrated else ""
        voice, character = (Voice.CHARACTER, self.who.id) if self.who and speaker else (Voice.NARRATOR, 0)
        writing = Writing(voice, self.name, self.question, edited=self.edited, character=character)
        return (Line(self.text, speaker=speaker, writing=writing),) if self.text else ()


def record_answer(turn: Turn[Any], who: Who | None, question: str, text: str, narrated: bool = False) -> bool:
    """Logs the answer to an optional question, if there is one. Returns whether there was."""
    if not folded(text):
        return False
    turn.emit(Wrote(who, text, question, narrated, turn.actor.seat, turn.actor.name))
    return True
