"""What an action's dice mean, and the odds of each meaning."""

from collections import Counter
from enum import StrEnum
from functools import cache
from itertools import product

from rules.core.text import percent


class Outcome(StrEnum):
    FAILURE = "failure"
    COST = "cost"
    SUCCESS = "success"
    EXTRA = "extra"

    @property
    def can_harm(self) -> bool:
        return self in (Outcome.FAILURE, Outcome.COST)

    @property
    def words(self) -> str:
        """How it reads after a chance: "25% at a cost"."""
        return {"failure": "fail", "cost": "at a cost", "success": "clean", "extra": "with more"}[self]


def outcome(highest: int, failure_die: int | None) -> Outcome:
    if failure_die is not None and failure_die > highest:
        return Outcome.FAILURE
    return Outcome.COST if highest <= 3 else Outcome.SUCCESS if highest <= 5 else Outcome.EXTRA


@cache
def _ways(dice: int, failure_die: bool) -> Counter[Outcome]:
    faces = range(1, 7)
    rolls = product(product(faces, repeat=dice), faces if failure_die else (None,))
    return Counter(outcome(max(own), against) for own, against in rolls)


def chances(dice: int, failure_die: bool) -> tuple[tuple[Outcome, int], ...]:
    """Each possible outcome with its chance in whole per cent, worst first."""
    ways = _ways(dice, failure_die)
    return tuple((result, round(100 * ways[result] / ways.total())) for result in Outcome if ways[result])


def chance_of_no_cost(dice: int, failure_die: bool) -> str:
    ways = _ways(dice, failure_die)
    return percent(ways[Outcome.SUCCESS] + ways[Outcome.EXTRA], ways.total())
