"""A sheet through time, from the changes made by the entries that were not undone."""

from collections.abc import Iterable

from django.db.models import QuerySet
from msgspec import Struct

from rules.core.sheets import Tie
from rules.engine.game import AnyGame
from tables.chronicle.wording import Fact
from tables.play.log.changes import ENDED, Change, Scope, StoredValue, read_changes
from tables.play.models import Entry, concerning


class DatedChange(Struct, frozen=True, gc=False):
    seq: int
    night: int
    change: Change


class PastSheet(Struct, frozen=True):
    name: str
    kind: str
    status: str
    facts: list[Fact]
    ties: list[Tie]
    owner: int  # a seat


def history(entries: QuerySet[Entry], character: int | None = None) -> list[DatedChange]:
    """Oldest first. Sheets hold nothing secret, so these are the same for every reader."""
    theirs = entries if character is None else concerning(entries, character)
    standing = theirs.filter(voided=False).exclude(changes="")
    return [
        DatedChange(seq, night, change)
        for seq, night, changes in standing.order_by("seq").values_list("seq", "night", "changes")
        for change in read_changes(changes)
        if character is None or change.character == character
    ]


def sheet_after(game: AnyGame, life: Iterable[DatedChange], night: int) -> PastSheet | None:
    """None before the character was made."""
    latest: dict[Scope, dict[str, StoredValue | None]] = {"heading": {}, "field": {}, "tie": {}}
    for dated in life:
        if dated.night <= night:
            latest[dated.change.scope][dated.change.key] = dated.change.after
    if not latest["heading"]:
        return None
    facts = [
        Fact(field.label, field.words(value), isinstance(value, int) and not field.names)
        for field in game.fields
        if (value := latest["field"].get(field.key)) is not None
    ]
    ties = [Tie(name, str(standing), standing == ENDED) for name, standing in latest["tie"].items() if standing]
    name, kind, status = (str(latest["heading"][key]) for key in ("name", "kind", "status"))
    return PastSheet(name, kind, status, facts, ties, int(str(latest["heading"]["owner"])))
