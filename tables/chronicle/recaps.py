"""A night's story. It is made to be passed on, so whoever asks, it holds only what a stranger may read."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from django.db.models import Q
from msgspec import Struct
from msgspec.structs import replace

from rules.story import Kind, Line
from rules.table.state import STRANGER
from tables.chronicle import sheets
from tables.chronicle.reading import Passage, Reading
from tables.play.changes import Change

PAGE = 400  # entries: a long night for six
HIGHLIGHTS = 4
OPENING = 12  # entries
# The first page teases as many of the latest nights as these entries hold.
TEASED_ENTRIES, TEASED_NIGHTS = 400, 6

_TOLD = (Kind.STORY, Kind.CHAPTER)


class Recap(Struct, frozen=True):
    night: int
    began: datetime | None
    lines: list[Line]
    changes: list[Change]  # net
    more_after: int | None = None

    @property
    def highlights(self) -> list[Line]:
        """What went badly or well, spread over the night. Failing that, any of its story."""
        story = list({line.text: line for line in self.lines if line.kind is Kind.STORY}.values())
        telling = [line for line in story if line.tone]
        chosen = telling if len(telling) >= HIGHLIGHTS else story
        if len(chosen) <= HIGHLIGHTS:
            return chosen
        return [chosen[(len(chosen) - 1) * place // (HIGHLIGHTS - 1)] for place in range(HIGHLIGHTS)]


def recap(reading: Reading, night: int, after: int = 0, limit: int | None = PAGE) -> Recap:
    found = _passages(reading, Q(night=night, seq__gt=after), 10 * PAGE if limit is None else limit + 1)
    passages = list(islice(found, None if limit is None else limit + 1))
    shown = passages[:limit]
    return replace(_of(night, shown), more_after=shown[-1].seq if len(passages) > len(shown) else None)


def latest(reading: Reading) -> list[Recap]:
    """The last few nights, the newest first."""
    tonight = reading.campaign.night
    found = _passages(reading, Q(night__lte=tonight), TEASED_ENTRIES, backwards=True)
    nights: dict[int, list[Passage]] = {}
    for passage in islice(found, TEASED_ENTRIES):
        if passage.night <= tonight - TEASED_NIGHTS:
            break
        nights.setdefault(passage.night, []).append(passage)
    return [_of(night, passages[::-1]) for night, passages in nights.items()]


def just_opened(reading: Reading) -> bool:
    """Whether tonight follows another night, and has hardly any story of its own yet."""
    recent = islice(_passages(reading, Q(), OPENING, backwards=True), OPENING)
    return reading.campaign.night > 1 and any(passage.night < reading.campaign.night for passage in recent)


def _passages(reading: Reading, which: Q, batch: int, backwards: bool = False) -> Iterator[Passage]:
    told = Q(kinds__contains=Kind.STORY) | Q(kinds__contains=Kind.CHAPTER) | ~Q(changes="")
    entries = reading.entries.filter(which, told, voided=False)
    passages = replace(reading, reader=STRANGER).passages(entries, batch, backwards)
    return (one for one in passages if one.changes or any(line.kind in _TOLD for line in one.lines))


def _of(night: int, passages: list[Passage]) -> Recap:
    lines = [line for passage in passages for line in passage.lines if line.kind in _TOLD]
    changes = sheets.net(change for passage in passages for change in passage.changes)
    return Recap(night, passages[0].at if passages else None, lines, changes)
