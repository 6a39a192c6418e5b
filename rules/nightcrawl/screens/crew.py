"""The sheets beside the board."""

from functools import cache

from msgspec import Struct

from rules.engine.cards import Card
from rules.engine.offers import Panel
from rules.engine.story import Who
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.play import conditions, gear, poles, relationships
from rules.nightcrawl.state import Character, City, HouseRules, Job, Pole, Relationship, Stage, Target

PAINTS = 8  # as many as the stylesheet has
RELATIONSHIPS_SHOWN = 8  # a long campaign makes dozens, and history has them all


class CrewSheet(Struct, frozen=True):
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


def _doing(streets: City, character: Character, driver: Who, job: Job | None) -> str:
    if not character.playing:
        return character.status.capitalize()
    if not character.busy:
        return {Stage.SUNSET: "Ready", Stage.DAWN: "Home"}.get(streets.stage, "Done this round")
    if job and (card := job.facing):
        return f"Facing {TROUBLE[card.suit].lower()}"
    if character.riding_with:
        return f"Riding with {driver}"
    if job:
        return f"Driving to {streets.place(streets.calls[job.call].district)}"
    if character.done:
        return "Tying up a loose end"
    if streets.stage is Stage.DAWN:
        return "Heading home"
    return "Choosing a call" if character.district and streets.stage.is_night else "Getting ready"


@cache
def _targets(low_number_drives: bool, number: int) -> tuple[tuple[Target, str], ...]:
    targets = (poles.target(HouseRules(low_number_drives), pole, number) for pole in Pole)
    return tuple((target, poles.chance(target)) for target in targets)


def panel(character: Character, streets: City, driver: Who, job: Job | None) -> Panel:
    """`driver` and `job` are those of the character's car."""
    living = relationships.living(character)[::-1]
    sheet = CrewSheet(
        paint(character.id),
        character.name,
        character.type,
        character.number,
        _targets(streets.rules.low_number_drives, character.number),
        character.cash,
        character.pay,
        gear.labels(character),
        conditions.labels(character),
        living[:RELATIONSHIPS_SHOWN],
        len(living[RELATIONSHIPS_SHOWN:]),
        _doing(streets, character, driver, job),
        character.busy,
        not character.playing,
        job.ahead if job else (),
    )
    return Panel(f"crew-{character.id}", "nightcrawl/crew.html:sheet", sheet)
