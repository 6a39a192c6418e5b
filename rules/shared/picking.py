"""A drawer shows the forms of a few characters or seats at once. Of more, it has a picker and the forms of one."""

import re
from collections.abc import Callable, Sequence

from rules.core.text import isolated, shortened
from rules.engine.offers import Picker

OPTIONS = 50  # past which the rest come in runs of as many, each as one option that leads to its first
LABEL = 40  # characters


def pick(numbers: Sequence[int], label: Callable[[int], str], picked: str) -> Picker:
    """`picked` is as the page sent it. If it is none of the numbers, the first is shown."""
    shown = int(picked) if re.fullmatch(r"-?[0-9]{1,9}", picked) and int(picked) in numbers else numbers[0]
    runs = [numbers[start : start + OPTIONS] for start in range(0, len(numbers), OPTIONS)]

    def short(number: int) -> str:
        return isolated(shortened(label(number), LABEL))

    options = [(number, short(number)) for run in runs if shown in run for number in run]
    options += [(run[0], f"More: {short(run[0])} to {short(run[-1])}") for run in runs if shown not in run]
    return Picker(tuple(options), shown)
