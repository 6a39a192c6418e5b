"""A character's history, a night at a time: the story, with its dice and bookkeeping folded away beneath."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice

from django.db.models import Q
from msgspec import Struct

from rules.engine.story import Kind, Line
from tables.chronicle import wording
from tables.chronicle.paragraphs import STORY_KINDS, Paragraph, StoryLine, gathered, story
from tables.chronicle.reading import Passage, Reading
from tables.play.log.changes import Change

PAGE = 100  # entries: three or four nights
LOOK_BACK = 500  # entries, for the heading that a page begins under


class Working(Struct, frozen=True):
    """The dice, bookkeeping and sheet changes of one entry, which are folded away beneath the story."""

    seq: int
    lines: list[Line]
    changes: list[Change]


class Chapter(Struct, frozen=True):
    night: int
    began: datetime
    paragraphs: list[Paragraph]
    workings: list[Working]


def chapters(
    reading: Reading, character: int, night: int | None, before: int | None
) -> tuple[list[Chapter], int | None]:
    """The newest night first, and the `before` of the next page. A night is split only if it fills a page."""
    entries = reading.entries.filter(about__contains=f",{character},")
    if night is not None:
        entries = entries.filter(night__lte=night)
    if before is not None:
        entries = entries.filter(seq__lt=before)
    seen = (one for one in reading.passages(entries, PAGE + 30, backwards=True) if one.standing or one.changes)
    passages = list(islice(seen, PAGE + 1))
    more = len(passages) > PAGE
    if more:
        passages = [one for one in passages if one.night != passages[-1].night] or passages[:PAGE]
    settings = _settings(reading, passages) if passages else []
    nights = [list(run)[::-1] for _, run in groupby(passages, lambda passage: passage.night)]
    return [_chapter(reading, character, run, settings) for run in nights], passages[-1].seq if more else None


def _settings(reading: Reading, passages: list[Passage]) -> list[tuple[int, StoryLine]]:
    """The headings and scenes among a page of passages, each with its night."""
    setting = Q(kinds__contains=Kind.CHAPTER) | Q(about="", kinds__contains=Kind.STORY)
    among = Q(seq__range=(passages[-1].seq - LOOK_BACK, passages[0].seq), night__gte=passages[-1].night)
    entries = reading.entries.filter(setting, among)
    found = list(islice(reading.passages(entries, PAGE, backwards=True), PAGE))[::-1]
    return [(one.night, told) for one in found for told in story(one, reading.reader) if not told.about]


def _chapter(
    reading: Reading, character: int, passages: list[Passage], settings: list[tuple[int, StoryLine]]
) -> Chapter:
    game, night = reading.campaign.rules, passages[0].night
    own = [
        StoryLine(told.seq, told.line, (character,))
        for passage in passages
        for told in story(passage, reading.reader)
        if character in told.about and told.line.kind is Kind.STORY
    ]
    paragraphs = gathered(_in_their_settings(own, [told for when, told in settings if when == night]))
    prose = [paragraph for paragraph in paragraphs if not paragraph.scene]
    in_story = {told.seq for told in own}
    workings = []
    for passage in passages:
        folded = []
        for change in passage.changes:
            if change.character != character or not wording.worth_telling(change):
                continue
            if passage.seq in in_story and not wording.field_of(game, change).route:
                next(p for p in prose if p.seq >= passage.seq).changes.append((passage.seq, change))
            else:
                folded.append(change)
        if (lines := list(_workings(reading, passage, character, bool(folded)))) or folded:
            workings.append(Working(passage.seq, lines, folded))
    return Chapter(night, passages[0].at, paragraphs, workings)


def _in_their_settings(own: list[StoryLine], settings: list[StoryLine]) -> Iterator[StoryLine]:
    """Each line after the latest heading or scene, leaving out those in which the character did nothing."""
    seqs, shown = [told.seq for told in settings], 0
    for told in own:
        latest = bisect_left(seqs, told.seq + 1)
        if latest > shown:
            yield settings[latest - 1]
            shown = latest
        yield told


def _workings(reading: Reading, passage: Passage, character: int, as_cause: bool) -> Iterator[Line]:
    # One move can tell of everyone, as when the night's pay is counted.
    for line, about in passage.by_event(reading.reader):
        folds = line.dice or line.kind not in STORY_KINDS or (as_cause and not about)
        if folds and (character in about or not about):
            yield line
