"""What a game gives the table."""

from collections.abc import Collection
from typing import Any, Protocol, TypeVar

from rules.engine.cards import Card
from rules.engine.commands import Command, Ruleset
from rules.engine.events import Event
from rules.engine.offers import Offer, Panel, Prompt, Section
from rules.engine.sheets import SheetField
from rules.engine.table import Actor

S = TypeVar("S")
V = TypeVar("V")
C = TypeVar("C")


class Game(Ruleset[S, C], Protocol[S, V, C]):
    """A game with state `S`, view `V` and characters `C`. Whatever is shown is made from the view alone."""

    slug: str  # also its folder in `templates/` and the name of its stylesheet
    title: str
    tagline: str
    commands: tuple[type[Command], ...]
    events: tuple[type[Event], ...]
    fields: tuple[SheetField[C], ...]

    def __hash__(self) -> int: ...

    def start(self) -> S: ...

    def check(self, state: S) -> None:
        """Raise a `Refusal` that names the first thing about this state that the rules forbid."""

    def view(self, state: S, gm: bool) -> V:
        """The state without what this kind of seat may not see."""

    def unseen(self, state: S) -> tuple[Collection[Card], Collection[Card]]:
        """The undrawn cards, and those lying face down that not even a GM may see."""

    def board(self, view: V, actor: Actor) -> tuple[Panel, ...]: ...

    def crew(self, view: V) -> tuple[Panel, ...]:
        """A panel for each character at the table."""

    def prompt(self, view: V, actor: Actor) -> Prompt: ...

    def sheet_tools(self, view: V, actor: Actor) -> tuple[Section, ...]:
        """What a player may do with their own characters at any time, making another included."""

    def corrections(self, view: V) -> tuple[Section, ...]: ...

    def house_rules(self, view: V) -> tuple[Section, ...]: ...

    def secrets(self, view: V) -> tuple[Section, ...]:
        """The GM's closed drawer. Empty in a game that keeps no secrets for a GM."""

    def safety(self, view: V) -> tuple[Offer, ...]:
        """The game's own anonymous requests."""


AnyGame = Game[Any, Any, Any]
