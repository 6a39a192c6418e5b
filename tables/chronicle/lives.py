"""A character's history, a night at a time: the story, with its dice and bookkeeping folded away beneath."""

from itertools import groupby, islice

from msgspec import Struct

from rules.story import Kind, Line
from tables.chronicle.reading import Passage, Reading
from tables.chronicle.sheets import worth_telling
from tables.play.changes import Change
from tables.play.log import Record

PAGE = 120  # entries: about five nights


class Beat(Struct, frozen=True):
    """One entry, as it concerns one character."""

    seq: int
    story: list[Line]
    workings: list[Line]
    changes: list[Change]


class Chapter(Struct, frozen=True):
    night: int
    first: Passage
    beats: list[Beat]


def chapters(
    reading: Reading, character: int, night: int | None, before: int | None
) -> tuple[list[Chapter], int | None]:
    """The newest night first, and the `before` of the next page. A night is split only if it fills a page."""
    entries = reading.entries.filter(about__contains=f",{character},", voided=False)
    if night is not None:
        entries = entries.filter(night__lte=night)
    if before is not None:
        entries = entries.filter(seq__lt=before)
    seen = (one for one in reading.passages(entries, 2 * PAGE, backwards=True) if one.lines or one.changes)
    passages = list(islice(seen, PAGE + 1))
    more = len(passages) > PAGE
    if more:
        passages = [one for one in passages if one.night != passages[-1].night] or passages[:PAGE]
    nights = [list(run)[::-1] for _, run in groupby(passages, lambda passage: passage.night)]
    return (
        [Chapter(run[0].night, run[0], [_beat(reading, one, character) for one in run]) for run in nights],
        passages[-1].seq if more else None,
    )


def _beat(reading: Reading, passage: Passage, character: int) -> Beat:
    # One move can tell of everyone, as when the night's pay is counted.
    theirs = tuple(event for event in passage.record.events if character in (event.about() or (character,)))
    lines = passage.lines
    if len(theirs) < len(passage.record.events):
        lines = Record(passage.seq, None, theirs).told_to(reading.reader)
    return Beat(
        passage.seq,
        [line for line in lines if line.kind is Kind.STORY],
        [line for line in lines if line.kind is not Kind.STORY or line.dice],
        [change for change in passage.changes if change.character == character and worth_telling(change)],
    )
