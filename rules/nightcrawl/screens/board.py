"""The board, in parts so small that a move redraws little. What all seats share is worked out once, in the view."""

from functools import cache, lru_cache
from itertools import combinations

from msgspec import Struct

from rules.engine.cards import Suit
from rules.engine.offers import Panel
from rules.engine.table import Actor
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.play.cars import is_free
from rules.nightcrawl.play.rewards import worth
from rules.nightcrawl.play.sunset import QUARTERS
from rules.nightcrawl.screens.crew import paint, panel
from rules.nightcrawl.state import ROAD, Call, Character, City, Job, Stage, State, tests_to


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
    streets: City  # without its characters
    crew: tuple[Character, ...]  # playing or sitting out
    free: tuple[Character, ...]  # to answer a call, and so to give a lift
    in_company: frozenset[int]  # riders, and their drivers
    spots: tuple[Spot, ...]
    road: tuple[Panel, ...]
    sheets: tuple[Panel, ...]
    paints: tuple[int, ...]


def view(state: State) -> View:
    streets = City(state.night, state.stage, state.rules, calls=state.calls)
    crew = tuple([one for one in state.characters.values() if one.present])
    return View(
        state.night,
        state.stage,
        state.rules,
        state.characters,
        state.calls,
        state.last_call,
        streets=streets,
        crew=crew,
        free=tuple([one for one in crew if is_free(state, one)]),
        in_company=frozenset([number for one in crew if one.riding_with for number in (one.id, one.riding_with)]),
        spots=_spots(tuple(state.calls.values()), state.rules.districts),
        road=_road(state, crew),
        sheets=tuple([panel(one, streets, (driver := state.driver_of(one)).who, driver.job) for one in crew]),
        paints=tuple([paint(one.id) for one in crew]),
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


def _scanner(stage: Stage, spots: tuple[Spot, ...], yours: tuple[int, ...]) -> Panel:
    beams = tuple([(spot.call.district, spot.column, spot.home) for spot in spots])
    return Panel("scanner", "nightcrawl/board.html:scanner", Scanner(stage, beams, yours))


def _stacks(spots: tuple[Spot, ...], viewer: Character | None, job: Job | None) -> list[Panel]:
    if not (viewer and viewer.busy):
        return [_stack(spot, None, False) for spot in spots]
    if not job:
        return [_stack(spot, None if viewer.done else viewer.district, False) for spot in spots]
    district = None if job.arrived else viewer.district
    return [
        _stack(spot, district, True) if spot.call.number == job.call else _stack(spot, None, False) for spot in spots
    ]


def _seen_by(
    viewer: Character, job: Job | None, stage: Stage, spots: tuple[Spot, ...], yours: tuple[int, ...]
) -> tuple[Panel, ...]:
    return _scanner(stage, spots, yours), *_stacks(spots, viewer, job)


def board(view: View, actor: Actor) -> tuple[Panel, ...]:
    mine = [one for one in view.crew if one.id in actor.characters]
    if not mine:
        return _scanner(view.stage, view.spots, ()), *_stacks(view.spots, None, None), *view.road
    yours = tuple([own for one in mine if view.paints.count(own := paint(one.id)) == 1])
    viewer = mine[0] if len(mine) == 1 else next((one for one in mine if one.busy), mine[0])
    return _seen_by(viewer, view.driver_of(viewer).job, view.stage, view.spots, yours) + view.road
