"""The drawers beside the table. A seat is sent one only while it has it open."""

from functools import cache
from typing import Any

from msgspec.structs import replace

from rules.engine.game import AnyGame
from rules.engine.offers import Section
from rules.engine.table import Actor, Role, Table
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


def menu(role: Role) -> dict[str, tuple[tuple[str, str], ...]]:
    return {item: MENU[item] for item in _ITEMS[role]}


@cache
def drawers(role: Role) -> tuple[tuple[str, str], ...]:
    """The key and title of each drawer that a role may open."""
    return tuple(drawer for item in menu(role).values() for drawer in item)


def contents(game: AnyGame, table: Table[Any], actor: Actor, drawer: str) -> tuple[Section, ...]:
    if drawer not in dict(drawers(actor.role)):
        return ()
    sections = _sections(game, table, actor, drawer)
    return _when_archived(drawer, sections) if table.archived else sections


def _sections(game: AnyGame, table: Table[Any], actor: Actor, drawer: str) -> tuple[Section, ...]:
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
            for_gms = (*lending.gm_sections(game, table, actor), campaign.section(table)) if actor.is_gm else ()
            return everyone, *for_gms, own
        case "corrections":
            return *physical.sections(game, table, actor), *game.corrections(view)
        case "house-rules":
            return game.house_rules(view)
        case _:
            return game.secrets(view)


def _when_archived(drawer: str, sections: tuple[Section, ...]) -> tuple[Section, ...]:
    """The sections without the forms that an archived campaign refuses."""
    shown = [Section(f"archived-{drawer}", "Archived", text="Nothing can be played until it is reopened under Seats.")]
    for section in sections:
        offers = tuple(offer for offer in section.offers if all(b.command.while_archived for b in offer.buttons))
        if offers or section.items or section.cards:
            shown.append(replace(section, offers=offers))
    return tuple(shown)
