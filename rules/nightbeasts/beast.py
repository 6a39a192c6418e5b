"""A nightbeast: its sheet, and the decisions that are open for it."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from rules.core.sheets import Figure
from rules.core.text import folded
from rules.nightbeasts.content import GLOSSES
from rules.nightbeasts.rolls import LastRoll, Question

STARVATION = 6  # the Hunger at which a beast dies
TOO_MANY_CONDITIONS = 3


class Age(StrEnum):
    FRESH = "Fresh"
    MATURE = "Mature"
    ROTTEN = "Rotten"

    @property
    def minimum_hunger(self) -> int:
        return {Age.FRESH: 1, Age.MATURE: 2, Age.ROTTEN: 3}[self]

    @property
    def powers(self) -> int:
        return self.minimum_hunger + 1


class Power(Struct, frozen=True):
    name: str
    note: str = ""

    @property
    def gloss(self) -> str:
        """Its player's note, or else our line on it."""
        return self.note or GLOSSES.get(self.name, "")


class Nature(StrEnum):
    MORTAL = "mortal"
    GHOUL = "ghoul"
    BEAST = "beast"


class BeastTie(Struct, frozen=True):
    name: str
    nature: Nature
    standing: str = ""
    over: bool = False

    @property
    def words(self) -> str:
        return ", ".join(filter(None, (self.nature, self.standing)))


class Victim(Struct, frozen=True):
    name: str
    dead: bool
    night: int
    risen: bool = False  # as far as the table has been told


class Pool(StrEnum):
    """Which dice a beast rolls for an action."""

    HUMAN = "human"
    HUNGER = "hunger"
    BOTH = "both"

    @property
    def has_human_die(self) -> bool:
        return self in (Pool.HUMAN, Pool.BOTH)

    @property
    def has_hunger_die(self) -> bool:
        return self in (Pool.HUNGER, Pool.BOTH)

    @property
    def size(self) -> int:
        return self.has_human_die + self.has_hunger_die

    @property
    def words(self) -> str:
        return "both dice" if self is Pool.BOTH else "the human die" if self is Pool.HUMAN else "the Hunger die"


class Stakes(Struct, frozen=True):
    """An action that the table can see, and that has yet to be rolled."""

    want: str  # empty unless someone typed it
    pool: Pool
    power: str = ""
    supernatural: bool = False
    warning: str = ""  # the condition that it could give
    failure: str = ""  # empty if it was said aloud
    failure_by: str = ""
    revision: int = 0  # sent with the roll, so that nobody rolls for stakes they have not seen

    @property
    def has_failure_die(self) -> bool:
        return self.supernatural or bool(self.failure_by)


NO_STAKES = Stakes("", Pool.BOTH)


class Harm(Struct, frozen=True):
    """A condition that the GM has yet to give or let go."""

    id: int
    condition: str
    warned: bool  # false only in logs from before 0.3


class Beast(Figure, frozen=True, dict=True):
    age: Age
    hunger: int
    powers: tuple[Power, ...]
    conditions: tuple[str, ...] = ()
    ties: tuple[BeastTie, ...] = ()
    victims: tuple[Victim, ...] = ()  # only the latest; the log has them all
    slain: tuple[str, ...] = ()  # the folded names of all whom it has killed, and those that they rose under
    stunned: int = 0
    killed: int = 0
    feedings: int = 0  # numbers its victims, so the GM cannot correct it
    moves: int = 0  # how many it has made
    stakes: Stakes | None = None
    looming: Stakes = NO_STAKES  # the warning and failure die that its next action in this scene will carry
    question: Question | None = None
    harms: tuple[Harm, ...] = ()
    harms_faced: int = 0
    rested: bool = False  # has slept, and has yet to pick the one condition that this clears
    last_roll: LastRoll | None = None
    led: int = 0  # highest for the beast that last rolled, left play or was picked by its player
    last_scene: int = 0  # the number of the last scene in which it rolled
    left_on: int = 0  # the night on which it last left play

    @cached_property
    def tied(self) -> dict[str, BeastTie]:
        """By folded name."""
        return {folded(tie.name): tie for tie in self.ties}

    @property
    def peril(self) -> Stakes:
        """The open stakes, or else what looms over the next."""
        return self.stakes or self.looming

    @property
    def summary(self) -> str:
        return ", ".join((f"Hunger {self.hunger}", *self.conditions))

    @property
    def tally(self) -> str:
        counts = ((self.stunned, "stunned"), (self.killed, "killed"))
        return ", ".join([f"{count} {fate}" for count, fate in counts if count]) or "none"

    @property
    def power_names(self) -> tuple[str, ...]:
        return tuple(power.name for power in self.powers)
