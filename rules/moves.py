"""Commands ask, events record, and a turn carries one command to its events."""

from __future__ import annotations

from enum import Enum, auto
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice
from rules.story import Line, Who
from rules.table.state import Actor, Table

if TYPE_CHECKING:
    from rules.game import Game

S = TypeVar("S")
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


class Event(Struct, frozen=True, tag_field="event", forbid_unknown_fields=True):
    """An outcome, stored for good under its tag. Applying it never rolls or consults a rule."""

    reveals: ClassVar[bool] = False  # rolls, draws or shows something, so only a GM may undo it
    final: ClassVar[bool] = False  # no undo reaches it, or any move before it; it cannot be `confined`
    lasting: ClassVar[bool] = False  # outlives an undo, so it must not depend on any event that does not

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return table

    def tell(self) -> tuple[Line, ...]:
        """All that any reader ever learns of this event."""
        return ()

    def about(self) -> tuple[int, ...]:
        """The characters in whose history it belongs."""
        who = getattr(self, "who", None)
        return (who.id,) if isinstance(who, Who) else ()

    def confined(self) -> bool:
        """Whether it changes, and rests on, only the characters it is about: others' moves can be undone past it."""
        return bool(self.about())


class GameEvent(Event, Generic[S], frozen=True):
    """An event that changes only the game's own state."""

    def apply(self, state: S) -> S:
        return state

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, play=self.apply(table.play))


class Turn(Generic[S]):
    """One command being decided. Each event takes effect as it is emitted; a refusal discards them all."""

    def __init__(self, game: Game[S, Any, Any], table: Table[S], actor: Actor, dice: Dice) -> None:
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
