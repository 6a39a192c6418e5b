"""The sheets beside the board."""

from collections.abc import Hashable

from msgspec import Struct

from rules.engine.offers import Panel
from rules.nightcrawl.additions import saving
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.play import conditions, gear, poles, relationships
from rules.nightcrawl.state import Character, City, Job, Pole, Relationship, Stage, Target

PAINTS = 8  # as many as the stylesheet has
RELATIONSHIPS_SHOWN = 8  # a long campaign makes dozens, and history has them all


class CrewSheet(Struct, frozen=True):
    id: int
    paint: int
    name: str
    away: bool


class Details(Struct, frozen=True):
    """What a sheet folds away."""

    number: int
    targets: tuple[tuple[Target, str], ...]  # each pole, with its chance
    saving: str
    relationships: tuple[Relationship, ...]  # the newest first
    older_relationships: int


def paint(character: int) -> int:
    return character % PAINTS


def _doing(city: City, character: Character, job: Job | None) -> str:
    if not character.playing:
        return character.status.capitalize()
    if not character.busy:
        return {Stage.SUNSET: "Ready", Stage.DAWN: "Home"}.get(city.stage, "Done this round")
    if job and (card := job.facing):
        return f"Facing {TROUBLE[card.suit].lower()}"
    if character.riding_with:
        return f"Riding with {city.driver_of(character).who}"
    if job:
        return f"Driving to {city.place(city.calls[job.call].district)}"
    if character.done:
        return "Tying up a loose end"
    if city.stage is Stage.DAWN:
        return "Heading home"
    return "Choosing a call" if character.district and city.stage.is_night else "Getting ready"


def crew(city: City) -> tuple[Panel, ...]:
    return tuple(_panel(city, character) for character in city.characters.values() if character.present)


def _panel(city: City, character: Character) -> Panel:
    job = city.driver_of(character).job
    targets = (poles.target(city.rules, pole, character.number) for pole in Pole)
    living = relationships.living(character)[::-1]
    details = Details(
        character.number,
        tuple((target, poles.chance(target)) for target in targets),
        saving.label(character),
        living[:RELATIONSHIPS_SHOWN],
        len(living[RELATIONSHIPS_SHOWN:]),
    )
    values: dict[str, Hashable] = {
        "purse": (character.type, character.cash, character.pay),
        "doing": (_doing(city, character, job), character.busy, job.ahead if job else ()),
        "marks": (gear.labels(character), conditions.labels(character)),
        "details": details,
    }
    parts = tuple([Panel(f"{name}-{character.id}", f"nightcrawl/crew.html:{name}", values[name]) for name in values])
    sheet = CrewSheet(character.id, paint(character.id), character.name, not character.playing)
    return Panel(f"crew-{character.id}", "nightcrawl/crew.html:sheet", sheet, parts=parts)
