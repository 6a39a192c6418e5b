"""The data behind the board and the crew's sheets. Each part is small, so that a move redraws little."""

from functools import cache
from itertools import combinations

from msgspec import Struct

from rules.cards import Card, Suit
from rules.nightcrawl import conditions, gear, obstacles, poles, relationships
from rules.nightcrawl.content.obstacles import TROUBLE
from rules.nightcrawl.rewards import worth
from rules.nightcrawl.state import ROAD, Call, Character, City, Pole, Relationship, Stage, Target, tests_to
from rules.nightcrawl.sunset import QUARTERS
from rules.offers import Panel
from rules.sheets import Status
from rules.table.state import Actor

PAINTS = 8  # as many as the stylesheet has


class Stack(Struct, frozen=True):
    call: Call
    place: str
    tests: int  # from the viewer; 0 when they are not choosing or driving to it
    mine: bool
    pays: int  # 0 while the reward is face down
    troubles: tuple[str, ...]


class Scanner(Struct, frozen=True):
    stage: Stage
    stacks: tuple[Stack, ...]
    # For each stack, its column and its district's. Empty when the host has written more calls than there are columns.
    beams: tuple[tuple[int, int], ...]
    yours: tuple[int, ...]  # the paints that only the viewer's characters wear


class Car(Struct, frozen=True):
    id: int
    paint: int
    names: tuple[str, ...]
    heading: str  # "left", "right", "scene" or "parked"


class District(Struct, frozen=True):
    suit: Suit
    name: str
    quarter: str
    cars: tuple[Car, ...]


class CrewSheet(Struct, frozen=True):
    id: int
    paint: int
    name: str
    type: str
    number: int
    targets: tuple[tuple[Target, str], ...]  # each pole, with its chance
    cash: int
    pay: int
    gear: tuple[str, ...]
    conditions: tuple[str, ...]
    relationships: tuple[Relationship, ...]
    doing: str
    busy: bool
    away: bool
    ahead: tuple[Card, ...]


def _stack(city: City, call: Call, viewer: Character | None) -> Stack:
    job = viewer and city.driver_of(viewer).job
    mine = bool(job and job.call == call.number)
    heading_there = (mine and not job.arrived) if job else bool(viewer and not viewer.done)
    return Stack(
        call,
        city.place(call.district),
        tests_to(call, viewer.district) if viewer and viewer.district and heading_there else 0,
        mine,
        worth(call, call.reward) if call.reward else 0,
        tuple(TROUBLE[card.suit] for card in call.obstacles),
    )


def _heading(city: City, driver: Character, district: Suit) -> str:
    if not driver.job:
        return "parked"
    if driver.job.arrived:
        return "scene"
    return "left" if ROAD.index(city.calls[driver.job.call].district) < ROAD.index(district) else "right"


def _road(city: City) -> tuple[District, ...]:
    cars: dict[Suit, list[Car]] = {suit: [] for suit in ROAD}
    riders = [one for one in city.characters.values() if one.riding_with]
    for one in city.characters.values():
        if one.district and one.playing and not one.riding_with:
            names = (one.name, *[rider.name for rider in riders if rider.riding_with == one.id])
            cars[one.district].append(Car(one.id, one.id % PAINTS, names, _heading(city, one, one.district)))
    return tuple(
        District(suit, name, QUARTERS[suit], tuple(cars[suit]))
        for suit, name in zip(ROAD, city.rules.districts, strict=True)
    )


@cache
def _beams(homes: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """Calls that share a district stand side by side, as near to it as they can."""
    layouts = (tuple(zip(columns, homes, strict=True)) for columns in combinations(range(len(ROAD)), len(homes)))
    return min(layouts, key=lambda layout: sum((column - home) ** 2 for column, home in layout), default=())


def _at_the_table(city: City) -> list[Character]:
    return [one for one in city.characters.values() if one.status in (Status.PLAYING, Status.AWAY)]


def _scanner(city: City, actor: Actor) -> Scanner:
    viewer = next((one for number in actor.characters if (one := city.characters[number]).busy), None)
    others = {one.id % PAINTS for one in _at_the_table(city) if one.id not in actor.characters}
    yours = tuple(number % PAINTS for number in actor.characters if number % PAINTS not in others)
    calls = sorted(city.calls.values(), key=lambda call: ROAD.index(call.district))
    beams = _beams(tuple(ROAD.index(call.district) for call in calls))
    return Scanner(city.stage, tuple(_stack(city, call, viewer) for call in calls), beams, yours)


def board(city: City, actor: Actor) -> tuple[Panel, ...]:
    return (
        Panel("scanner", "nightcrawl/board.html:scanner", _scanner(city, actor)),
        Panel("road", "nightcrawl/board.html:road", _road(city)),
    )


def doing(city: City, character: Character) -> str:
    if not character.playing:
        return character.status.capitalize()
    if not character.busy:
        return {Stage.SUNSET: "Ready", Stage.DAWN: "Home"}.get(city.stage, "Done this round")
    if character.complication:
        return "In a complication"
    if card := obstacles.facing(city, character):
        return f"Facing {TROUBLE[card.suit].lower()}"
    if character.riding_with:
        return f"Riding with {city.driver_of(character).who}"
    if character.job:
        return f"Driving to {city.place(city.calls[character.job.call].district)}"
    if city.stage is Stage.DAWN:
        return "Heading home"
    return "Choosing a call" if character.district and city.stage.is_night else "Getting ready"


def _crew_sheet(city: City, character: Character) -> CrewSheet:
    targets = (poles.target(city.rules, pole, character.number) for pole in Pole)
    return CrewSheet(
        character.id,
        character.id % PAINTS,
        character.name,
        character.type,
        character.number,
        tuple((target, poles.chance(target)) for target in targets),
        character.cash,
        character.pay,
        gear.labels(character),
        conditions.labels(character),
        relationships.living(character),
        doing(city, character),
        character.busy,
        not character.playing,
        character.job.ahead if character.job else (),
    )


def crew(city: City) -> tuple[Panel, ...]:
    return tuple(
        Panel(f"crew-{character.id}", "nightcrawl/crew.html:sheet", _crew_sheet(city, character))
        for character in _at_the_table(city)
    )
