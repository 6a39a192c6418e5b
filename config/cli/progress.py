"""Progress bars for long work. They go to standard error, so that they stay out of whatever is piped."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

T = TypeVar("T")


def with_progress(items: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    """`length` is for items that do not know theirs. A script that runs the command sees nothing."""
    with click.progressbar(items, length, label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar
