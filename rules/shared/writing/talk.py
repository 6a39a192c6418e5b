"""The message box: chat, whispers and slash commands. What begins as a command is never said aloud."""

import re
from typing import Any

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.refusal import require
from rules.engine.story import Audience, Kind, Line
from rules.engine.text import Prose, folded, from_first_visible, isolated, listed
from rules.shared.free_dice import roll_freely
from rules.shared.writing.addressing import addressed

ROLL = ("roll", "r")
SECRET_ROLL = ("secret", "sr", "gmroll", "gr")
WHISPER = ("whisper", "w")
COMMANDS = "The commands are /roll 2d6, /secret 2d6 and /w Name message."

# A backslash counts only before a known command: it is a common slip, and \o/ is not one.
_COMMAND = re.compile(
    rf"(?:[/／]\s*|\\(?=(?:{'|'.join(ROLL + SECRET_ROLL + WHISPER)})\s))([a-zａ-ｚ]*)(.*)", re.I | re.S
)


class Said(Event, frozen=True, tag="said"):
    lasting = True
    seat: int
    name: str
    text: str

    def tell(self) -> tuple[Line, ...]:
        return (Line(self.text, Kind.TALK, speaker=self.name),)


class Whispered(Event, frozen=True, tag="whispered"):
    lasting = True
    seat: int
    name: str
    text: str
    to_seats: tuple[int, ...]
    to_names: tuple[str, ...]

    def tell(self) -> tuple[Line, ...]:
        speaker = f"{isolated(self.name)} whispers to {listed(map(isolated, self.to_names))}"
        return (Line(self.text, Kind.TALK, speaker=speaker, audience=Audience((self.seat, *self.to_seats))),)


class Say(Command, frozen=True, tag="say"):
    access = Access.SEATED
    while_paused = True
    text: Prose

    def decide(self, turn: Turn[Any]) -> None:
        text = self.text.strip()
        require(text, "Type a message first.")
        command = _COMMAND.match(from_first_visible(text))
        if command is None:
            turn.emit(Said(turn.actor.seat, turn.actor.name, text))
            return
        word, rest = folded(command[1]), command[2].strip()
        if word in WHISPER:
            hearers, message = addressed(turn, rest)
            names = tuple(turn.table.seats[seat].name for seat in hearers)
            turn.emit(Whispered(turn.actor.seat, turn.actor.name, message, hearers, names))
            return
        require(word in ROLL + SECRET_ROLL, f"Nothing was sent. {COMMANDS}")
        require(not turn.table.paused, "The table is paused.")
        roll_freely(turn, rest, secret=word in SECRET_ROLL)
