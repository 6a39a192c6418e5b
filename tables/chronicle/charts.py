"""Where the marks of each picture go, and the same in words. The templates draw them as SVG."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import ceil, sqrt
from typing import Any

from msgspec import Struct

from rules.core.sheets import SheetField
from tables.play.index.lives import Life

WIDTH = 320
TOP, BOTTOM, RIGHT = 10, 126, 312
LETTER = 6.5  # about the width of one, in a label
NIGHT_LABELS = 8
NIGHTS_IN_WORDS = 40
LEVELS = 8  # a number with no more values than this has them all on its axis
ROUTE_STOPS = 40
LANE = 20
BAR = 90  # the height of the tallest


class Mark(Struct, frozen=True):
    at: float
    label: str


class Plot(Struct, frozen=True):
    title: str
    summary: str
    left: float
    path: str
    end: tuple[float, float]
    levels: list[Mark]
    nights: list[Mark]
    by_night: list[tuple[int, int]]  # its value as each night ended
    abridged: bool  # earlier nights are left out of `by_night`


class Route(Struct, frozen=True):
    title: str
    places: list[str]
    left: float
    lanes: list[Mark]
    stops: list[tuple[float, float]]


class Bar(Struct, frozen=True):
    face: int
    rolled: int
    share: float
    height: float


class Tally(Struct, frozen=True):
    total: int
    average: float
    bars: list[Bar]
    fair: float  # the height of one in six
    usual: tuple[float, float]  # between which a fair die's bar stays 19 times in 20


def plot(field: SheetField[Any], life: Life) -> Plot | None:
    """Each night is as wide as the next, and its changes are spread across it."""
    readings = life.readings.get(field.key)
    if not readings or not life.changed:
        return None
    values = list(chain.from_iterable(readings.values()))
    ticks = field.bounds if len(field.bounds) <= LEVELS else _fitted(min(0, *values), max(values))
    low, high = min(ticks[0], *values), max(ticks[-1], *values)
    left = _margin(f"{tick:,}" for tick in ticks)
    first, last = min(readings), max(*readings, life.changed[1])
    night_width = (RIGHT - left) / (last - first + 1)

    def y(value: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low or 1), 1)

    # One value for each unit of width, so that a long campaign's picture weighs no more than a short one's.
    columns: dict[int, int] = {}
    for night, tonight in list(readings.items())[:: -ceil(1 / night_width)][::-1]:
        for place, value in enumerate(tonight, 1):
            columns[round(left + night_width * (night - first + place / (len(tonight) + 1)))] = value
    every = ceil((last - first + 1) / NIGHT_LABELS)
    wandered = values not in (sorted(values), sorted(values, reverse=True))
    spread = f", and has been from {min(values)} to {max(values)}" if wandered else ""
    return Plot(
        field.chart,
        f"{field.label} began at {values[0]} and stands at {values[-1]}{spread}.",
        left,
        f"M{left} {y(values[0])}{''.join(f'H{x}V{y(value)}' for x, value in columns.items())}H{RIGHT}",
        (RIGHT, y(values[-1])),
        [Mark(y(tick), f"{tick:,}") for tick in ticks],
        [Mark(round(left + night_width * (n - first + 0.5), 1), str(n)) for n in range(first, last + 1, every)],
        [(night, readings[night][-1]) for night in list(readings)[-NIGHTS_IN_WORDS:]],
        len(readings) > NIGHTS_IN_WORDS,
    )


def routes(field: SheetField[Any], life: Life, nights: Iterable[int]) -> dict[int, Route]:
    """For each of these nights on which the character went anywhere."""
    readings, names = life.readings.get(field.key, {}), field.names
    lanes = {value: LANE * (len(names) - place) - LANE / 2 for place, value in enumerate(names)}
    left = _margin(names.values())
    drawn = {}
    for night in nights:
        start = next((readings[when][-1:] for when in reversed(readings) if when < night), [])
        visited = [value for value in start + readings.get(night, []) if value in names]
        if len(visited) > 1:
            shown = visited[:ROUTE_STOPS]
            gap = (RIGHT - left - 8) / (len(shown) - 1)
            drawn[night] = Route(
                field.chart,
                [names[value] for value in visited],
                left,
                [Mark(lanes[value], name) for value, name in names.items()],
                [(round(left + 8 + gap * place, 1), lanes[value]) for place, value in enumerate(shown)],
            )
    return drawn


def tally(counts: Counter[str]) -> Tally | None:
    """Every six-sided die rolled in the open. One that was undone was still rolled, so it counts."""
    rolled = {face: counts[str(face)] for face in range(1, 7)}
    total = sum(rolled.values())
    if not total:
        return None
    fair, swing = total / 6, 1.96 * sqrt(total * 5 / 36)
    scale = BAR / max(*rolled.values(), fair + swing)
    return Tally(
        total,
        sum(face * times for face, times in rolled.items()) / total,
        [Bar(face, times, 100 * times / total, round(times * scale, 1)) for face, times in rolled.items()],
        round(fair * scale, 1),
        (round(max(fair - swing, 0) * scale, 1), round((fair + swing) * scale, 1)),
    )


def _margin(labels: Iterable[str]) -> float:
    return min(10 + LETTER * max(map(len, labels)), WIDTH / 2)


def _fitted(low: int, high: int) -> range:
    """At most five gaps, each of a round size."""
    size = 10 ** max(len(str(high - low)) - 2, 0)
    gap = next(size * times for times in (1, 2, 5, 10, 20) if size * times * 5 >= high - low)
    return range(low // gap * gap, max(high, 1) + gap, gap)
