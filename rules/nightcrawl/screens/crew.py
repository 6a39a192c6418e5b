"""The sheets beside the board."""

from msgspec import Struct

from rules.engine.offers import Panel
from rules.nightcrawl.additions import saving
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.play import conditions, gear, poles
from rules.nightcrawl.state import Character, City, HouseRules, Job, Pole, Relationship, Stage, Standing, Target

PAINTS = 8  # as many as the stylesheet has


class CrewSheet(Struct, frozen=True):
    id: int
    paint: int
    name: str
    away: bool


class Details(Struct, frozen=True):
    """What a sheet folds away."""

    rules: HouseRules
    number: int
    saving: str
    everyone: tuple[Relationship, ...]

    @property
    def targets(self) -> list[tuple[Target, str]]:
        """Each pole, with its chance."""
        return [(aim, poles.chance(aim)) for aim in (poles.target(self.rules, pole, self.number) for pole in Pole)]

    @property
    def relationships(self) -> list[Relationship]:
        """Those that are not over, the newest first."""
        return [one for one in reversed(self.everyone) if one.standing is not Standing.OVER]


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
    return tuple([_panel(city, character) for character in city.crew])


def _panel(city: City, character: Character) -> Panel:
    number, job = character.id, city.driver_of(character).job
    doing = _doing(city, character, job), character.busy, job.ahead if job else ()
    details = Details(city.rules, character.number, saving.label(character), character.relationships)
    parts = (
        Panel(f"purse-{number}", "nightcrawl/crew.html:purse", (character.type, character.cash, character.pay)),
        Panel(f"doing-{number}", "nightcrawl/crew.html:doing", doing),
        Panel(f"marks-{number}", "nightcrawl/crew.html:marks", (gear.labels(character), conditions.labels(character))),
        Panel(f"details-{number}", "nightcrawl/crew.html:details", details),
    )
    sheet = CrewSheet(number, paint(number), character.name, not character.playing)
    return Panel(f"crew-{number}", "nightcrawl/crew.html:sheet", sheet, parts=parts)
