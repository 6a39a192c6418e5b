"""Commands, and the `Turn` in which one is decided."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from rules.core.dice import Dice
from rules.core.refusal import found
from rules.core.sheets import C, Sheet, SheetField, Status
from rules.core.story import Phases
from rules.core.table import Actor, Table
from rules.engine.events import Event

S = TypeVar("S")


class Access(Enum):
    """Who may send a command."""

    SEATED = auto()  # spectators too
    PLAYER = auto()  # players and GMs
    CHARACTER = auto()  # whoever plays the command's `character`
    GM = auto()
    SERVER = auto()  # a page that has made its own checks; never a socket


class Command(Struct, frozen=True, tag_field="move", forbid_unknown_fields=True, gc=False):
    access: ClassVar[Access]
    anonymous: ClassVar[bool] = False  # its entry records no seat
    while_paused: ClassVar[bool] = False
    while_archived: ClassVar[bool] = False
    while_full: ClassVar[bool] = False  # no quota on disk space refuses it: it pauses, archives, deletes or unseats

    def decide(self, turn: Turn[Any]) -> None:
        """Emit what happens, or raise a `Refusal`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset(ABC, Generic[S, C]):
    """The part of a game that commands may consult."""

    gm_title: str = "GM"
    fields: tuple[SheetField[C], ...] = ()
    phases: Callable[[S], Phases] = lambda state: Phases(1, ("Play",), "Play")
    # Every character there has been, given a state or a view. One that a move leaves alone must stay the same object.
    characters: Callable[[Any], Mapping[int, C]] = lambda state: state.characters
    # Sits a character out, retires it or brings it back, at any point of play, leaving nobody stuck.
    set_status: Callable[[Turn[S], int, Status], None]
    # A sentence on what a character would dodge by leaving play now, if anything. Only a GM may then take it out.
    unsettled: Callable[[S, C], str] = lambda state, character: ""
    # Starts a scene that the GM prepared, in any phase.
    set_scene: Callable[[Turn[S], str], None] | None = None

    @abstractmethod
    def sheet(self, character: C) -> Sheet: ...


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

    def character(self, number: int) -> Any:
        return found(self.game.characters(self.state).get(number), "There is no such character.")

    def emit(self, *events: Event) -> None:
        for event in events:
            self.table = event.apply_to(self.table)
            self.events.append(event)
