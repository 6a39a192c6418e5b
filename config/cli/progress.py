"""Progress bars for long work. They go to standard error, so that they stay out of whatever is piped."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from tables.limits import long_work


@contextmanager
def progress_bars() -> Iterator[None]:
    """A bar for each labelled step of the work inside. A script that runs the command sees nothing."""
    bar: Any = None

    def show(label: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None or bar.label != label:
            line.close()
            hidden = not sys.stderr.isatty()
            bar = line.enter_context(click.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden))
        bar.update(done - bar.pos)
        if done == total:
            line.close()
            bar = None

    with ExitStack() as line, long_work.watched_by(show):
        yield
