"""What a run was asked for, and how it speaks."""

import textwrap
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random

from tests.bench.rig import SETUPS


@dataclass
class Plan:
    setups: tuple[str, ...]
    games: tuple[str, ...]
    seed: int
    sizes: dict[str, int | float | None]  # None leaves each measure its own
    kept: ExitStack  # closed when the whole run ends
    libraries: dict = field(default_factory=dict)  # by set-up: long campaigns are slow to build, so measures share them

    def size(self, **defaults):
        """The sizes that were asked for, or these."""
        sizes = [default if self.sizes[name] is None else self.sizes[name] for name, default in defaults.items()]
        return sizes if len(sizes) > 1 else sizes[0]

    def whim(self):
        """The same each time, so that the set-ups start from the same campaigns."""
        return Random(self.seed)


def method(text):
    print(textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  "), flush=True)


def result(subject, *lines):
    print(f"\n  {SETUPS.get(subject, subject)}", *lines, sep="\n    ", flush=True)
