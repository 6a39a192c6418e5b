"""A roll as the state remembers it, and the question that it leaves open."""

from enum import StrEnum

from msgspec import Struct

from rules.core.story import Die, Who


class Result(StrEnum):
    FAILURE = "failure"
    COST = "cost"
    SUCCESS = "success"
    EXTRA = "extra"
    STUNNED = "stunned"
    KILLED = "killed"
    POWER = "power"
    HEALED = "healed"
    WON = "won"
    LOST = "lost"
    DEAD_HEAT = "dead heat"


class LastRoll(Struct, frozen=True):
    who: Who
    result: Result
    subject: str  # the want, victim, Power, condition or prize
    dice: tuple[Die, ...]
    rival: Who | None = None
    hunger: int = 0  # what the roll changed it to, if it did


class Asked(StrEnum):
    COST = "cost"
    EXTRA = "extra"
    FEEDING = "feeding"
    KILLING = "killing"


class Question(Struct, frozen=True):
    """What a roll leaves for someone to tell. Nothing waits for the answer."""

    asked: Asked
    roll: int  # the beast's count of moves when it rolled
    victim: str = ""
