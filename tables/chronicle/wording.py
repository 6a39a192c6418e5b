"""A sheet's values, and the changes to them, put into words."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from rules.core.sheets import SheetField
from rules.core.text import isolated
from rules.engine.game import AnyGame
from tables.play.log.changes import Change, Scope


class Fact(Struct, frozen=True):
    label: str
    value: str
    figure: bool = False  # a number, which a sheet shows large


def field_of(game: AnyGame, change: Change) -> SheetField[Any]:
    """The game's declaration of what changed, or a plain one for a heading or a tie."""
    declared = (field for field in game.fields if (change.scope, change.key) == ("field", field.key))
    return next(declared, SheetField(change.key, change.key if change.scope == "tie" else change.key.capitalize()))


def describe(game: AnyGame, change: Change) -> Fact:
    """Such as "Cash", "2 → 9". Of a list, only what came and went."""
    field, before, after = field_of(game, change), change.before, change.after
    now = "" if after is None else field.words(after)
    if isinstance(before, dict) and isinstance(after, dict):
        moved = [
            f"{sign}\N{NO-BREAK SPACE}{field.words({item: times})}"
            for sign, items in (("+", Counter(after) - Counter(before)), ("−", Counter(before) - Counter(after)))
            for item, times in items.items()
            if sign == "+" or not field.recent
        ]
        return Fact(field.label, ", ".join(moved) or now)
    was = "" if before is None else f"{field.words(before) or 'none'} → "
    return Fact(field.label, f"{was}{now or 'none'}")


def net(changes: Iterable[Change]) -> list[Change]:
    """What a run of changes adds up to."""
    totals: dict[tuple[int, Scope, str], Change] = {}
    for change in changes:
        key = change.character, change.scope, change.key
        totals[key] = Change(*key, totals.get(key, change).before, change.after)
    return list(filter(worth_telling, totals.values()))


def by_character(game: AnyGame, changes: Iterable[Change], with_route: bool = False) -> dict[int, list[Fact]]:
    """Where someone stands on a route says little once the night is over, so it is left out unless asked for."""
    facts: dict[int, list[Fact]] = {}
    for change in sorted(filter(worth_telling, changes), key=lambda change: change.character):
        if with_route or not field_of(game, change).route:
            facts.setdefault(change.character, []).append(describe(game, change))
    return facts


def worth_telling(change: Change) -> bool:
    """Leaves out who plays a character, and the heading and the empty values of a new sheet."""
    if (change.scope, change.key) == ("heading", "owner"):
        return False
    if change.before is None:
        return change.scope != "heading" and change.after not in (None, "", 0, {})
    return change.before != change.after


def in_a_line(facts: Iterable[Fact]) -> str:
    return "; ".join(f"{isolated(fact.label)} {fact.value}" for fact in facts)
