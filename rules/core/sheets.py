"""What every game's characters have in common, for rosters, history and print."""

from collections import Counter
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Generic, TypeVar

from msgspec import Struct

from rules.core.story import Who

Value = int | str | tuple[str, ...]


class Status(StrEnum):
    PLAYING = "playing"
    AWAY = "sitting out"
    RETIRED = "retired"
    REMOVED = "removed from play"
    DEAD = "dead"


PRESENT = (Status.PLAYING, Status.AWAY)
FALLEN = (Status.DEAD, Status.REMOVED)


class Figure(Struct, frozen=True, kw_only=True):
    """The base of every game's character."""

    id: int
    name: str
    status: Status = Status.PLAYING
    former_names: tuple[str, ...] = ()

    @property
    def who(self) -> Who:
        return Who(self.id, self.name)

    @property
    def playing(self) -> bool:
        return self.status is Status.PLAYING

    @property
    def present(self) -> bool:
        return self.status in PRESENT


C = TypeVar("C", bound=Figure)


class Tie(Struct, frozen=True):
    """A relationship. Its name is unique within the sheet."""

    name: str
    standing: str
    over: bool = False


class Sheet(Struct, frozen=True):
    """A character as history and rosters show it. Any reader may see all of it."""

    name: str
    kind: str  # "Stringer", "Mature"
    status: Status
    summary: str  # one short line for a roster
    values: Mapping[str, Value]  # by `SheetField.key`
    ties: tuple[Tie, ...] = ()


class SheetField(Struct, Generic[C], frozen=True):
    """One value on a game's sheets, and how history shows it."""

    key: str  # stored with each change, and by default the character's attribute that holds the value
    label: str
    read: Callable[[C], Value] | None = None
    bounds: range = range(1_000_001)  # of a number
    names: Mapping[int | str, str] = {}  # what to show in place of a number, a text or an item of a list
    chart: str = ""  # the title of a chart of this number over time
    route: bool = False  # the number is one of the places in `names`, and is charted a night at a time
    recent: bool = False  # a list of only the latest items, so one that drops off it is no loss
    heading: bool = False  # is the sheet's name or kind, so it is left out of `Sheet.values`

    def value(self, character: C) -> Value:
        return self.read(character) if self.read else getattr(character, self.key)

    def words(self, value: Value | Mapping[str, int]) -> str:
        """A list, or a count of its items, reads as "Tired ×2, Dented", or with semicolons if an item has a comma."""
        if isinstance(value, int | str):
            return self.names.get(value, str(value))
        items = [self.words(item) + f" ×{times}" * (times > 1) for item, times in Counter(value).items()]
        return ("; " if any("," in item for item in items) else ", ").join(items)
