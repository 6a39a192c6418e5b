"""A nightbeast: its sheet, and the decisions that are open for it."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from rules.engine.sheets import Figure
from rules.engine.story import Die, Who

STARVATION = 6  # the Hunger at which a beast dies
TOO_MANY_CONDITIONS = 3


class Age(StrEnum):
    FRESH = "Fresh"
    MATURE = "Mature"
    ROTTEN = "Rotten"

    @property
    def minimum_hunger(self) -> int:
        return _MINIMUM_HUNGER[self]

    @property
    def powers(self) -> int:
        return self.minimum_hunger + 1


_MINIMUM_HUNGER = {Age.FRESH: 1, Age.MATURE: 2, Age.ROTTEN: 3}


class Power(Struct, frozen=True):
    name: str
    note: str = ""


class Nature(StrEnum):
    MORTAL = "mortal"
    GHOUL = "ghoul"
    BEAST = "beast"


class Tie(Struct, frozen=True):
    name: str
    nature: Nature
    standing: str = ""
    over: bool = False


class Victim(Struct, frozen=True):
    name: str
    dead: bool
    night: int


class Pool(StrEnum):
    """The dice that a beast puts into an action: never neither."""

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

    want: str
    pool: Pool
    power: str = ""
    supernatural: bool = False
    warning: str = ""  # the condition that it could give
    failure: str = ""
    failure_by: str = ""
    revision: int = 0  # a roll names it, so that nobody rolls for stakes they have not seen

    @property
    def has_failure_die(self) -> bool:
        return self.supernatural or bool(self.failure)


class Harm(Struct, frozen=True):
    """A condition in the balance. The GM settles one that was warned of, and the player any other."""

    id: int
    condition: str
    warned: bool


class Moment(Struct, frozen=True):
    """A roll as the board shows it."""

    who: Who
    verdict: str
    text: str
    dice: tuple[Die, ...]
    tone: Literal["", "good", "bad"] = ""


class Beast(Figure, frozen=True):
    age: Age
    hunger: int
    powers: tuple[Power, ...]
    conditions: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()
    victims: tuple[Victim, ...] = ()  # only the latest; the log has them all
    stunned: int = 0
    killed: int = 0
    feedings: int = 0  # numbers its victims, so the GM cannot correct it
    moves: int = 0  # each of its own moves names this count, so none is made twice
    stakes: Stakes | None = None
    harms: tuple[Harm, ...] = ()
    harms_faced: int = 0
    rested: bool = False  # has slept, and has yet to pick the one condition that this clears
    last_roll: Moment | None = None
    last_scene: int = 0  # the last in which it rolled
    left_on: int = 0  # the night on which it last left play

    @property
    def asked_to_accept(self) -> bool:
        """Whether a condition that came with no warning waits for its player's answer."""
        return bool(self.harms) and not all(harm.warned for harm in self.harms)

    @property
    def tally(self) -> str:
        counts = ((self.stunned, "stunned"), (self.killed, "killed"))
        return ", ".join([f"{count} {fate}" for count, fate in counts if count]) or "none"

    @property
    def power_names(self) -> tuple[str, ...]:
        return tuple(power.name for power in self.powers)
