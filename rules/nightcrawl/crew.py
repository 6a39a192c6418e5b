"""The sheets beside the board."""

from functools import lru_cache

from msgspec import Struct

from rules.cards import Card
from rules.nightcrawl import conditions, gear, obstacles, poles, relationships
from rules.nightcrawl.content.obstacles import TROUBLE
from rules.nightcrawl.state import Character, City, HouseRules, Job, Pole, Relationship, Stage, Target
from rules.offers import Panel

PAINTS = 8  # as many as the stylesheet has
RELATIONSHIPS_SHOWN = 8  # a long campaign makes dozens, and history has them all


class CrewSheet(Struct, frozen=True, cache_hash=True):
    paint: int
    name: str
    type: str
    number: int
    targets: tuple[tuple[Target, str], ...]  # each pole, with its chance
    cash: int
    pay: int
    gear: tuple[str, ...]
    conditions: tuple[str, ...]
    relationships: tuple[Relationship, ...]  # the newest first
    older_relationships: int
    doing: str
    busy: bool
    away: bool
    ahead: tuple[Card, ...]


def paint(character: int) -> int:
    return character % PAINTS


def _doing(city: City, character: Character) -> str:
    if not character.playing:
        return character.status.capitalize()
    if not character.busy:
        return {Stage.SUNSET: "Ready", Stage.DAWN: "Home"}.get(city.stage, "Done this round")
    if card := obstacles.facing(city, character):
        return f"Facing {TROUBLE[card.suit].lower()}"
    if character.riding_with:
        return f"Riding with {city.driver_of(character).who}"
    if character.job:
        return f"Driving to {city.place(city.calls[character.job.call].district)}"
    if character.done:
        return "Tying up a loose end"
    if city.stage is Stage.DAWN:
        return "Heading home"
    return "Choosing a call" if character.district and city.stage.is_night else "Getting ready"


@lru_cache(maxsize=4096)
def _panel(rules: HouseRules, character: Character, doing: str, job: Job | None) -> Panel:
    targets = (poles.target(rules, pole, character.number) for pole in Pole)
    ties = relationships.living(character)[::-1]
    sheet = CrewSheet(
        paint(character.id),
        character.name,
        character.type,
        character.number,
        tuple((target, poles.chance(target)) for target in targets),
        character.cash,
        character.pay,
        gear.labels(character),
        conditions.labels(character),
        ties[:RELATIONSHIPS_SHOWN],
        len(ties[RELATIONSHIPS_SHOWN:]),
        doing,
        character.busy,
        not character.playing,
        job.ahead if job else (),
    )
    return Panel(f"crew-{character.id}", "nightcrawl/crew.html:sheet", sheet)


def sheets(city: City, crew: tuple[Character, ...]) -> tuple[Panel, ...]:
    return tuple([_panel(city.rules, one, _doing(city, one), city.driver_of(one).job) for one in crew])
