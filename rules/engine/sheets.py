"""A character in terms that any game shares, for rosters, history and print."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from rules.engine.story import Who


class Status(StrEnum):
    PLAYING = "playing"
    AWAY = "sitting out"
    RETIRED = "retired"
    REMOVED = "removed from play"
    DEAD = "dead"


_PLAYING = Status.PLAYING  # asked a hundred times a move, and an enum is slow to look in
PRESENT = (Status.PLAYING, Status.AWAY)
FALLEN = (Status.DEAD, Status.REMOVED)


class Figure(Struct, frozen=True, kw_only=True, dict=True):
    """What a character is in any game."""

    id: int
    name: str
    status: Status = Status.PLAYING

    @cached_property
    def who(self) -> Who:
        return Who(self.id, self.name)

    @property
    def playing(self) -> bool:
        return self.status is _PLAYING

    @property
    def present(self) -> bool:
        return self.status in PRESENT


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
