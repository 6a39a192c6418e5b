"""Content tables: named lists of weighted lines, read from TOML. docs/adding-a-game.md describes the format."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from importlib.resources import files
from typing import Any, Generic, TypeVar

from msgspec import Struct, ValidationError, convert, to_builtins

from rules.core.dealer import Amendment, Dealer
from rules.core.dealer import ContentLine as ContentLine
from rules.core.refusal import Refusal
from rules.core.text import folded, shortened
from rules.shared.themes import THEMES, Subject, crossed, subject

L = TypeVar("L", bound=ContentLine)

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NOT_SHOWN = ("when", "themes", "stand_ins", "key")


class Either(Struct, frozen=True):
    """One item of a line's `when`. It holds if one of these tags is present, or one of those is absent."""

    present: frozenset[str]
    absent: frozenset[str]


class Indexed(Struct, Generic[L], frozen=True):
    """A line, with what dealing needs to know of it worked out once."""

    line: L
    key: str
    placeholders: frozenset[str]
    words: str  # all that it shows, without placeholders
    when: tuple[Either, ...]

    @property
    def subject(self) -> Subject:
        """Costly to work out, and needed only at a table that has lines or veils."""
        return subject(self.words, self.line.themes)

    def fits(self, tags: frozenset[str]) -> bool:
        for either in self.when:  # noqa: SIM110 - this runs for every line of a table, so it makes no generator
            if tags.isdisjoint(either.present) and either.absent <= tags:
                return False
        return True


def _either(item: str) -> Either:
    tags = set(map(folded, item.split("|")))
    negated = {tag for tag in tags if tag.startswith("!")}
    return Either(frozenset(tags - negated), frozenset(tag.lstrip("!") for tag in negated))


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)


def _indexed(line: L) -> Indexed[L]:
    shown = " ".join(texts_in([value for name, value in to_builtins(line).items() if name not in _NOT_SHOWN]))
    return Indexed(
        line,
        blake2b((line.key or line.text).encode(), digest_size=4).hexdigest(),
        frozenset(PLACEHOLDER.findall(shown)),
        PLACEHOLDER.sub("", shown),
        tuple(map(_either, line.when)),
    )


@dataclass(frozen=True, eq=False)
class ContentTable(Generic[L]):
    name: str  # stored, and unique within a game
    kind: type[L]
    lines: tuple[L, ...]
    title: str
    about: str = ""

    @property
    def texts(self) -> tuple[str, ...]:
        """In order, each as many times as its weight."""
        return tuple(line.text for line in self.lines for _ in range(line.weight))

    @cached_property
    def by_key(self) -> dict[str, Indexed[L]]:
        return {each.key: each for each in map(_indexed, self.lines)}

    @cached_property
    def placeholders(self) -> frozenset[str]:
        return frozenset().union(*(entry.placeholders for entry in self.by_key.values()))

    def in_force(self, dealer: Dealer) -> dict[str, Indexed[L]]:
        """Its lines by key, with any that this campaign has added or put in their place."""
        return self.with_amendment(dealer.amendments.get(self.name))

    def with_amendment(self, amendment: Amendment | None) -> dict[str, Indexed[L]]:
        return _amended(self, amendment) if amendment else self.by_key

    def fitting(self, dealer: Dealer, tags: frozenset[str], fillable: frozenset[str]) -> dict[str, Indexed[L]]:
        """Its lines at one table that suit these folded tags, need no other placeholder and are not lined out."""
        return _fitting(self, dealer.amendments.get(self.name), dealer.lines, tags, fillable)

    def plain_texts(self, dealer: Dealer) -> tuple[str, ...]:
        """Those that fit with no tag or fill, in this campaign's order."""
        return _plain_texts(self, dealer.amendments.get(self.name), dealer.lines, dealer.seed)


def luck(salt: str, key: object) -> float:
    """Between 0 and 1, and always the same for the same salt and key."""
    return (int.from_bytes(blake2b(f"({salt}, {key!r})".encode(), digest_size=6).digest()) + 1) / (2**48 + 1)


@lru_cache(2048)
def _fitting(
    table: ContentTable[L],
    amendment: Amendment | None,
    lines: tuple[str, ...],
    tags: frozenset[str] = frozenset(),
    fillable: frozenset[str] = frozenset(),
) -> dict[str, Indexed[L]]:
    return {
        key: entry
        for key, entry in table.with_amendment(amendment).items()
        if entry.placeholders <= fillable and entry.fits(tags) and not (lines and crossed(lines, entry.subject))
    }


@lru_cache(8192)
def _plain_texts(
    table: ContentTable[Any], amendment: Amendment | None, lines: tuple[str, ...], seed: int
) -> tuple[str, ...]:
    entries = _fitting(table, amendment, lines)
    return tuple(entries[key].line.text for key in sorted(entries, key=partial(luck, str(seed))))


@lru_cache(256)
def _amended(table: ContentTable[L], amendment: Amendment) -> dict[str, Indexed[L]]:
    """A line that the group copied from the game's table keeps its tags, themes and whatever else it carries."""
    printed = {line.text: to_builtins(line) for line in table.lines}
    own = (convert(printed.get(line.text, {}) | to_builtins(line), table.kind) for line in amendment.lines)
    return ({} if amendment.replaces else table.by_key) | {each.key: each for each in map(_indexed, own)}


class WrittenTable(Struct, Generic[L], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table as a data file or a pack has it."""

    lines: tuple[L, ...] = ()
    title: str = ""
    about: str = ""
    replaces: bool = False  # in a pack: the game's own lines are left out


def _written(tables: Any, line: type[L]) -> dict[str, WrittenTable[L]]:
    spelt_out = {
        name: table | {"lines": [{"text": each} if isinstance(each, str) else each for each in table["lines"]]}
        if isinstance(table.get("lines"), list)
        else table
        for name, table in convert(tables, dict[str, dict[str, Any]]).items()
    }
    written: dict[str, WrittenTable[L]] = convert(spelt_out, dict[str, WrittenTable[line]])  # type: ignore[valid-type]
    for name, table in written.items():
        if unknown := {theme for each in table.lines for theme in each.themes} - THEMES.keys():
            raise ValidationError(f"The table {name} has an unknown theme: {min(unknown)}")
    return written


def read_written(tables: object) -> dict[str, WrittenTable[ContentLine]]:
    """A pack's tables, from its decoded JSON or TOML, or a `Refusal`."""
    try:
        return _written(tables, ContentLine)
    except ValidationError as error:
        raise Refusal(f"The tables cannot be read: {shortened(str(error), 200)}.") from error


def parse_tables(toml: str, line: type[L]) -> dict[str, ContentTable[L]]:
    return {
        name: ContentTable(name, line, table.lines, table.title or name.replace("_", " ").capitalize(), table.about)
        for name, table in _written(tomllib.loads(toml), line).items()
    }


def read_tables(package: str, name: str, line: type[L]) -> dict[str, ContentTable[L]]:
    """The tables of `name`.toml in a package's folder."""
    return parse_tables(files(package).joinpath(f"{name}.toml").read_text("utf-8"), line)
