"""A sheet through time, from the changes that the standing entries made to it."""

from collections.abc import Iterable

from django.db.models import QuerySet
from msgspec import Struct

from rules.engine.game import AnyGame
from rules.engine.sheets import Tie
from tables.characters.models import Character
from tables.chronicle.reading import read_changes
from tables.chronicle.wording import Fact, in_words
from tables.play.log.changes import ENDED, Change, Part, Value
from tables.play.models import Entry


class Step(Struct, frozen=True, gc=False):
    seq: int
    night: int
    change: Change


class PastSheet(Struct, frozen=True):
    name: str
    kind: str
    status: str
    facts: list[Fact]
    ties: list[Tie]


def steps(entries: QuerySet[Entry], character: int | None = None) -> list[Step]:
    """Oldest first. Sheets hold nothing secret, so these are the same for every reader."""
    standing = entries.filter(voided=False).exclude(changes="")
    if character is not None:
        standing = standing.filter(about__contains=f",{character},")
    return [
        Step(seq, night, change)
        for seq, night, changes in standing.order_by("seq").values_list("seq", "night", "changes")
        for change in read_changes(changes)
        if character is None or change.character == character
    ]


def sheet_after(game: AnyGame, character: Character, life: Iterable[Step], night: int) -> PastSheet | None:
    """None before the character was made."""
    parts: dict[Part, dict[str, Value]] = {"sheet": {}, "value": {}, "tie": {}}
    for step in life:
        if step.night <= night:
            parts[step.change.part][step.change.label] = step.change.after
    if not parts["sheet"]:
        return None
    # In today's order, and then whatever a sheet no longer has.
    values = dict.fromkeys(label for label, _ in character.values) | parts["value"]
    facts = [
        Fact(label, shown := in_words(game, label, value), shown.lstrip("-").isdigit() and isinstance(value, int))
        for label, value in values.items()
        if value is not None
    ]
    ties = [Tie(name, str(standing), standing == ENDED) for name, standing in parts["tie"].items() if standing]
    name, kind, status = (str(parts["sheet"].get(label, "")) for label in ("name", "kind", "status"))
    return PastSheet(name, kind, status, facts, ties)
