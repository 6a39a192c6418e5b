"""Nights retold. Recaps get passed on, so they are the same for every reader, and hold no secrets."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import groupby

from django.db.models import Q, Subquery
from django.db.models.functions import Coalesce
from msgspec import Struct
from msgspec.structs import replace

from rules.core.story import Kind, Line
from rules.core.table import STRANGER
from rules.core.text import isolated
from rules.engine.game import AnyGame
from rules.engine.retelling import Member, Retelling
from rules.engine.scenes import Beat, Highlight, Scene
from rules.shared.corrections import Corrected
from tables.characters.models import Character
from tables.chronicle import wording
from tables.chronicle.reading import SHARED_KINDS, Passage, Reading
from tables.play.log.changes import Change

PAGE = 400  # paragraphs, past which a page takes no further scene
BATCH = 1_000  # entries a query
HIGHLIGHTS = 4
OPENING = 12  # entries
LATEST_ENTRIES = 1_000  # the most that the overview reads

TOLD = SHARED_KINDS - {Kind.CAPTION}
EVERY_ENTRY = Q()

Cast = Mapping[int, Character]


class Recap(Struct):
    night: int
    began: datetime | None = None
    scenes: list[Scene] = []
    changes: list[Change] = []  # what the night's add up to

    @property
    def pages(self) -> list[list[Scene]]:
        pages: list[list[Scene]] = [[]]
        length = 0
        for scene in self.scenes:
            if length >= PAGE:
                pages, length = [*pages, []], 0
            pages[-1].append(scene)
            length += len(scene.paragraphs)
        return pages

    @property
    def characters(self) -> set[int]:
        return {number for scene in self.scenes for beat in scene.beats for number in beat.about}

    def scene_of(self, seq: int) -> Scene | None:
        """The scene that tells of an entry, or of the last one before it that is told."""
        earlier = [(beat.seq, scene) for scene in self.scenes for beat in scene.beats if beat.seq <= seq]
        return max(earlier, key=lambda pair: pair[0])[1] if earlier else None

    @property
    def highlights(self) -> list[Line]:
        """The weightiest sentences, spread among the characters and the scenes, in the order in which they are told."""
        every = [(place, one) for place, scene in enumerate(self.scenes) for one in scene.highlights]
        chosen: dict[int, tuple[int, Highlight]] = {}

        def worth(index: int) -> float:
            place, one = every[index]
            alike = (
                1.5 * (one.about[:1] == other.about[:1]) + (place == there) + 9 * (one.line.text == other.line.text)
                for there, other in chosen.values()
            )
            return one.weight + min(len(one.line.text), 150) / 150 - sum(alike)

        for _ in range(min(HIGHLIGHTS, len(every))):
            best = max((index for index in range(len(every)) if index not in chosen), key=worth)
            chosen[best] = every[best]
        return [chosen[index][1].line for index in sorted(chosen)]


def cast(reading: Reading) -> dict[int, Character]:
    return {row.number: row for row in reading.campaign.characters.order_by("number")}


def retold(
    reading: Reading, cast: Cast, nights: range, character: int | None = None, among: Q = EVERY_ENTRY
) -> Iterator[Recap]:
    """Those of these nights that have any entry, in one pass over the log and with one night in memory at a time."""
    game = reading.campaign.rules
    members = {number: Member(row.name, row.pronouns) for number, row in cast.items()}
    chapters = reading.entries.filter(night=nights.start - 1, kinds__contains=Kind.CHAPTER, voided=False)
    last_chapter = Coalesce(Subquery(chapters.order_by("-seq").values("seq")[:1]), 0)
    entries = reading.of_nights(range(nights.start - 1, nights.stop)).filter(among, seq__gte=last_chapter)
    entries = entries.exclude(kinds__in=(",talk,", ",caption,"))
    passages = _in_their_nights(replace(reading, reader=STRANGER, kinds=None).passages(entries, BATCH), game.retelling)
    for night, run in groupby(passages, lambda passage: passage.night):
        if night in nights:
            recap = Recap(night)
            beats = (beat for passage in run for beat in _beats(game, cast, _noted(recap, passage)))
            recap.scenes = list(game.retelling(night, members).scenes(beats, character))
            recap.changes = wording.net(recap.changes)
            yield recap


def whole(reading: Reading, cast: Cast, night: int) -> Recap:
    return next(retold(reading, cast, range(night, night + 1)), Recap(night))


def latest(reading: Reading, cast: Cast, nights: range) -> list[Recap]:
    """The newest first, from a bounded number of entries."""
    head = Subquery(reading.entries.order_by("-seq").values("seq")[:1])
    return list(retold(reading, cast, nights, among=Q(seq__gt=head - LATEST_ENTRIES)))[::-1]


def just_opened(reading: Reading) -> bool:
    """Whether tonight follows another night, and has hardly any story of its own yet."""
    told = Q(kinds__contains=Kind.STORY) | Q(kinds__contains=Kind.CHAPTER) | ~Q(changes="")
    recent = reading.entries.filter(told, voided=False).order_by("-seq").values_list("night", flat=True)[:OPENING]
    return reading.campaign.night > 1 and min(recent, default=0) < reading.campaign.night


def _in_their_nights(passages: Iterable[Passage], retelling: type[Retelling]) -> Iterator[Passage]:
    """Each night's passages together. Two kinds wait for the next night to begin.

    They are those about a character who was made after a night closed, and words written in a night that was undone.
    """
    night, closed = 0, False
    newcomers: set[int] = set()
    waiting: list[Passage] = []
    for passage in passages:
        played = [] if passage.record.voided else [event for event in passage.record.events if not event.lasting]
        if not night or (played and passage.night != night):
            yield from (replace(early, night=passage.night) for early in waiting)
            night, closed, newcomers, waiting = passage.night, False, set(), []
        if closed:
            newcomers |= {one.character for one in passage.changes if one.scope == "heading" and one.before is None}
        if passage.night > night or any(newcomers.intersection(event.about()) for event in passage.record.events):
            waiting.append(passage)
        else:
            yield replace(passage, night=night)
        closed = closed or any(map(retelling.closes, played))
    yield from (replace(early, night=night + 1) for early in waiting)


def _noted(recap: Recap, passage: Passage) -> Passage:
    recap.changes += passage.changes
    if recap.began is None and any(line.kind in TOLD for line in passage.standing):
        recap.began = passage.at
    return passage


def _beats(game: AnyGame, cast: Cast, passage: Passage) -> Iterator[Beat]:
    record = passage.record
    move = tuple(filter(record.stands, record.events))
    for index, event in enumerate(record.events):
        lines = record.lines_of(index) if record.stands(event) else ()
        if isinstance(event, Corrected):
            if not any(line.kind is Kind.STORY for line in passage.lines):
                yield Beat(passage.seq, event, move, _corrections(game, cast, passage))
                return
        elif lines and not any(line.audience for line in lines):
            yield Beat(passage.seq, event, move, tuple(line for line in lines if line.kind in TOLD))


def _corrections(game: AnyGame, cast: Cast, passage: Passage) -> tuple[Line, ...]:
    """What a GM changed on the sheets, which anyone may read, without who did it or why."""
    return tuple(
        Line(f"{isolated(cast[number].name)}'s sheet is corrected: {wording.in_a_line(facts)}.", Kind.CORRECTION)
        for number, facts in wording.by_character(game, passage.changes).items()
        if number in cast
    )
