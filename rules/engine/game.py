"""What the table needs from a game. `rules.kit.game.KitGame` supplies the methods from a game's declarations."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Generic, TypeVar

from msgspec import Struct

from rules.core.sheets import C, Tie
from rules.core.table import Actor, Table
from rules.engine.commands import Command, Ruleset, S, Turn
from rules.engine.events import Event
from rules.engine.offers import Offer, Panel, Prompt, Section
from rules.engine.retelling import Retelling
from rules.engine.secret_deck import SecretDeck

V = TypeVar("V")
K = TypeVar("K", Command, Event)


def _tagged(base: type[K], modules: tuple[ModuleType, ...]) -> tuple[type[K], ...]:
    """The commands or events that these modules define. A class with no tag of its own is only a base."""
    return tuple(
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type)
        and issubclass(kind, base)
        and kind.__module__ == module.__name__
        and kind.__struct_config__.tag != kind.__name__
    )


class Question(Struct, frozen=True):
    """Something that a player may write about their character, at its making or on its page."""

    key: str  # stored with the answer
    label: str
    prompt: str
    long: bool = False


def nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(Ruleset[S, C], Generic[S, V, C]):
    """A game with state `S`, view `V` and characters `C`. Whatever is shown is made from the view alone."""

    slug: str  # also its folder in `templates/` and the name of its stylesheet
    title: str
    tagline: str
    reference: object = None  # what its rules page prints tables from
    questions: tuple[Question, ...] = ()

    start: Callable[[], S]
    # Raises a `Refusal` that names the first thing about a state that the rules forbid.
    check: Callable[[S], object] = nothing
    # The state without what a seat may not see, given whether that seat is a GM's.
    view: Callable[[S, bool], V]
    deck: SecretDeck | None = None  # if it has cards that not even a GM may see

    # What `board` is given in place of the view. It is worked out once for all the seats that share a view.
    layout: Callable[[V], Any] = lambda view: view
    board: Callable[[Any, Actor], tuple[Panel, ...]] = nothing
    crew: Callable[[V], tuple[Panel, ...]] = nothing  # a panel for each character at the table, from a player's view
    secrets: Callable[[V, str], tuple[Section, ...]] = nothing  # the GM's drawer, given what is picked in it
    gm_screen: Callable[[V], tuple[Section, ...]] = nothing  # each character at a glance, with nothing secret
    safety: Callable[[V], tuple[Offer, ...]] = nothing  # the game's own anonymous requests
    retelling: type[Retelling] = Retelling  # how the chronicle tells a night

    @property
    def commands(self) -> tuple[type[Command], ...]:
        return _tagged(Command, self.modules)

    @property
    def events(self) -> tuple[type[Event], ...]:
        return _tagged(Event, self.modules)

    @property
    @abstractmethod
    def modules(self) -> tuple[ModuleType, ...]:
        """Those that define the commands and events of its tables."""

    @abstractmethod
    def settle(self, turn: Turn[S]) -> None:
        """Ends every move, by dealing the suggestions that it calls for."""

    @abstractmethod
    def ties(self, character: C) -> tuple[Tie, ...]:
        """Those on its sheet."""

    @abstractmethod
    def prompt(self, view: V, actor: Actor) -> Prompt: ...

    @abstractmethod
    def sheet_tools(self, view: V, actor: Actor, shown: Iterable[C]) -> tuple[Section, ...]:
        """What a player may do at any time with those `shown` that they play. The last section makes another."""

    @abstractmethod
    def table_tools(self, table: Table[S], actor: Actor) -> tuple[Section, ...]:
        """A GM's oracle, ideas and roll tables. Nothing, for anyone else."""

    @abstractmethod
    def sheet_corrections(self, view: V, character: C) -> Section: ...

    @abstractmethod
    def corrections(self, view: V) -> tuple[Section, ...]:
        """Those that belong to no one character."""

    @abstractmethod
    def house_rules(self, view: V) -> tuple[Section, ...]: ...


AnyGame = Game[Any, Any, Any]
