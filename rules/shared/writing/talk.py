"""The message box: chat, whispers and slash commands. What begins as a command is never said aloud."""

import re
from typing import Any

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.refusal import Refusal, require
from rules.engine.sheets import PRESENT, Status
from rules.engine.story import Audience, Kind, Line
from rules.engine.table import Role, at_table, played_by
from rules.engine.text import NAME_LIMIT, Prose, folded, from_first_visible, isolated, listed
from rules.shared.free_dice import roll_freely

ROLL = ("roll", "r")
SECRET_ROLL = ("secret", "sr", "gmroll", "gr")
WHISPER = ("whisper", "w")
COMMANDS = "The commands are /roll 2d6, /secret 2d6 and /w Name message."

# A backslash counts only before a known command: it is a common slip, and \o/ is not one.
_COMMAND = re.compile(rf"(?:[/／]\s*|\\(?=(?:{'|'.join(ROLL + SECRET_ROLL + WHISPER)})\s))([a-z]*)(.*)", re.I | re.S)
_QUOTED = re.compile(r"""["“„«](.+?)["”“»][\s:,]*(.*)""", re.S)
_NAME_END = re.compile(r"(?<=\S)(?:\s*[:,]|\s|$)")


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
        word, rest = command[1].lower(), command[2].strip()
        if word in WHISPER:
            _whisper(turn, rest)
            return
        require(word in ROLL + SECRET_ROLL, f"Nothing was sent. {COMMANDS}")
        require(not turn.table.paused, "The table is paused.")
        roll_freely(turn, rest, secret=word in SECRET_ROLL)


def _whisper(turn: Turn[Any], typed: str) -> None:
    seats = at_table(turn.table)
    names: dict[str, tuple[int, ...]] = {folded(seat.name): (number,) for number, seat in seats.items()}
    gms = tuple(number for number, seat in seats.items() if seat.role is Role.GM)
    titles = dict.fromkeys(("gm", folded(turn.game.gm_title)), gms)
    # Of two names that are spelt alike, a character's gives way.
    everyone = _players_by_character(turn) | titles | names
    unknown = f"Nothing was sent. Begin a whisper with a name: {listed((s.name for s in seats.values()), 'or')}."
    if quoted := _QUOTED.match(typed):
        hearers, text = everyone.get(folded(quoted[1]), ()), quoted[2]
    else:
        hearers, text = _addressed(typed.removeprefix("@"), [*everyone.items(), *titles.items()])
    require(hearers, unknown)
    require(text, "Nothing was sent. Put your message after the name.")
    turn.emit(Whispered(turn.actor.seat, turn.actor.name, text, hearers, tuple(seats[n].name for n in hearers)))


def _players_by_character(turn: Turn[Any]) -> dict[str, tuple[int, ...]]:
    """Those out of play count too, or their names would be read as someone else's."""
    players = played_by(turn.table)
    sheets = {number: turn.game.sheet(each) for number, each in turn.game.characters(turn.state).items()}
    hearers: dict[str, tuple[int, ...]] = {}
    for number, sheet in sorted(sheets.items(), key=lambda pair: pair[1].status in PRESENT):
        part = turn.table.cast[number]
        has_player = sheet.status is Status.PLAYING or players[number] in (part.owner, part.player)
        hearers[folded(sheet.name)] = (players[number],) if has_player else ()
    return hearers


def _addressed(typed: str, known: list[tuple[str, tuple[int, ...]]]) -> tuple[tuple[int, ...], str]:
    """Whom a whisper opens with, by whole name or its first words, and the rest. A wrong guess would be a leak."""
    readings: list[tuple[tuple[int, ...], str]] = []
    for end in _NAME_END.finditer(typed):
        if end.start() > 2 * NAME_LIMIT:
            break
        opening, text, punctuated = folded(typed[: end.start()]), typed[end.end() :].strip(), bool(end[0].strip())
        whole = {hearers for name, hearers in known if name == opening}
        partial = {hearers for name, hearers in known if name.startswith(opening + " ")}
        if whole and punctuated:
            readings = [(hearers, text) for hearers in whole]
        else:
            readings += [(hearers, text) for hearers in whole | partial]
    if len({hearers for hearers, _ in readings}) > 1:
        raise Refusal('Nothing was sent: that name could mean two people. Put it in quotes: /w "Name" message.')
    return readings[-1] if readings else ((), "")
