"""What a move changed on the sheets, so that history can link each change to its cause."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, json

from rules.core.sheets import Sheet
from tables.play.log.load import Version

# A list is stored as a count of each item, since a long life can hold one condition hundreds of times.
StoredValue = int | str | dict[str, int]
Scope = Literal["heading", "field", "tie"]

ENDED = "over"


class Change(Struct, frozen=True, array_like=True):
    character: int
    scope: Scope
    key: str  # "name", "kind", "status" or "owner" in the heading; a field's key; or the name of a tie
    before: StoredValue | None
    after: StoredValue | None


class SheetChange(Struct, frozen=True):
    character: int
    before: Sheet | None
    after: Sheet
    owners: tuple[int | None, int]  # their seats, before and after


def sheet_changes(before: Version, after: Version) -> list[SheetChange]:
    """The sheets that differ between two versions of a table, and those whose player does."""
    game = after.game
    old, new = game.characters(before.table.play), game.characters(after.table.play)
    recast = before.table.cast is not after.table.cast
    if old is new and not recast:
        return []
    revised = []
    for number, character in new.items() if recast else [each for each in new.items() if each[1] is not old[each[0]]]:
        moved = recast and before.table.cast.get(number) != after.table.cast[number]
        # After an undo every character is a new object, and comparing two is quicker than making their sheets.
        if moved or (old.get(number) is not character and old.get(number) != character):
            was = before.table.cast.get(number)
            owners = was.owner if was else None, after.table.cast[number].owner
            change = SheetChange(
                number, game.sheet(old[number]) if number in old else None, game.sheet(character), owners
            )
            if moved or change.before != change.after:
                revised.append(change)
    return revised


def changes(change: SheetChange) -> Iterator[Change]:
    retied = not change.before or change.before.ties != change.after.ties
    old, new = _values(change.before, retied) if change.before else {}, _values(change.after, retied)
    for key in old | new:
        if old.get(key) != new.get(key):
            yield Change(change.character, *key, old.get(key), new.get(key))
    if change.owners[0] != change.owners[1]:
        yield Change(change.character, "heading", "owner", *change.owners)


def _values(sheet: Sheet, with_ties: bool) -> dict[tuple[Scope, str], StoredValue]:
    return {
        **{("heading", key): getattr(sheet, key) for key in ("name", "kind", "status")},
        **{("field", key): dict(Counter(v)) if isinstance(v, tuple) else v for key, v in sheet.values.items()},
        **{("tie", tie.name): ENDED if tie.over else tie.standing for tie in (sheet.ties if with_ties else ())},
    }


read_changes = json.Decoder(list[Change]).decode
