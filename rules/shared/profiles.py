"""Who a character is, apart from the rules: pronouns, a portrait, answers to the game's questions, and private notes.

One entry holds a character's answers, and one a seat's notes on it. An edit overwrites that entry.
"""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Audience, Kind, Line, Who
from rules.core.table import Profile, Table
from rules.core.text import NAME_LIMIT, Name, Prose, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame, Question
from rules.engine.offers import Field
from rules.engine.record import Record
from rules.engine.revising import Revision
from rules.engine.rolls import DiceThrown
from rules.shared.writing.edits import Edit

LOOK = Question("look", "Look", "What do people notice first?")
BACKSTORY = Question("backstory", "Backstory", "What brought you to this?", long=True)
NOTES = "notes"  # the key of private notes, which no question may have
# Of the characters who have left play, the latest may still have words in the table's log.
ABSENT_FACES = 12
_STORED_PRONOUNS = re.compile(r'"pronouns":"(?:[^"\\]|\\.)*"')  # in the JSON of an `Introducing`


class Presented(Event, frozen=True, tag="presented"):
    """Sets a character's pronouns or portrait. It applies even while the character's making is undone."""

    who: Who
    seat: int  # the character's owner
    pronouns: str | None = None
    portrait: str | None = None
    lasting: bool = True  # false as part of making the character, which a GM can have thrown again

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        old = table.profiles.get(self.who.id, Profile())
        pronouns = old.pronouns if self.pronouns is None else self.pronouns
        portrait = old.portrait if self.portrait is None else self.portrait
        return replace(table, profiles={**table.profiles, self.who.id: Profile(pronouns, portrait, self.seat)})


class Described(Event, frozen=True, tag="described"):
    """An answer to one of the game's questions. The character's page shows it, and no line does."""

    lasting = True
    written = {"text": ""}
    who: Who
    key: str
    text: str = ""


class NotedPrivately(Event, frozen=True, tag="noted_privately"):
    """One seat's notes on a character. Exports drop an event whose only line is another's secret, as here."""

    lasting = True
    who: Who
    seat: int
    text: str = ""

    @property
    def key(self) -> str:
        return NOTES

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"You begin private notes on {self.who}.", Kind.TABLE, audience=Audience((self.seat,))),)


class Introducing(Command, frozen=True, kw_only=True):
    """A command that makes a character. It adds a `Prose` attribute for each question of its game's own."""

    pronouns: Name = ""
    look: Prose = ""
    backstory: Prose = ""

    def introduce(self, turn: Turn[Any], who: Who, questions: tuple[Question, ...]) -> None:
        if self.pronouns:
            turn.emit(Presented(who, turn.actor.seat, one_line(self.pronouns), lasting=False))
        turn.emit(*(Described(who, each.key, text) for each in questions if (text := getattr(self, each.key))))


def creation_fields(questions: tuple[Question, ...]) -> tuple[Field, ...]:
    fold = "Who are you? (optional)"
    asked = (Field(each.key, each.prompt, "prose", fold=fold) for each in questions)
    return Field("pronouns", "Pronouns", fold=fold), *asked


class ProfileCommand(Command, frozen=True):
    """Sent by the character's page, which has checked who is asking."""

    access = Access.SERVER
    while_paused = while_archived = True
    character: int

    def present(self, turn: Turn[Any], pronouns: str | None = None, portrait: str | None = None) -> None:
        who = turn.character(self.character).who
        turn.emit(Presented(who, turn.table.cast[who.id].owner, pronouns, portrait))


class SetPronouns(ProfileCommand, frozen=True, tag="set_pronouns"):
    edit: Edit

    def decide(self, turn: Turn[Any]) -> None:
        saved = turn.table.profiles.get(self.character, Profile()).pronouns
        pronouns = " or ".join(self.edit.onto(saved).splitlines())
        require(len(pronouns) <= NAME_LIMIT, f"Pronouns can be up to {NAME_LIMIT} characters long.")
        self.present(turn, pronouns=pronouns)


class SetPortrait(ProfileCommand, frozen=True, tag="set_portrait"):
    version: str

    def decide(self, turn: Turn[Any]) -> None:
        self.present(turn, portrait=self.version)


class RemovePortrait(ProfileCommand, frozen=True, tag="remove_portrait"):
    while_full = True
    version: str  # that its button was shown for

    def decide(self, turn: Turn[Any]) -> None:
        current = turn.table.profiles.get(self.character, Profile()).portrait
        require(current and current == self.version, "That portrait has been replaced or removed already.")
        self.present(turn, portrait="")


class BeginWriting(ProfileCommand, frozen=True, tag="begin_profile"):
    """Makes the entry that edits overwrite: for a seat's private notes, or with no seat for the answers."""

    seat: int = 0

    def decide(self, turn: Turn[Any]) -> None:
        who = turn.character(self.character).who
        turn.emit(NotedPrivately(who, self.seat) if self.seat else Described(who, LOOK.key))


class EditProfile(Revision, frozen=True, tag="edit_profile"):
    access = Access.SERVER
    while_archived = True
    edits: dict[str, Edit]  # by key

    def rewrite(self, turn: Turn[Any], record: Record) -> tuple[Event, ...]:
        events = list(record.events)
        held = {one.key: (at, one) for at, one in enumerate(events) if isinstance(one, Described | NotedPrivately)}
        who = next(event.who for _, event in held.values())
        for key, edit in self.edits.items():
            if key in held:
                place, event = held[key]
                events[place] = replace(event, text=edit.onto(event.text))
            else:
                events.append(Described(who, key, edit.typed))
        return tuple(events)


class EraseProfile(EditProfile, frozen=True, tag="erase_profile"):
    """An edit that only empties texts, and so is allowed when the campaign has no room left."""

    while_full = True


class ForgetProfile(Revision, frozen=True, tag="forget_profile"):
    """Erases replaced pronouns from an entry, or everything about a character whose making was undone."""

    access = Access.SERVER
    while_archived = while_full = True
    pronouns_only: bool = False

    def rewrite(self, turn: Turn[Any], record: Record) -> tuple[Event, ...]:
        def emptied(event: Event) -> Event:
            match event:
                case DiceThrown():
                    return replace(event, command=_STORED_PRONOUNS.sub('"pronouns":""', event.command))
                case Presented():
                    portrait = event.portrait if self.pronouns_only else event.portrait and ""
                    return replace(event, pronouns=event.pronouns and "", portrait=portrait)
                case Described() | NotedPrivately() if not self.pronouns_only:
                    return replace(event, text="")
            return event

        return tuple(map(emptied, record.events))


class Face(Struct, frozen=True):
    number: int
    name: str
    portrait: str


def faces(game: AnyGame, table: Table[Any]) -> tuple[Face, ...]:
    """What the table needs to draw its characters' portraits."""
    everyone = game.characters(table.play).values()
    absent = [one for one in everyone if not one.present][-ABSENT_FACES:]
    shown = [one for one in everyone if one.present] + absent
    return tuple([Face(one.id, one.name, table.profiles.get(one.id, Profile()).portrait) for one in shown])
