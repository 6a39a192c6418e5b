"""The panels of the table: the scene, the stakes, the latest roll and each beast's card.

A panel is sent again whenever its data changes, so each holds only what it shows.
"""

from msgspec import Struct, json
from msgspec.structs import replace

from rules.engine.offers import Panel
from rules.engine.story import Line, Who
from rules.engine.table import Actor
from rules.nightbeasts.beast import STARVATION, Age, Beast, Stakes
from rules.nightbeasts.play.actions import Acted
from rules.nightbeasts.play.feeding import Fed
from rules.nightbeasts.play.healing import Healed
from rules.nightbeasts.play.hunger import HungerRolled, PowerUsed, on_the_brink
from rules.nightbeasts.play.outcomes import Outcome, chances
from rules.nightbeasts.play.rolloff import RolledOff
from rules.nightbeasts.state import View

Roll = Acted | Fed | Healed | PowerUsed | RolledOff
_ROLLS: json.Decoder[Roll] = json.Decoder(Roll)


class RollCard(Struct, frozen=True):
    verdict: str
    story: Line  # with the roll's dice


class StakesCard(Struct, frozen=True):
    who: Who
    stakes: Stakes
    chances: tuple[tuple[Outcome, int], ...]
    could_starve: bool


class Controller(Struct, frozen=True):
    name: str
    age: Age
    hunger: int
    conditions: tuple[str, ...]
    last_roll: RollCard | None


def roll_card(stored: str) -> RollCard | None:
    """Puts a `last_roll` into words."""
    if not stored:
        return None
    roll = _ROLLS.decode(stored)
    story = replace(roll.story(), dice=roll.numbers().dice)
    hunger = roll.hunger_roll if isinstance(roll, Acted) else roll.roll if isinstance(roll, HungerRolled) else None
    if hunger and hunger.after == STARVATION:
        return RollCard(f"{roll.who} starves", replace(story, tone="bad"))
    return RollCard(roll.verdict(), story)


def board(view: View, actor: Actor) -> tuple[Panel, ...]:
    own_first = sorted(view.playing, key=lambda beast: beast.id not in actor.characters)
    return (
        Panel("scene", "nightbeasts/scene.html:scene", (view.night, view.phase, view.scene)),
        *map(_stakes, own_first),
        Panel("last-roll", "nightbeasts/board.html:last_roll", roll_card(view.last_roll)),
    )


def _stakes(beast: Beast) -> Panel:
    """Empty while the beast has no stakes, so that a card can come and go without moving other panels."""
    card = None
    if stakes := beast.stakes:
        odds = chances(stakes.pool.size, stakes.has_failure_die)
        card = StakesCard(beast.who, stakes, odds, on_the_brink(beast.hunger))
    return Panel(f"stakes-{beast.id}", "nightbeasts/board.html:stakes", card)


def _sheet_only(beast: Beast) -> Beast:
    return replace(beast, moves=0, stakes=None, harms=(), harms_faced=0, rested=False, last_roll="", last_scene=0)


def crew(view: View) -> tuple[Panel, ...]:
    return tuple(Panel(f"beast-{beast.id}", "nightbeasts/sheet.html:beast", _sheet_only(beast)) for beast in view.shown)


def controller(beast: Beast) -> Panel:
    """The top of a player's own sheet, above their moves."""
    roll = None if beast.stakes else roll_card(beast.last_roll)
    summary = Controller(beast.name, beast.age, beast.hunger, beast.conditions, roll)
    return Panel(f"controller-{beast.id}", "nightbeasts/sheet.html:controller", summary)
