"""What a move changed on the sheets, so that history can link each change to its cause."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.sheets import Sheet
from tables.play.log.load import Version

Value = int | str | None
Part = Literal["sheet", "value", "tie"]

ENDED = "over"


class Change(Struct, frozen=True, array_like=True):
    character: int
    part: Part  # "sheet" has the labels name, kind and status; a tie's label is its name
    label: str
    before: Value
    after: Value


class Revision(Struct, frozen=True):
    character: int
    before: Sheet | None
    after: Sheet


def revisions(before: Version, after: Version) -> list[Revision]:
    """The sheets that differ between two heads, and those whose player does."""
    game = after.game
    old = game.characters(before.table.play)
    recast = before.table.cast is not after.table.cast
    revised = []
    for number, character in game.characters(after.table.play).items():
        moved = recast and before.table.cast.get(number) != after.table.cast[number]
        if moved or old.get(number) is not character:
            revision = Revision(number, game.sheet(old[number]) if number in old else None, game.sheet(character))
            if moved or revision.before != revision.after:
                revised.append(revision)
    return revised


def changes(revision: Revision) -> Iterator[Change]:
    before, after = revision.before, revision.after
    if before and before.ties == after.ties:  # as after most moves, and a long life has hundreds
        before, after = replace(before, ties=()), replace(after, ties=())
    old, new = _facts(before) if before else {}, _facts(after)
    for key in old | new:
        if old.get(key) != new.get(key):
            yield Change(revision.character, *key, old.get(key), new.get(key))


def _facts(sheet: Sheet) -> dict[tuple[Part, str], Value]:
    facts: dict[tuple[Part, str], Value] = {
        ("sheet", "name"): sheet.name,
        ("sheet", "kind"): sheet.kind,
        ("sheet", "status"): sheet.status.value,
    }
    facts.update({("value", label): value for label, value in sheet.values.items()})
    facts.update({("tie", tie.name): ENDED if tie.over else tie.standing for tie in sheet.ties})
    return facts
