"""How an event is told. The log, history, search and recaps all show these lines and nothing else."""

import re
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from rules.core.cards import Card
from rules.core.text import isolated


class Who(Struct, frozen=True, array_like=True):
    """A character's number and name, stored in an event so that its lines can be made without the state."""

    id: int
    name: str

    def __str__(self) -> str:
        return isolated(self.name)


class Die(Struct, frozen=True):
    face: int
    sides: int = 6
    mark: Literal["", "success", "miss", "dropped"] = ""
    colour: Literal["plain", "red", "black"] = "plain"
    # False when the die is shown again (the one kept beside a re-roll), so that statistics count it once.
    fresh: bool = True


class Kind(StrEnum):
    CHAPTER = "chapter"  # a night or a phase begins or ends
    STORY = "story"  # what a recap keeps
    ROLL = "roll"  # dice, folded away in history
    DETAIL = "detail"  # bookkeeping of play, folded away in history
    TALK = "talk"
    CAPTION = "caption"  # a night's title or summary, the premise or an epilogue
    CORRECTION = "correction"
    TABLE = "table"  # seats, house rules and safety


class Audience(Struct, frozen=True):
    """The only readers of a secret line."""

    seats: tuple[int, ...] = ()
    gms: bool = False


class Voice(StrEnum):
    CHARACTER = "character"  # or, for a GM, an NPC
    NARRATOR = "narrator"
    TALK = "talk"


INLINE_DICE = re.compile(r"\[\[([^\[\]\n]{1,500})\]\]")


class InlineRoll(Struct, frozen=True):
    """Dice rolled inside a text, which holds "[[notation]]" in their place."""

    notation: str
    dice: tuple[Die, ...]
    result: int
    outcome: str  # "7, from 3 and 4"


class Writing(Struct, frozen=True):
    """Marks a line as wholly someone's own words, which are shown as prose."""

    voice: Voice
    by: str = ""  # the writer's name, if it was stored
    question: str = ""  # that the words answer
    action: bool = False  # they go on from the speaker's name, as after /me
    rolls: tuple[InlineRoll, ...] = ()
    edited: bool = False
    character: int = 0  # whose portrait stands beside words in a character's voice


class Source(Struct, frozen=True):
    """Where the log stores the words that a line shows, so that they can be edited or deleted."""

    seq: int
    event: int  # its index in the entry
    field: str
    author: int  # a seat, or 0 if that is not known
    refilable: bool = False  # as talk or as story

    @property
    def path(self) -> str:
        return f"{self.seq}/{self.event}/{self.field}"


class Line(Struct, frozen=True):
    """Whole sentences of plain text that make sense without the dice and cards drawn beside them."""

    text: str
    kind: Kind = Kind.STORY
    dice: tuple[Die, ...] = ()
    cards: tuple[Card, ...] = ()
    tone: Literal["", "good", "bad"] = ""
    # A name shown before the text, for words that someone said or wrote.
    speaker: str = ""
    audience: Audience | None = None
    struck: bool = False  # an undo took back what it tells
    writing: Writing | None = None
    source: Source | None = None  # added by the entry


class Phases(Struct, frozen=True):
    night: int
    names: tuple[str, ...]
    current: str
