"""The message box: story, talk, whispers and slash commands. What begins as a command is never said aloud."""

import re
from typing import Any

from msgspec.structs import replace

from rules.core.refusal import found, require
from rules.core.story import Audience, InlineRoll, Kind, Line, Voice, Who, Writing
from rules.core.table import Actor, Role
from rules.core.text import Name, Prose, folded, from_first_visible, isolated, listed, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.shared.free_dice import roll_freely
from rules.shared.writing.inline_dice import roll_inline
from rules.shared.writing.recipients import read_whisper
from rules.shared.writing.voices import NARRATOR, NPC, TALK, own_characters

ROLL = ("roll", "r")
SECRET_ROLL = ("secret", "sr", "gmroll", "gr")
WHISPER = ("whisper", "w")
VOICES = ("me", "ic", "narrate", "ooc")
COMMANDS = "The commands are /me, /ic, /narrate, /ooc, /roll 2d6, /secret 2d6 and /w Name message."

# A backslash counts only before a known command: it is a common slip, and \o/ is not one.
_COMMAND = re.compile(
    rf"(?:[/／]\s*|\\(?=(?:{'|'.join(ROLL + SECRET_ROLL + WHISPER + VOICES)})\s))([a-zａ-ｚ]*)(.*)", re.I | re.S
)


class Said(Event, frozen=True, tag="said"):
    lasting = refilable = True
    written = {"text": ""}
    seat: int
    name: str
    text: str
    voice: Voice = Voice.TALK
    who: Who | None = None
    npc: str = ""
    action: bool = False
    rolls: tuple[InlineRoll, ...] = ()
    edited: bool = False

    @property
    def chosen_voice(self) -> str:
        """The value of the `voice` field that would choose this message's voice."""
        return f"character:{self.who.id}" if self.who else NPC if self.npc else self.voice.value

    def tell(self) -> tuple[Line, ...]:
        if not self.text:
            return _dice_alone(self.name, self.rolls)
        speaker = self.name if self.voice is Voice.TALK else self.who.name if self.who else self.npc
        character = self.who.id if self.who else 0
        writing = Writing(self.voice, self.name, "", self.action, self.rolls, self.edited, character)
        kind = Kind.TALK if self.voice is Voice.TALK else Kind.STORY
        return (Line(self.text, kind, speaker=speaker, writing=writing),)

    def in_voice(self, turn: Turn[Any], author: Actor, voice: str, npc: str) -> "Said":
        plain = replace(self, who=None, npc="")
        if voice == TALK:
            return replace(plain, voice=Voice.TALK)
        require(turn.actor.role is not Role.SPECTATOR, "Spectators can watch and talk, but not write the story.")
        if voice == NARRATOR:
            return replace(plain, voice=Voice.NARRATOR, action=False)
        if voice == NPC:
            require(turn.actor.is_gm, f"Only the {turn.game.gm_title} can speak as an NPC.")
            require(npc, "Name the NPC who speaks, beside the voices.")
            return replace(plain, voice=Voice.CHARACTER, npc=one_line(npc))
        own = own_characters(turn.game, turn.table, author)
        character = found(own.get(voice), "You have no such character to speak as. Choose another voice.")
        return replace(plain, voice=Voice.CHARACTER, who=Who(character.id, character.name))


class Whispered(Event, frozen=True, tag="whispered"):
    lasting = True
    written = {"text": ""}
    seat: int
    name: str
    text: str
    to_seats: tuple[int, ...]
    to_names: tuple[str, ...]
    rolls: tuple[InlineRoll, ...] = ()
    edited: bool = False

    def tell(self) -> tuple[Line, ...]:
        audience = Audience((self.seat, *self.to_seats))
        if not self.text:
            return _dice_alone(self.name, self.rolls, audience)
        speaker = f"{isolated(self.name)} whispers to {listed(map(isolated, self.to_names))}"
        writing = Writing(Voice.TALK, self.name, rolls=self.rolls, edited=self.edited)
        return (Line(self.text, Kind.TALK, speaker=speaker, audience=audience, writing=writing),)

    def reworded(self, field: str, text: str) -> Event:
        # With no line left, nothing would keep it out of an export, so it forgets whom it was for.
        whisper = self if text or self.rolls else replace(self, to_seats=(), to_names=())
        return replace(whisper, text=text, edited=True)


def _dice_alone(name: str, rolls: tuple[InlineRoll, ...], audience: Audience | None = None) -> tuple[Line, ...]:
    """The rolls of a deleted message, which stay in the log."""
    return tuple(
        Line(f"{isolated(name)} rolls {roll.notation}: {roll.outcome}.", Kind.ROLL, roll.dice, audience=audience)
        for roll in rolls
    )


class Say(Command, frozen=True, tag="say"):
    access = Access.SEATED
    while_paused = True
    text: Prose
    voice: Name = TALK
    npc: Name = ""

    def decide(self, turn: Turn[Any]) -> None:
        text = self.text.strip()
        command = _COMMAND.match(from_first_visible(text))
        if command is None:
            return self._say(turn, text, self.voice)
        word, rest = folded(command[1]), command[2].strip()
        if word in VOICES:
            return self._say(turn, rest, self._voice_after(turn, word), action=word == "me")
        if word in WHISPER:
            hearers, message = read_whisper(turn, rest)
            names = tuple(turn.table.seats[seat].name for seat in hearers)
            message, rolls = _with_dice(turn, message)
            return turn.emit(Whispered(turn.actor.seat, turn.actor.name, message, hearers, names, rolls))
        require(word in ROLL + SECRET_ROLL, f"Nothing was sent. {COMMANDS}")
        require(not turn.table.paused, "The table is paused.")
        return roll_freely(turn, rest, secret=word in SECRET_ROLL)

    def _say(self, turn: Turn[Any], text: str, voice: str, action: bool = False) -> None:
        require(text, "Type a message first.")
        text, rolls = _with_dice(turn, text)
        said = Said(turn.actor.seat, turn.actor.name, text, action=action, rolls=rolls)
        turn.emit(said.in_voice(turn, turn.actor, voice, self.npc))

    def _voice_after(self, turn: Turn[Any], word: str) -> str:
        if word in ("narrate", "ooc"):
            return NARRATOR if word == "narrate" else TALK
        if self.voice not in (TALK, NARRATOR):
            return self.voice
        voice = next(iter(own_characters(turn.game, turn.table, turn.actor)), None)
        voice = voice or (NPC if turn.actor.is_gm and self.npc else TALK if word == "me" else None)
        return found(voice, "Nothing was sent: you have no character to speak as. Choose a voice, or use /narrate.")


def _with_dice(turn: Turn[Any], text: str) -> tuple[str, tuple[InlineRoll, ...]]:
    text, rolls = roll_inline(text, turn.dice.source)
    require(not (rolls and turn.table.paused), "The table is paused, so no dice can be rolled.")
    return text, rolls
