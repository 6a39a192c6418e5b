"""The state of a Nightbeasts campaign, and what a seat may see of it."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from rules.core.dealer import Dealing
from rules.core.refusal import found, require
from rules.core.sheets import PRESENT, Status
from rules.core.story import Who
from rules.core.text import folded
from rules.nightbeasts.beast import Beast, Stakes
from rules.nightbeasts.content import POWERS
from rules.nightbeasts.rolls import LastRoll

LATELY_GONE = 6
SCENES_A_NIGHT = 3  # after which dawn is suggested before another scene


class Phase(StrEnum):
    DUSK = "Dusk"  # before the first night
    NIGHT = "Night"
    DAWN = "Dawn"


class HouseRules(Struct, frozen=True):
    choose_powers: bool = False
    one_per_sleep: bool = False
    powers: tuple[str, ...] = POWERS


class Scene(Struct, frozen=True):
    number: int = 0  # counted through the campaign
    tonight: int = 0  # counted through the night
    text: str = ""
    kind: str = ""  # of a suggested scene
    rolls: int = 0
    failures: int = 0  # how many have been described
    closing: bool = False  # the GM has called for last rolls


class Grave(Struct, frozen=True):
    """A killed victim, and the GM's secret die that says whether they rise."""

    killer: Who
    feeding: int  # which of that beast's feedings
    victim: str
    night: int
    die: int
    rises: bool


class Risen(Struct, frozen=True):
    """A victim whom the table knows to have risen, and whom nobody plays yet."""

    sire: Who
    feeding: int
    name: str
    night: int = 0  # on which it was revealed


Acting = tuple[tuple[Beast, Stakes], ...]


class View(Dealing, frozen=True, dict=True):
    """All that a player may see."""

    night: int = 1
    phase: Phase = Phase.DUSK
    scene: Scene = Scene()
    beasts: dict[int, Beast] = {}
    house_rules: HouseRules = HouseRules()
    sleeps: int = 0
    conditions_given: int = 0
    last_roll: LastRoll | None = None
    leads: int = 0  # the highest `Beast.led`
    risen: tuple[Risen, ...] = ()

    @cached_property
    def playing(self) -> list[Beast]:
        return [beast for beast in self.beasts.values() if beast.status is Status.PLAYING]

    @cached_property
    def acting(self) -> Acting:
        return tuple((beast, beast.stakes) for beast in self.playing if beast.stakes)

    @cached_property
    def shown(self) -> list[Beast]:
        """Those present, and the last few who left play tonight."""
        gone = [beast for beast in self.beasts.values() if beast.left_on == self.night and not beast.present]
        return [beast for beast in self.beasts.values() if beast.status in PRESENT] + gone[-LATELY_GONE:]

    def named(self, name: str) -> bool:
        """Whether any beast, in play or not, has this name."""
        key = folded(name)
        return any(folded(beast.name) == key for beast in self.beasts.values())

    @cached_property
    def bloodless(self) -> set[str]:
        """The folded names of beasts, the dead and the risen."""
        beasts = self.beasts.values()
        return {folded(beast.name) for beast in beasts}.union(*(beast.slain for beast in beasts))


class State(View, frozen=True):
    graves: tuple[Grave, ...] = ()  # only a GM may see them

    def view(self, gm: bool) -> View:
        return self if gm else self._public

    @cached_property
    def _public(self) -> View:
        return View(**{name: getattr(self, name) for name in View.__struct_fields__})

    def beast(self, character: int) -> Beast:
        return found(self.beasts.get(character), "There is no such beast at this table.")

    def in_play(self, character: int) -> Beast:
        beast = self.beast(character)
        require(beast.playing, f"{beast.who} is {beast.status}, and can do nothing.")
        return beast

    def present(self, name: str) -> Beast | None:
        key = folded(name)
        return next((beast for beast in self.beasts.values() if beast.present and folded(beast.name) == key), None)

    def led_by(self, beast: Beast) -> "State":
        return replace(self.with_beasts(replace(beast, led=self.leads + 1)), leads=self.leads + 1)

    def with_beasts(self, *beasts: Beast) -> "State":
        return replace(self, beasts=self.beasts | {beast.id: beast for beast in beasts})
