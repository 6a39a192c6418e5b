"""Two people's edits of one text, put together so that neither loses a line."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

# difflib is cubic at worst. Past this estimate of its steps, all that differs is treated as a single change.
_EFFORT_LIMIT = 500_000


class _Change(NamedTuple):
    start: int
    end: int
    lines: list[str]
    side: int


def merge(base: str, saved: str, typed: str) -> str:
    """`saved` and `typed` both began as `base`. Where they changed the same lines, both versions are kept."""
    if saved in (base, typed):
        return typed
    if typed == base:
        return saved
    old = base.splitlines()
    merged: list[str] = []
    done = 0
    for group in _overlapping(_changes(old, saved.splitlines(), 0) + _changes(old, typed.splitlines(), 1)):
        start, end = group[0].start, max(change.end for change in group)
        merged += old[done:start]
        versions = [_applied(old, start, end, [change for change in group if change.side == side]) for side in (0, 1)]
        first, second = (version if version != old[start:end] else [] for version in versions)
        merged += first if first == second else first + _beyond(first, second, old[start:end])
        done = end
    return "\n".join(merged + old[done:])


def _beyond(saved: list[str], typed: list[str], old: list[str]) -> list[str]:
    """`typed`, less any new lines at its start that `saved` has too, as after a save whose answer was lost."""
    added = {*saved} - {*old, ""}
    repeated = list(takewhile(lambda line: not line or line in added, typed))
    while repeated and not repeated[-1]:
        repeated.pop()
    return typed[len(repeated) :]


def _changes(old: list[str], new: list[str], side: int) -> list[_Change]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    repeats = Counter(filter(None, after))
    if sum(1 + repeats[line] for line in before) * min(len(before), len(after)) > _EFFORT_LIMIT:
        return [_Change(head, head + len(before), after, side)]
    steps = SequenceMatcher(lambda line: not line, before, after, autojunk=False).get_opcodes()
    return [_Change(head + i, head + j, after[k:m], side) for step, i, j, k, m in steps if step != "equal"]


def _shared(one: list[str], other: list[str]) -> int:
    differing = (place for place, (left, right) in enumerate(zip(one, other, strict=False)) if left != right)
    return next(differing, min(len(one), len(other)))


def _overlapping(changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    reach = -1
    for change in sorted(changes, key=lambda change: (change.start, change.end)):
        if change.start < reach or (groups and groups[-1][-1][:2] == change[:2]):
            groups[-1].append(change)
        else:
            groups.append([change])
        reach = max(reach, change.end)
    return groups


def _applied(old: list[str], start: int, end: int, changes: list[_Change]) -> list[str]:
    lines: list[str] = []
    for change in changes:
        lines += old[start : change.start] + change.lines
        start = change.end
    return lines + old[start:end]
