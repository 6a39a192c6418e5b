"""Every table that a GM can roll on or change, in one list."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rules.core.dealer import ContentLine, RollTable
from rules.core.table import Table
from rules.core.text import folded
from rules.engine.commands import Turn
from rules.engine.offers import Offer
from rules.kit.content import ContentTable
from rules.kit.house_rules import OwnTable
from rules.kit.roll_tables.editing import amendment_form, own_form

if TYPE_CHECKING:
    from rules.kit.game import KitGame

NEW = "new"


class Family(Struct, frozen=True):
    """Tables of one shape that a group adds to the game under names of its own, such as a type's events."""

    noun: str  # "type"; stored in packs
    read: Callable[[Any], Mapping[str, tuple[str, ...]]]  # from a view, by name
    form: Callable[[Any, str], Offer]  # given a view and a name, or "" for a new one
    write: Callable[[Turn[Any], str, str], None]  # given a name, and the lines as someone would paste them


class Listing(Struct, frozen=True):
    """A table in the GM's list. Its lines and forms are functions, since only the chosen table's are needed."""

    title: str
    lines: Callable[[], Sequence[ContentLine]]
    forms: Callable[[], tuple[Offer, ...]]


def plain(texts: Sequence[str]) -> tuple[ContentLine, ...]:
    return tuple(ContentLine(text=text) for text in texts)


def _own(number: int, table: RollTable) -> Listing:
    return Listing(table.title, lambda: table.lines, partial(own_form, number, table))


def _content(view: Any, table: ContentTable[Any]) -> Listing:
    amendment = view.dealer.amendments.get(table.name)
    return Listing(
        table.title,
        lambda: [entry.line for entry in table.in_force(view.dealer).values()],
        partial(amendment_form, table, amendment),
    )


def _printed(rule: OwnTable, texts: tuple[str, ...]) -> Listing:
    return Listing(rule.title, partial(plain, texts), lambda: tuple(rule.offers(texts)))


def _members(view: Any, family: Family) -> Iterator[tuple[str, Listing]]:
    def forms(name: str) -> tuple[Offer, ...]:
        return (family.form(view, name),)

    for name, texts in family.read(view).items():
        yield f"{family.noun}:{name}", Listing(f"{name} ({family.noun})", partial(plain, texts), partial(forms, name))
    yield f"{family.noun}:", Listing(f"A new {family.noun}", tuple, partial(forms, ""))


def catalogue(game: KitGame[Any, Any, Any], table: Table[Any]) -> dict[str, Listing]:
    """By key: the GM's own tables, those that are house rules, and then the game's content."""
    view = game.view(table.play, True)
    own = sorted(table.roll_tables.items(), key=lambda each: folded(each[1].title))
    rules = game.rules_in_force(view)
    content = sorted(game.content.values(), key=lambda each: each.title)
    return {
        **{f"own-{number}": _own(number, one) for number, one in own},
        **{f"rule-{rule.key}": _printed(rule, getattr(rules, rule.key)) for rule in game.printed_tables},
        **{key: listing for family in game.families for key, listing in _members(view, family)},
        **{f"game-{each.name}": _content(view, each) for each in content},
        NEW: _own(0, RollTable("", ())),
    }
