"""A sheet as it stood, from the changes made by the entries that were not undone."""

from collections import defaultdict

from msgspec import Struct

from rules.core.sheets import Tie
from rules.engine.game import AnyGame
from tables.chronicle.reading import Reading
from tables.chronicle.wording import Fact
from tables.play.index.finding import Index
from tables.play.index.lives import Life
from tables.play.log.changes import ENDED


class PastSheet(Struct, frozen=True):
    name: str
    kind: str
    status: str
    facts: list[Fact]
    ties: list[Tie]
    owner: int  # a seat


def life_until(reading: Reading, character: int, night: int) -> Life:
    if night >= reading.campaign.night:
        return reading.index.life(character)
    last = reading.entries.filter(night__lte=night).order_by("-night", "-seq").values_list("seq", flat=True).first()
    return Index(reading.campaign, up_to=last or 0).life(character)


def last_sheet(game: AnyGame, life: Life) -> PastSheet | None:
    """None before the character was made."""
    latest = defaultdict(dict, life.values)
    if "heading" not in latest:
        return None
    facts = [
        Fact(field.label, field.words(value), isinstance(value, int) and not field.names)
        for field in game.fields
        if (value := latest["field"].get(field.key)) is not None
    ]
    ties = [Tie(name, str(standing), standing == ENDED) for name, standing in latest["tie"].items() if standing]
    name, kind, status = (str(latest["heading"][key]) for key in ("name", "kind", "status"))
    return PastSheet(name, kind, status, facts, ties, int(str(latest["heading"]["owner"])))
