"""What a campaign remembers of dealing from its content tables. `rules.kit.dealing` does the dealing."""

from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

S = TypeVar("S")

WEIGHT_LIMIT = 1_000


class ContentLine(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A line of a content table. A game subclasses this for lines that carry more."""

    text: str
    weight: Annotated[int, Meta(ge=1, le=WEIGHT_LIMIT)] = 1
    when: tuple[str, ...] = ()  # tags that must all hold: "road|arrived" is either, and "!alone" is its absence
    themes: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()  # for a printed line that is lined out
    key: str = ""  # the text that it first had, so that a reworded line does not count as new


class Holding(Struct, frozen=True, array_like=True):
    """A line on offer."""

    key: str
    moment: str
    fills: dict[str, str] = {}


class Amendment(Struct, frozen=True):
    """A group's own lines for one of the game's tables."""

    lines: tuple[ContentLine, ...]
    replaces: bool = False


class RollTable(Struct, frozen=True):
    """A table that a GM wrote."""

    title: str
    lines: tuple[ContentLine, ...]


class Dealer(Struct, frozen=True, omit_defaults=True):
    seed: int = 0
    dealt: dict[str, tuple[str, ...]] = {}  # by table, the keys of its lines, each once, the latest last
    held: dict[str, Holding] = {}  # by slot
    amendments: dict[str, Amendment] = {}  # by table
    # Copies of the table's, since a game's screens are made from its view alone.
    lines: tuple[str, ...] = ()
    veils: tuple[str, ...] = ()


class Dealing(Struct, frozen=True, kw_only=True):
    """The base of the state and view of a game that deals content."""

    dealer: Dealer = Dealer()


def with_dealer(state: S, **changes: Any) -> S:
    return replace(state, dealer=replace(state.dealer, **changes)) if isinstance(state, Dealing) else state
