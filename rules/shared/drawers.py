"""The drawers beside the table. A seat is sent one only while it has it open."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from rules.core.sheets import PRESENT, Figure, Status
from rules.core.table import Actor, Role, Table
from rules.engine.game import AnyGame, nothing
from rules.engine.offers import Section
from rules.shared import deck, free_dice, physical, safety
from rules.shared.picking import pick
from rules.shared.seating import campaign, lending, roles

# Each item of the menu, with the key and title of its drawers. An item opens at its first, so Secrets is never that.
MENU = {
    "characters": (("characters", "My characters"),),
    "dice": (("dice", "Dice and cards"),),
    "table": (("seats", "Seats"), ("safety", "Safety")),
    "gm": (("corrections", "Corrections"), ("house-rules", "House rules"), ("secrets", "Secrets")),
}
_ITEMS = {Role.SPECTATOR: ("dice", "table"), Role.PLAYER: ("characters", "dice", "table"), Role.GM: tuple(MENU)}
# How many characters' forms a drawer holds at once. One's come to about 5, 1 and 10 kB.
LISTED = {"characters": 3, "seats": 6, "corrections": 2}


def menu(game: AnyGame, role: Role) -> dict[str, tuple[tuple[str, str], ...]]:
    unused = "secrets" if game.secrets is nothing else ""
    return {item: tuple(drawer for drawer in MENU[item] if drawer[0] != unused) for item in _ITEMS[role]}


@cache
def drawers(role: Role) -> tuple[tuple[str, str], ...]:
    """The key and title of each drawer that a role may open."""
    return tuple(drawer for item in _ITEMS[role] for drawer in MENU[item])


def contents(game: AnyGame, table: Table[Any], actor: Actor, opened: str) -> tuple[Section, ...]:
    """`opened` is a drawer's key, and after a colon any number that has been picked in it."""
    drawer, _, picked = opened.partition(":")
    if drawer not in dict(drawers(actor.role)):
        return ()
    sections = _sections(game, table, actor, drawer, picked)
    return _when_archived(drawer, sections) if table.archived else sections


def _sections(game: AnyGame, table: Table[Any], actor: Actor, drawer: str, picked: str) -> tuple[Section, ...]:
    view = game.view(table.play, actor.is_gm)
    characters = game.characters(view)
    match drawer:
        case "characters":
            own = [characters[number] for number in (*actor.characters, *actor.lent)]
            picker, shown = _shown(drawer, [one for one in own if one.status in PRESENT], picked)
            return *picker, *game.sheet_tools(view, actor, shown), *lending.own_section(game, table, actor, shown)
        case "dice":
            return free_dice.section(game.gm_title), *game.table_tools(table, actor), *deck.sections(table, actor)
        case "safety":
            return safety.sections(table, actor, game.safety(view))
        case "seats":
            everyone, own_seat = roles.sections(table, actor, game.gm_title, picked)
            if not actor.is_gm:
                return everyone, own_seat
            cast, _ = _by_character(drawer, characters, picked, partial(lending.gm_section, table, actor))
            return everyone, *cast, campaign.section(table), own_seat
        case "corrections":
            sheets, shown = _by_character(drawer, characters, picked, partial(game.sheet_corrections, view))
            return *physical.sections(game, table, actor, shown), *sheets, *game.corrections(view)
        case "house-rules":
            return game.house_rules(view)
        case _:
            return game.secrets(view, picked)


def _shown(drawer: str, cast: list[Figure], picked: str) -> tuple[tuple[Section, ...], list[Figure]]:
    """Any picker, and the characters whose forms to show."""
    if len(cast) <= LISTED[drawer]:
        return (), cast
    by_number = {one.id: one for one in cast}
    picker = pick(list(by_number), lambda number: by_number[number].name, picked)
    return (Section(f"pick-{drawer}", "Characters", picker=picker),), [by_number[picker.picked]]


def _by_character(
    drawer: str, characters: Mapping[int, Figure], picked: str, section: Callable[[Figure], Section]
) -> tuple[tuple[Section, ...], list[Figure]]:
    """A section for each character shown, folded unless it was picked, and those characters. The fallen have none."""
    present = [one for one in characters.values() if one.status in PRESENT]
    retired = [one for one in reversed(list(characters.values())) if one.status is Status.RETIRED]
    picker, shown = _shown(drawer, present + retired, picked)
    return (*picker, *(replace(section(one), folded=not picker) for one in shown)), shown


def _when_archived(drawer: str, sections: tuple[Section, ...]) -> tuple[Section, ...]:
    """The sections without the forms that an archived campaign refuses."""
    shown = [Section(f"archived-{drawer}", "Archived", text="Nothing can be played until it is reopened under Seats.")]
    for section in sections:
        offers = tuple(offer for offer in section.offers if all(b.command.while_archived for b in offer.buttons))
        if offers or section.items or section.cards:
            shown.append(replace(section, offers=offers))
    return tuple(shown)
