"""Commands, and the turn that carries one command to its events."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from types import ModuleType
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from rules.engine.dice import Dice
from rules.engine.events import Event
from rules.engine.sheets import Sheet, Status
from rules.engine.story import Phases
from rules.engine.table import Actor, Table

S = TypeVar("S")
C = TypeVar("C")
K = TypeVar("K", bound=Struct)


class Access(Enum):
    """Who may send a command."""

    SEATED = auto()  # spectators too
    PLAYER = auto()  # players and GMs
    CHARACTER = auto()  # whoever plays the command's `character`
    GM = auto()
    SERVER = auto()  # a page that has made its own checks; never a socket


class Command(Struct, frozen=True, tag_field="move", forbid_unknown_fields=True):
    access: ClassVar[Access]
    anonymous: ClassVar[bool] = False  # its entry records no seat
    while_paused: ClassVar[bool] = False
    while_archived: ClassVar[bool] = False

    def decide(self, turn: Turn[Any]) -> None:
        """Emit what happens, or raise a `Refusal`."""
        raise NotImplementedError


class Ruleset(Protocol[S, C]):
    """The part of a game that commands may consult."""

    gm_title: str  # what it calls whoever runs the table

    def phases(self, state: S) -> Phases: ...

    def characters(self, state: S) -> Mapping[int, C]:
        """Every character there has been. One that a move left alone is the same object after it."""

    def sheet(self, character: C) -> Sheet: ...

    def unsettled(self, state: S, character: int) -> str:
        """A sentence on what this character would dodge by leaving play now, if anything. Only a GM may let it."""

    def set_status(self, turn: Turn[S], character: int, status: Status) -> None:
        """Sit a character out, retire it or bring it back, at any point of play, leaving nobody stuck."""


class Turn(Generic[S]):
    """One command being decided. Each event takes effect as it is emitted; a refusal discards them all."""

    def __init__(self, game: Ruleset[S, Any], table: Table[S], actor: Actor, dice: Dice) -> None:
        self.game = game
        self.table = table
        self.actor = actor
        self.dice = dice
        self.events: list[Event] = []

    @property
    def state(self) -> S:
        return self.table.play

    def emit(self, *events: Event) -> None:
        for event in events:
            self.table = event.apply_to(self.table)
            self.events.append(event)


def kinds_in(base: type[K], *modules: ModuleType) -> tuple[type[K], ...]:
    """The tagged commands or events that these modules define."""
    return tuple(
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type)
        and issubclass(kind, base)
        and kind.__module__ == module.__name__
        and kind.__struct_config__.tag != kind.__name__
    )
