"""The panels of the table: the scene, the stakes, the latest roll and each beast's card."""

from msgspec import Struct

from rules.nightbeasts.beast import Age, Beast, Bond, Moment, Power, Stakes, Victim, per_beast
from rules.nightbeasts.hunger import on_the_brink
from rules.nightbeasts.outcomes import Outcome, chances
from rules.nightbeasts.state import Phase, View
from rules.offers import Panel
from rules.sheets import Status
from rules.story import Who
from rules.table.state import Actor

TIES_SHOWN = 4


class SceneCard(Struct, frozen=True):
    night: int
    phase: Phase
    number: int
    text: str


class StakesCard(Struct, frozen=True):
    who: Who
    stakes: Stakes
    chances: tuple[tuple[Outcome, int], ...]
    could_starve: bool


class BeastCard(Struct, frozen=True):
    id: int
    name: str
    age: Age
    status: Status
    hunger: int
    conditions: tuple[str, ...]
    powers: tuple[Power, ...]
    ties: tuple[Bond, ...]
    more_ties: int
    victims: tuple[Victim, ...]  # the latest first
    tally: str


class Controller(Struct, frozen=True):
    """The top of a player's own sheet, above their moves."""

    name: str
    age: Age
    hunger: int
    conditions: tuple[str, ...]
    last_roll: Moment | None


def controller(beast: Beast) -> Panel:
    data = Controller(beast.name, beast.age, beast.hunger, beast.conditions, None if beast.stakes else beast.last_roll)
    return Panel(f"controller-{beast.id}", "nightbeasts/sheet.html:controller", data)


def board(view: View, actor: Actor) -> tuple[Panel, ...]:
    """Every beast in play has a panel for its stakes, empty or not, so that a card comes and goes by itself."""
    own_first = sorted(view.playing, key=lambda beast: beast.id not in actor.characters)
    return (
        Panel(
            "scene",
            "nightbeasts/scene.html:scene",
            SceneCard(view.night, view.phase, view.scene.tonight, view.scene.text),
        ),
        *map(_stakes, own_first),
        Panel("last-roll", "nightbeasts/board.html:last_roll", view.last_roll),
    )


@per_beast
def _stakes(beast: Beast) -> Panel:
    card = None
    if stakes := beast.stakes:
        card = StakesCard(
            beast.who, stakes, chances(stakes.pool.size, stakes.has_failure_die), on_the_brink(beast.hunger)
        )
    return Panel(f"stakes-{beast.id}", "nightbeasts/board.html:stakes", card)


def crew(view: View) -> tuple[Panel, ...]:
    return tuple(map(_card, view.shown))


@per_beast
def _card(beast: Beast) -> Panel:
    ties = [bond for bond in beast.bonds if not bond.over]
    shown = tuple(ties[-TIES_SHOWN:])
    card = BeastCard(
        beast.id,
        beast.name,
        beast.age,
        beast.status,
        beast.hunger,
        beast.conditions,
        beast.powers,
        shown,
        len(ties) - len(shown),
        beast.victims[::-1],
        beast.tally,
    )
    return Panel(f"beast-{beast.id}", "nightbeasts/sheet.html:beast", card)
