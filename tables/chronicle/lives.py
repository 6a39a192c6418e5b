"""A character's history, a few nights at a time: their scenes, and each change to their sheet."""

from msgspec import Struct

from tables.chronicle import recaps, wording
from tables.chronicle.reading import Reading
from tables.chronicle.recaps import Cast, Recap
from tables.chronicle.sheets import DatedChange

PAGE = 3  # nights


class Chapter(Struct, frozen=True):
    recap: Recap
    changes: list[DatedChange]


def nights_of(reading: Reading, character: int) -> list[int]:
    entries = reading.entries.filter(about__contains=f",{character},", night__lte=reading.campaign.night)
    return list(entries.order_by("night").values_list("night", flat=True).distinct())


def chapters(reading: Reading, cast: Cast, character: int, life: list[DatedChange], last: int) -> list[Chapter]:
    """Night `last` first, and then those just before it, leaving out any that passed them by."""
    nights = range(max(last - PAGE, 0) + 1, last + 1)
    told = {recap.night: recap for recap in recaps.retold(reading, cast, nights, character)}
    changes = [dated for dated in life if dated.night in nights and wording.worth_telling(dated.change)]
    every = (
        Chapter(told.get(night, Recap(night)), [dated for dated in changes if dated.night == night])
        for night in reversed(nights)
    )
    return [chapter for chapter in every if chapter.recap.scenes or chapter.changes]
