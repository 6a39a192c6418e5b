"""A character's history, a few nights at a time: their scenes, and each change to their sheet."""

from msgspec import Struct

from tables.chronicle import recaps, wording
from tables.chronicle.reading import Reading
from tables.chronicle.recaps import Cast, Recap
from tables.play.index.lives import DatedChange, history

PAGE = 3  # nights


class Chapter(Struct, frozen=True):
    recap: Recap
    changes: list[DatedChange]


def chapters(reading: Reading, cast: Cast, character: int, last: int) -> list[Chapter]:
    """Night `last` first, and then those just before it, leaving out any that passed them by."""
    nights = range(max(last - PAGE, 0) + 1, last + 1)
    told = {recap.night: recap for recap in recaps.retold(reading, cast, nights, character)}
    changes = [dated for dated in history(reading.of_nights(nights), character) if wording.worth_telling(dated.change)]
    every = (
        Chapter(told.get(night, Recap(night)), [dated for dated in changes if dated.night == night])
        for night in reversed(nights)
    )
    return [chapter for chapter in every if chapter.recap.scenes or chapter.changes]
