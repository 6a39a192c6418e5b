"""The panels of the table: the scene, the stakes, the latest roll, the victims and each beast's card."""

from msgspec import Struct

from rules.nightbeasts.beast import Age, Beast, Bond, Moment, Power, Stakes, Victim
from rules.nightbeasts.hunger import hunger_risk
from rules.nightbeasts.outcomes import Outcome, chances
from rules.nightbeasts.state import Phase, View
from rules.offers import Panel
from rules.sheets import Status
from rules.story import Who

VICTIMS_SHOWN = 12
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
    hunger_risk: str


class VictimList(Struct, frozen=True):
    victims: tuple[tuple[Victim, str], ...]  # each with the beast's name, the latest night first
    risen: tuple[str, ...]
    stunned: int
    killed: int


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


def board(view: View) -> tuple[Panel, ...]:
    scene = SceneCard(view.night, view.phase, view.scene.tonight, view.scene.text)
    cards = tuple(
        StakesCard(beast.who, stakes, chances(stakes.pool.size, stakes.has_failure_die), hunger_risk(beast.hunger))
        for beast in view.playing
        if (stakes := beast.stakes)
    )
    victims = [(victim, beast.name) for beast in view.shown for victim in reversed(beast.victims)]
    victims.sort(key=lambda entry: -entry[0].night)
    victim_list = VictimList(
        tuple(victims[:VICTIMS_SHOWN]),
        tuple(risen.name for risen in view.risen),
        sum(beast.stunned for beast in view.shown),
        sum(beast.killed for beast in view.shown),
    )
    return (
        Panel("scene", "nightbeasts/scene.html:scene", scene),
        Panel("stakes", "nightbeasts/board.html:stakes", cards),
        Panel("last-roll", "nightbeasts/board.html:last_roll", view.last_roll),
        Panel("victims", "nightbeasts/board.html:victims", victim_list),
    )


def crew(view: View) -> tuple[Panel, ...]:
    return tuple(Panel(f"beast-{beast.id}", "nightbeasts/sheet.html:beast", _card(beast)) for beast in view.shown)


def _card(beast: Beast) -> BeastCard:
    ties = [bond for bond in beast.bonds if not bond.over]
    shown = tuple(ties[-TIES_SHOWN:])
    return BeastCard(
        beast.id,
        beast.name,
        beast.age,
        beast.status,
        beast.hunger,
        beast.conditions,
        beast.powers,
        shown,
        len(ties) - len(shown),
    )
