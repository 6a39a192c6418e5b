"""What a run of entries did to the sheets, in a form that adds up. Sheets hold nothing secret."""

from collections.abc import Iterable

from django.db.models import QuerySet
from msgspec import Struct

from rules.engine.game import AnyGame
from tables.play.log.changes import Change, Scope, StoredValue, read_changes
from tables.play.models import Entry


class DatedChange(Struct, frozen=True, gc=False, array_like=True):
    seq: int
    night: int
    change: Change


class Life(Struct, array_like=True):
    """One character's."""

    nights: list[int] = []  # on which any entry is about them, in order
    values: dict[Scope, dict[str, StoredValue | None]] = {}  # the latest of each
    readings: dict[str, dict[int, list[int]]] = {}  # every value of each charted number, by night
    changed: tuple[int, int] | None = None  # the first and last nights on which the sheet did

    def extend(self, later: "Life") -> None:
        """Nights are left unsorted."""
        self.nights += later.nights
        for scope, values in later.values.items():
            self.values.setdefault(scope, {}).update(values)
        for key, readings in later.readings.items():
            earlier = self.readings.setdefault(key, {})
            earlier |= readings | {
                night: earlier[night] + readings[night] for night in readings.keys() & earlier.keys()
            }
        if later.changed:
            self.changed = (self.changed or later.changed)[0], later.changed[1]


def history(entries: QuerySet[Entry], character: int | None = None) -> list[DatedChange]:
    """The changes made by those of these entries that were not undone, oldest first."""
    theirs = entries if character is None else entries.filter(about__contains=f",{character},")
    standing = theirs.filter(voided=False).exclude(changes="")
    return [
        DatedChange(seq, night, change)
        for seq, night, changes in standing.order_by("seq").values_list("seq", "night", "changes")
        for change in read_changes(changes)
        if character is None or change.character == character
    ]


def life(game: AnyGame, nights: Iterable[int], changes: list[DatedChange]) -> Life:
    """From the nights of a character's entries, and the changes to their sheet."""
    charted = {field.key for field in game.fields if field.chart}
    found = Life(sorted(set(nights)), changed=(changes[0].night, changes[-1].night) if changes else None)
    for dated in changes:
        change = dated.change
        found.values.setdefault(change.scope, {})[change.key] = change.after
        if change.scope == "field" and change.key in charted and isinstance(change.after, int):
            found.readings.setdefault(change.key, {}).setdefault(dated.night, []).append(change.after)
    return found


def turns(changes: Iterable[DatedChange]) -> list[DatedChange]:
    """Those that are to ties."""
    return [dated for dated in changes if dated.change.scope == "tie"]
