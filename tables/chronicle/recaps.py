"""A night's story. Recaps get passed on, so they hold no secrets, whoever asks for one."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from django.db.models import Q
from msgspec import Struct
from msgspec.structs import replace

from rules.engine.story import Kind, Line
from rules.engine.table import STRANGER
from rules.shared.writing.threads import ThreadOpened
from tables.chronicle import wording
from tables.chronicle.paragraphs import STORY_KINDS, Paragraph, StoryLine, gathered, story
from tables.chronicle.reading import Passage, Reading
from tables.play.log.changes import Change

PAGE = 400  # entries: a long night for six
BATCH = 4_000  # entries a query
HIGHLIGHTS = 4
OPENING = 12  # entries
# The overview summarises at most this many of the latest entries and nights.
OVERVIEW_ENTRIES, OVERVIEW_NIGHTS = 400, 6


class Recap(Struct, frozen=True):
    night: int
    passages: list[Passage]
    more_after: int | None = None

    def page(self, after: int) -> "Recap":
        rest = [passage for passage in self.passages if passage.seq > after]
        return Recap(self.night, rest[:PAGE], rest[PAGE - 1].seq if len(rest) > PAGE else None)

    @property
    def began(self) -> datetime | None:
        return self.passages[0].at if self.passages else None

    @property
    def paragraphs(self) -> list[Paragraph]:
        return gathered(told for passage in self.passages for told in story(passage, STRANGER))

    @property
    def changes(self) -> list[Change]:
        return wording.net(change for passage in self.passages for change in passage.changes)

    @property
    def highlights(self) -> list[Line]:
        """The most important lines, spread among the characters, in the order in which they happened."""
        left = [
            (_weight(passage, told), told)
            for passage in self.passages
            for told in story(passage, STRANGER)
            if told.line.kind is Kind.STORY
        ]
        chosen: list[StoryLine] = []
        while left and len(chosen) < HIGHLIGHTS:
            _, best = max(left, key=lambda weighed: weighed[0])
            chosen.append(best)
            left = [
                (weight - 2.5 * (told.about[:1] == best.about[:1]) - 0.8 * (told.line.tone == best.line.tone), told)
                for weight, told in left
                if told.seq != best.seq and told.line.text != best.line.text
            ]
        return [told.line for told in sorted(chosen, key=lambda told: told.seq)]


def whole(reading: Reading, night: int) -> Recap:
    return Recap(night, list(_passages(reading, Q(night=night), BATCH)))


def latest(reading: Reading) -> list[Recap]:
    """The last few nights, the newest first."""
    tonight = reading.campaign.night
    found = _passages(reading, Q(night__lte=tonight), OVERVIEW_ENTRIES, backwards=True)
    nights: dict[int, list[Passage]] = {}
    for passage in islice(found, OVERVIEW_ENTRIES):
        if passage.night <= tonight - OVERVIEW_NIGHTS:
            break
        nights.setdefault(passage.night, []).append(passage)
    return [Recap(night, passages[::-1]) for night, passages in nights.items()]


def just_opened(reading: Reading) -> bool:
    """Whether tonight follows another night, and has hardly any story of its own yet."""
    recent = islice(_passages(reading, Q(), OPENING, backwards=True), OPENING)
    return reading.campaign.night > 1 and any(passage.night < reading.campaign.night for passage in recent)


def _passages(reading: Reading, which: Q, batch: int, backwards: bool = False) -> Iterator[Passage]:
    told = Q(kinds__contains=Kind.STORY) | Q(kinds__contains=Kind.CHAPTER) | ~Q(changes="")
    entries = reading.entries.filter(which, told)
    passages = replace(reading, reader=STRANGER).passages(entries, batch, backwards)
    return (one for one in passages if one.changes or any(line.kind in STORY_KINDS for line in one.standing))


def _weight(passage: Passage, told: StoryLine) -> float:
    """A line's importance: most for a change of status, then for quotations, ties and threads, and bad or good luck."""
    changed = {(change.scope, change.key) for change in passage.changes if change.character in told.about}
    fated = ("heading", "status") in changed and ("heading", "kind") not in changed  # a new sheet changes both
    tangled = any(scope == "tie" for scope, _ in changed) or any(
        isinstance(e, ThreadOpened) for e in passage.record.events
    )
    tone = {"bad": 1.5, "good": 1, "": 0}[told.line.tone]
    return (
        4 * fated
        + 1.5 * tangled
        + 2 * bool(told.line.speaker or not told.about)
        + tone
        + min(len(told.line.text), 150) / 150
    )
