"""What an action's dice mean, and the odds of each meaning."""

from collections import Counter
from enum import StrEnum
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
        return _WORDS[self]


_WORDS = {"failure": "fail", "cost": "at a cost", "success": "clean", "extra": "with more"}


def outcome(highest: int, failure_die: int | None) -> Outcome:
    if failure_die is not None and failure_die > highest:
        return Outcome.FAILURE
    return Outcome.COST if highest <= 3 else Outcome.SUCCESS if highest <= 5 else Outcome.EXTRA


def _ways(dice: int, failure_die: bool) -> Counter[Outcome]:
    faces = range(1, 7)
    rolls = product(product(faces, repeat=dice), faces if failure_die else (None,))
    return Counter(outcome(max(own), against) for own, against in rolls)


def _chances(ways: Counter[Outcome]) -> tuple[tuple[Outcome, int], ...]:
    return tuple((result, round(100 * ways[result] / ways.total())) for result in Outcome if ways[result])


_WAYS = {pool: _ways(*pool) for pool in product((1, 2), (False, True))}
# Both are by the number of a beast's own dice, and whether the failure die is rolled.
# Each possible outcome with its chance in whole per cent, worst first.
CHANCES = {pool: _chances(ways) for pool, ways in _WAYS.items()}
NO_COST = {pool: percent(ways[Outcome.SUCCESS] + ways[Outcome.EXTRA], ways.total()) for pool, ways in _WAYS.items()}
