"""The board, in parts so small that a move redraws little. What all seats share is worked out once, in the view."""

from functools import cache, lru_cache
from itertools import combinations

from msgspec import Struct

from rules.cards import Suit
from rules.nightcrawl.content.obstacles import TROUBLE
from rules.nightcrawl.crew import paint, sheets
from rules.nightcrawl.rewards import worth
from rules.nightcrawl.state import ROAD, Call, Character, City, Stage, State, tests_to
from rules.nightcrawl.sunset import QUARTERS
from rules.offers import Panel
from rules.table.state import Actor


class Spot(Struct, frozen=True, cache_hash=True):
    """Where a call stands: above its district, or as near to it as the other calls allow."""

    call: Call
    place: str
    row: int
    column: int
    home: int  # its district's column


class Stack(Struct, frozen=True):
    spot: Spot
    tests: int  # from the viewer; 0 when they are not choosing or driving to it
    mine: bool
    pays: int  # 0 while the reward is face down
    troubles: tuple[str, ...]


class Scanner(Struct, frozen=True):
    stage: Stage
    beams: tuple[tuple[Suit, int, int], ...]  # from a call's column to its district's
    yours: tuple[int, ...]  # the paints that only the viewer's characters wear


class Car(Struct, frozen=True):
    paint: int
    names: tuple[str, ...]
    heading: str  # "left", "right", "scene" or "parked"


class District(Struct, frozen=True):
    suit: Suit
    name: str
    quarter: str
    cars: tuple[Car, ...]


class View(City, frozen=True, kw_only=True):
    crew: tuple[Character, ...]  # playing or sitting out
    busy: tuple[str, ...]
    spots: tuple[Spot, ...]
    beams: tuple[tuple[Suit, int, int], ...]
    road: tuple[Panel, ...]
    sheets: tuple[Panel, ...]
    shared_paints: frozenset[int]


def view(state: State) -> View:
    crew = tuple([one for one in state.characters.values() if one.at_the_table])
    paints = [paint(one.id) for one in crew]
    spots = _spots(tuple(state.calls.values()), state.rules.districts)
    return View(
        state.night,
        state.stage,
        state.rules,
        state.characters,
        state.calls,
        state.last_call,
        crew=crew,
        busy=state.still_busy(),
        spots=spots,
        beams=tuple([(spot.call.district, spot.column, spot.home) for spot in spots]),
        road=_road(state, crew),
        sheets=sheets(state, crew),
        shared_paints=frozenset([one for one in paints if paints.count(one) > 1]),
    )


@cache
def _columns(homes: tuple[int, ...]) -> tuple[int, ...]:
    def distance(columns: tuple[int, ...]) -> int:
        return sum((column - home) ** 2 for column, home in zip(columns, homes, strict=True))

    return min(combinations(range(len(ROAD)), len(homes)), key=distance)


@lru_cache(maxsize=1024)
def _spots(calls: tuple[Call, ...], names: tuple[str, ...]) -> tuple[Spot, ...]:
    spots = []
    for row, start in enumerate(range(0, len(calls), len(ROAD))):
        in_row = sorted(calls[start : start + len(ROAD)], key=lambda call: ROAD.index(call.district))
        homes = tuple(ROAD.index(call.district) for call in in_row)
        for call, column, home in zip(in_row, _columns(homes), homes, strict=True):
            spots.append(Spot(call, names[home], row, column, home))
    return tuple(spots)


@lru_cache(maxsize=4096)
def _stack(spot: Spot, approaching_from: Suit | None, mine: bool) -> Panel:
    call = spot.call
    tests = tests_to(call, approaching_from) if approaching_from else 0
    troubles = tuple(TROUBLE[card.suit] for card in call.obstacles)
    stack = Stack(spot, tests, mine, worth(call, call.reward) if call.reward else 0, troubles)
    return Panel(f"call-{call.number}", "nightcrawl/board.html:stack", stack)


def _heading(city: City, driver: Character, district: Suit) -> str:
    if not driver.job:
        return "parked"
    if driver.job.arrived:
        return "scene"
    return "left" if ROAD.index(city.calls[driver.job.call].district) < ROAD.index(district) else "right"


def _road(city: City, crew: tuple[Character, ...]) -> tuple[Panel, ...]:
    cars: dict[Suit, list[Car]] = {suit: [] for suit in ROAD}
    riders = [one for one in crew if one.riding_with]
    for one in crew:
        if one.district and one.playing and not one.riding_with:
            names = (one.name, *[rider.name for rider in riders if rider.riding_with == one.id])
            cars[one.district].append(Car(paint(one.id), names, _heading(city, one, one.district)))
    return tuple(map(_district, ROAD, city.rules.districts, map(tuple, cars.values())))


@lru_cache(maxsize=4096)
def _district(suit: Suit, name: str, cars: tuple[Car, ...]) -> Panel:
    return Panel(f"district-{suit}", "nightcrawl/board.html:district", District(suit, name, QUARTERS[suit], cars))


def _stacks(view: View, viewer: Character | None) -> list[Panel]:
    if not viewer:
        return [_stack(spot, None, False) for spot in view.spots]
    job = view.driver_of(viewer).job
    if not job:
        return [_stack(spot, None if viewer.done else viewer.district, False) for spot in view.spots]
    district = None if job.arrived else viewer.district
    return [
        _stack(spot, district, True) if spot.call.number == job.call else _stack(spot, None, False)
        for spot in view.spots
    ]


def board(view: View, actor: Actor) -> tuple[Panel, ...]:
    mine = [one for one in view.crew if one.id in actor.characters]
    yours = tuple([own for one in mine if (own := paint(one.id)) not in view.shared_paints])
    busy = [one for one in mine if one.busy]
    scanner = Panel("scanner", "nightcrawl/board.html:scanner", Scanner(view.stage, view.beams, yours))
    return scanner, *_stacks(view, busy[0] if busy else None), *view.road
