"""The board, in small panels, so that a move redraws little."""

from collections.abc import Collection
from itertools import combinations, combinations_with_replacement

from msgspec import Struct

from rules.core.cards import Suit
from rules.core.table import Actor
from rules.engine.offers import Panel
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.play.rewards import worth
from rules.nightcrawl.play.sunset import QUARTERS
from rules.nightcrawl.screens.crew import paint
from rules.nightcrawl.state import ROAD, Call, Character, City, Job, Stage, tests_to


class Spot(Struct, frozen=True):
    """Where a call stands: above its district, or as near to it as the other calls allow."""

    call: Call
    place: str
    row: int
    column: int
    home: int  # its district's column


class Stack(Struct, frozen=True):
    spot: Spot
    mine: bool

    @property
    def troubles(self) -> list[str]:
        return [TROUBLE[card.suit] for card in self.spot.call.obstacles]


class Prospect(Struct, frozen=True):
    """The line under a call."""

    tests: int  # from the viewer; 0 when they are not choosing or driving to it
    mine: bool
    pays: int  # 0 while the reward is face down
    pays_double: bool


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


class Layout(Struct, frozen=True):
    """What the board is for every seat."""

    city: City
    crew: dict[int, Character]  # those present
    spots: list[Spot]
    beams: tuple[tuple[Suit, int, int], ...]
    districts: list[Panel]


def _nearest_columns(homes: tuple[int, ...]) -> tuple[int, ...]:
    def distance(columns: tuple[int, ...]) -> int:
        return sum((column - home) ** 2 for column, home in zip(columns, homes, strict=True))

    return min(combinations(_PLACES, len(homes)), key=distance)


_PLACES = range(len(ROAD))
# The columns for a row of calls, by the columns of their districts.
_COLUMNS = {
    homes: _nearest_columns(homes) for last in _PLACES for homes in combinations_with_replacement(_PLACES, last + 1)
}


def _spots(city: City) -> list[Spot]:
    calls, spots = list(city.calls.values()), []
    for row, start in enumerate(range(0, len(calls), len(ROAD))):
        in_row = sorted(calls[start : start + len(ROAD)], key=lambda call: ROAD.index(call.district))
        homes = tuple(ROAD.index(call.district) for call in in_row)
        for call, column, home in zip(in_row, _COLUMNS[homes], homes, strict=True):
            spots.append(Spot(call, city.rules.districts[home], row, column, home))
    return spots


def _stack(spot: Spot, viewer: Character | None, job: Job | None) -> Panel:
    """`viewer` is the seat's character that is still to act, if any, and `job` is that of its car."""
    call = spot.call
    mine = job is not None and job.call == call.number
    approaching = (mine and not job.arrived) if job else (viewer and not viewer.done)
    tests = tests_to(call, viewer.district) if approaching and viewer and viewer.district else 0
    prospect = Prospect(tests, mine, worth(call, call.reward) if call.reward else 0, call.pays_double)
    line = Panel(f"prospect-{call.number}", "nightcrawl/board.html:prospect", prospect)
    return Panel(f"call-{call.number}", "nightcrawl/board.html:stack", Stack(spot, mine), False, (line,))


def _heading(city: City, driver: Character, district: Suit) -> str:
    if not driver.job:
        return "parked"
    if driver.job.arrived:
        return "scene"
    return "left" if ROAD.index(city.calls[driver.job.call].district) < ROAD.index(district) else "right"


def _districts(city: City, crew: Collection[Character]) -> list[Panel]:
    lanes: dict[Suit, list[Car]] = {suit: [] for suit in ROAD}
    riders = [one for one in crew if one.riding_with]
    for one in crew:
        if one.district and one.playing and not one.riding_with:
            names = one.name, *[rider.name for rider in riders if rider.riding_with == one.id]
            lanes[one.district].append(Car(paint(one.id), names, _heading(city, one, one.district)))
    return [
        Panel(
            f"district-{suit}",
            "nightcrawl/board.html:district",
            District(suit, name, QUARTERS[suit]),
            parts=(Panel(f"lane-{suit}", "nightcrawl/board.html:lane", tuple(lanes[suit])),),
        )
        for suit, name in zip(ROAD, city.rules.districts, strict=True)
    ]


def layout(city: City) -> Layout:
    crew = {one.id: one for one in city.crew}
    spots = _spots(city)
    beams = tuple([(spot.call.district, spot.column, spot.home) for spot in spots])
    return Layout(city, crew, spots, beams, _districts(city, crew.values()))


def board(layout: Layout, actor: Actor) -> tuple[Panel, ...]:
    mine = [layout.crew[number] for number in actor.characters if number in layout.crew]
    paints = [paint(number) for number in layout.crew]
    yours = tuple([paint(one.id) for one in mine if paints.count(paint(one.id)) == 1])
    busy = [one for one in mine if one.busy]
    viewer, job = (busy[0], layout.city.driver_of(busy[0]).job) if busy else (None, None)
    return (
        Panel("scanner", "nightcrawl/board.html:scanner", Scanner(layout.city.stage, layout.beams, yours)),
        *[_stack(spot, viewer, job) for spot in layout.spots],
        *layout.districts,
    )
