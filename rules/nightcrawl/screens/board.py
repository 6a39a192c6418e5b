"""The board, in small panels, so that a move redraws little."""

from itertools import combinations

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


def _columns(homes: tuple[int, ...]) -> tuple[int, ...]:
    def distance(columns: tuple[int, ...]) -> int:
        return sum((column - home) ** 2 for column, home in zip(columns, homes, strict=True))

    return min(combinations(range(len(ROAD)), len(homes)), key=distance)


def _spots(city: City) -> list[Spot]:
    calls, spots = list(city.calls.values()), []
    for row, start in enumerate(range(0, len(calls), len(ROAD))):
        in_row = sorted(calls[start : start + len(ROAD)], key=lambda call: ROAD.index(call.district))
        homes = tuple(ROAD.index(call.district) for call in in_row)
        for call, column, home in zip(in_row, _columns(homes), homes, strict=True):
            spots.append(Spot(call, city.rules.districts[home], row, column, home))
    return spots


def _stack(spot: Spot, viewer: Character | None, job: Job | None) -> Panel:
    """`viewer` is the seat's character that is still to act, if any, and `job` is that of its car."""
    call = spot.call
    mine = job is not None and job.call == call.number
    approaching = (mine and not job.arrived) if job else (viewer and not viewer.done)
    tests = tests_to(call, viewer.district) if approaching and viewer and viewer.district else 0
    troubles = tuple(TROUBLE[card.suit] for card in call.obstacles)
    stack = Stack(spot, tests, mine, worth(call, call.reward) if call.reward else 0, troubles)
    return Panel(f"call-{call.number}", "nightcrawl/board.html:stack", stack)


def _heading(city: City, driver: Character, district: Suit) -> str:
    if not driver.job:
        return "parked"
    if driver.job.arrived:
        return "scene"
    return "left" if ROAD.index(city.calls[driver.job.call].district) < ROAD.index(district) else "right"


def _district(city: City, suit: Suit, name: str) -> Panel:
    cars = tuple(
        Car(paint(one.id), tuple(occupant.name for occupant in city.car_of(one)), _heading(city, one, suit))
        for one in city.characters.values()
        if one.district is suit and one.playing and not one.riding_with
    )
    return Panel(f"district-{suit}", "nightcrawl/board.html:district", District(suit, name, QUARTERS[suit], cars))


def board(city: City, actor: Actor) -> tuple[Panel, ...]:
    crew = [one for one in city.characters.values() if one.present]
    mine = [one for one in crew if one.id in actor.characters]
    paints = [paint(one.id) for one in crew]
    yours = tuple(paint(one.id) for one in mine if paints.count(paint(one.id)) == 1)
    viewer = next((one for one in mine if one.busy), None)
    spots = _spots(city)
    beams = tuple((spot.call.district, spot.column, spot.home) for spot in spots)
    return (
        Panel("scanner", "nightcrawl/board.html:scanner", Scanner(city.stage, beams, yours)),
        *(_stack(spot, viewer, city.driver_of(viewer).job if viewer else None) for spot in spots),
        *(_district(city, suit, name) for suit, name in zip(ROAD, city.rules.districts, strict=True)),
    )
