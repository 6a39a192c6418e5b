"""A character in terms that any game shares, for rosters, history and print."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct


class Status(StrEnum):
    PLAYING = "playing"
    AWAY = "sitting out"
    RETIRED = "retired"
    REMOVED = "removed from play"
    DEAD = "dead"


class Tie(Struct, frozen=True):
    """A relationship. Its name is unique within the sheet."""

    name: str
    standing: str
    over: bool = False


class Sheet(Struct, frozen=True):
    """Holds nothing secret."""

    name: str
    kind: str  # "Stringer", "Mature"
    status: Status
    summary: str  # one short line for a roster
    values: Mapping[str, int | str]  # by label, in the order of the printed sheet
    ties: tuple[Tie, ...] = ()


class Chart(Struct, frozen=True):
    """A whole-number value of the sheet that history draws over time."""

    label: str  # its key in `Sheet.values`
    title: str
    ticks: tuple[tuple[int, str], ...] = ()  # a fixed axis, bottom to top; with none, the axis fits the data
    # A place rather than an amount: drawn a night at a time, and put into words by its ticks.
    route: bool = False
