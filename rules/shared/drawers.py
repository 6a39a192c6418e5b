"""The drawers beside the table. A seat is sent one only while it has it open."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec.structs import replace

from rules.core.sheets import FALLEN, Figure
from rules.core.table import Actor, Role, Table
from rules.engine.game import AnyGame, nothing
from rules.engine.offers import Picker, Section
from rules.shared import deck, free_dice, physical, safety
from rules.shared.seating import campaign, lending, roles

# Each item of the menu, with the key and title of its drawers. An item opens at its first, so Secrets is never that.
MENU = {
    "characters": (("characters", "My characters"),),
    "dice": (("dice", "Dice and cards"),),
    "table": (("seats", "Seats"), ("safety", "Safety")),
    "gm": (("corrections", "Corrections"), ("house-rules", "House rules"), ("secrets", "Secrets")),
}
_ITEMS = {Role.SPECTATOR: ("dice", "table"), Role.PLAYER: ("characters", "dice", "table"), Role.GM: tuple(MENU)}
# A character's forms come to about 9 kB, so a drawer holds those of this many at most.
LISTED = 6


def menu(game: AnyGame, role: Role) -> dict[str, tuple[tuple[str, str], ...]]:
    unused = "secrets" if game.secrets is nothing else ""
    return {item: tuple(drawer for drawer in MENU[item] if drawer[0] != unused) for item in _ITEMS[role]}


@cache
def drawers(role: Role) -> tuple[tuple[str, str], ...]:
    """The key and title of each drawer that a role may open."""
    return tuple(drawer for item in _ITEMS[role] for drawer in MENU[item])


def contents(game: AnyGame, table: Table[Any], actor: Actor, opened: str) -> tuple[Section, ...]:
    """`opened` is a drawer's key, and after a colon the number of any character that has been picked in it."""
    drawer, _, picked = opened.partition(":")
    if drawer not in dict(drawers(actor.role)):
        return ()
    sections = _sections(game, table, actor, drawer, picked)
    return _when_archived(drawer, sections) if table.archived else sections


def _sections(game: AnyGame, table: Table[Any], actor: Actor, drawer: str, picked: str) -> tuple[Section, ...]:
    view = game.view(table.play, actor.is_gm)
    match drawer:
        case "characters":
            return *game.sheet_tools(view, actor), *lending.own_section(game, table, actor)
        case "dice":
            return free_dice.section(game.gm_title), *game.table_tools(table, actor), *deck.sections(table, actor)
        case "safety":
            return safety.sections(table, actor, game.safety(view))
        case "seats":
            everyone, own = roles.sections(table, actor, game.gm_title)
            if not actor.is_gm:
                return everyone, own
            cast = _by_character(game, view, drawer, picked, lambda one: lending.gm_section(table, actor, one))
            return everyone, *cast, campaign.section(table), own
        case "corrections":
            sheets = _by_character(game, view, drawer, picked, lambda one: game.sheet_corrections(view, one))
            return *physical.sections(game, table, actor), *sheets, *game.corrections(view)
        case "house-rules":
            return game.house_rules(view)
        case _:
            return game.secrets(view)


def _by_character(
    game: AnyGame, view: Any, drawer: str, picked: str, section: Callable[[Figure], Section]
) -> tuple[Section, ...]:
    """A folded section for each character who has not fallen. Of a large cast, only the picked one's, unfolded."""
    standing = (one for one in game.characters(view).values() if one.status not in FALLEN)
    cast = sorted(standing, key=lambda one: not one.present)
    if len(cast) <= LISTED:
        return tuple(map(section, cast))
    shown = next((one for one in cast if str(one.id) == picked), cast[0])
    picker = Picker(tuple([(one.id, one.name) for one in cast]), shown.id)
    return Section(f"pick-{drawer}", "Characters", picker=picker), replace(section(shown), folded=False)


def _when_archived(drawer: str, sections: tuple[Section, ...]) -> tuple[Section, ...]:
    """The sections without the forms that an archived campaign refuses."""
    shown = [Section(f"archived-{drawer}", "Archived", text="Nothing can be played until it is reopened under Seats.")]
    for section in sections:
        offers = tuple(offer for offer in section.offers if all(b.command.while_archived for b in offer.buttons))
        if offers or section.items or section.cards:
            shown.append(replace(section, offers=offers))
    return tuple(shown)
