"""Content tables: named lists of weighted lines, read from TOML. docs/adding-a-game.md describes the format."""

import tomllib
from importlib.resources import files
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct, convert


class ContentLine(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A game subclasses this for lines that carry more than their text."""

    text: str
    weight: Annotated[int, Meta(ge=1, le=100)] = 1


L = TypeVar("L", bound=ContentLine)


class ContentTable(Struct, Generic[L], frozen=True, forbid_unknown_fields=True):
    lines: tuple[L, ...] = ()
    about: str = ""

    @property
    def weighted(self) -> tuple[L, ...]:
        """The lines in order, each as many times as its weight."""
        return tuple(line for line in self.lines for _ in range(line.weight))

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.weighted)


def parse_tables(toml: str, line: type[L]) -> dict[str, ContentTable[L]]:
    tables = tomllib.loads(toml)
    for table in tables.values():
        table["lines"] = [{"text": each} if isinstance(each, str) else each for each in table.get("lines", ())]
    return convert(tables, dict[str, ContentTable[line]])  # type: ignore[valid-type]


def read_tables(package: str, name: str, line: type[L]) -> dict[str, ContentTable[L]]:
    """The tables of `name`.toml in a package's folder."""
    return parse_tables(files(package).joinpath(f"{name}.toml").read_text("utf-8"), line)


def read_texts(package: str, *names: str) -> dict[str, tuple[str, ...]]:
    """The tables of these files, whose lines are plain text."""
    return {key: table.texts for name in names for key, table in read_tables(package, name, ContentLine).items()}
