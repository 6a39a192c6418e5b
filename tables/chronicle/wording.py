"""A sheet's values, and the changes to them, put into words."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from rules.engine.game import AnyGame
from rules.engine.sheets import Chart
from tables.play.log.changes import Change, Part, Value

SHORT = 48  # characters: an old value and a new one that are better shown whole

_REPEATED = re.compile(r"(.+) ×([1-9][0-9]{0,5})")


class Fact(Struct, frozen=True):
    label: str
    value: str
    figure: bool = False  # a number, which a sheet shows large


def route_of(game: AnyGame) -> Chart | None:
    return next((chart for chart in game.charts if chart.route), None)


def in_words(game: AnyGame, label: str, value: Value) -> str:
    if isinstance(value, int) and (route := _route_called(game, label)):
        return dict(route.ticks).get(value, str(value))
    return "" if value is None else str(value)


def describe(game: AnyGame, change: Change) -> Fact:
    """Such as "Cash", "2 → 9". Of a list, only what came and went."""
    label = change.label.capitalize() if change.part == "sheet" else change.label
    before, after = (
        in_words(game, change.label if change.part == "value" else "", value) for value in (change.before, change.after)
    )
    if change.part == "value" and isinstance(change.before, str) and isinstance(change.after, str):
        was, now = _items(before), _items(after)
        if not (was - now and now - was and len(before + after) <= SHORT):
            moved = [
                f"{sign}\N{NO-BREAK SPACE}{item}{f' ×{times}' if times > 1 else ''}"
                for sign, items in (("+", now - was), ("−", was - now))
                for item, times in items.items()
            ]
            return Fact(label, ", ".join(moved) or after)
    if change.before is None:
        return Fact(label, after or "none")
    return Fact(label, f"{before or 'none'} → {after or 'none'}")


def net(changes: Iterable[Change]) -> list[Change]:
    """What a run of changes adds up to."""
    totals: dict[tuple[int, Part, str], Change] = {}
    for change in changes:
        key = change.character, change.part, change.label
        totals[key] = Change(*key, totals.get(key, change).before, change.after)
    return list(filter(worth_telling, totals.values()))


def by_character(game: AnyGame, changes: Iterable[Change], with_route: bool = False) -> dict[int, list[Fact]]:
    """Where someone stands on a route says little once the night is over, so it is left out unless asked for."""
    told: dict[int, list[Fact]] = {}
    for change in sorted(filter(worth_telling, changes), key=lambda change: change.character):
        if with_route or not on_route(game, change):
            told.setdefault(change.character, []).append(describe(game, change))
    return told


def on_route(game: AnyGame, change: Change) -> bool:
    return change.part == "value" and _route_called(game, change.label) is not None


def worth_telling(change: Change) -> bool:
    """Not a new sheet's heading, nor a blank on it."""
    if change.before is None:
        return change.part != "sheet" and change.after not in (None, "", 0)
    return change.before != change.after


def _route_called(game: AnyGame, label: str) -> Chart | None:
    route = route_of(game)
    return route if route and route.label == label else None


def _items(listed: str) -> Counter[str]:
    """Of a list such as "Tired ×2, Dented"."""
    items: Counter[str] = Counter()
    for item in filter(None, listed.split(", ")):
        repeated = _REPEATED.fullmatch(item)
        items[repeated[1] if repeated else item] += int(repeated[2]) if repeated else 1
    return items
