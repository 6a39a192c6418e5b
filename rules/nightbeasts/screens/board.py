"""The panels of the table: the scene, the stakes, the latest roll and each beast's card."""

from msgspec import Struct

from rules.engine.offers import Panel
from rules.engine.sheets import Status
from rules.engine.story import Who
from rules.engine.table import Actor
from rules.nightbeasts.beast import Age, Beast, Moment, Power, Stakes, Tie, Victim
from rules.nightbeasts.play.failing import failure_offers
from rules.nightbeasts.play.hunger import on_the_brink
from rules.nightbeasts.play.outcomes import Outcome, chances
from rules.nightbeasts.state import Phase, State, View

TIES_SHOWN = 4
LATELY_GONE = 6  # beasts that stay on the table for the rest of the night on which they left play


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
    ties: tuple[Tie, ...]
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


def public_view(state: State) -> View:
    beasts = state.beasts.values()
    present = [beast for beast in beasts if beast.present]
    playing = tuple([beast for beast in present if beast.playing])
    acting = tuple([(beast, beast.stakes) for beast in present if beast.stakes])
    gone = [beast for beast in beasts if beast.left_on == state.night and not beast.present]
    shown = (*present, *gone[-LATELY_GONE:])
    scene = SceneCard(state.night, state.phase, state.scene.tonight, state.scene.text)
    return View(
        state.night,
        state.phase,
        state.scene,
        state.beasts,
        playing,
        tuple([beast.who for beast in playing]),
        tuple([beast.name for beast in present]),
        acting,
        shown,
        state.house_rules,
        state.sleeps,
        state.last_roll,
        state.risen,
        board=(
            Panel("scene", "nightbeasts/scene.html:scene", scene),
            *[_stakes(beast) for beast in playing],
            Panel("last-roll", "nightbeasts/board.html:last_roll", state.last_roll),
        ),
        crew=tuple([_card(beast) for beast in shown]),
        failure_offers=failure_offers(acting),
    )


def board(view: View, actor: Actor) -> tuple[Panel, ...]:
    """The seat's own stakes come first."""
    own = [place for place, beast in enumerate(view.playing, 1) if beast.id in actor.characters]
    panels = list(view.board)
    for first, place in enumerate(own, 1):
        panels.insert(first, panels.pop(place))
    return tuple(panels)


def _stakes(beast: Beast) -> Panel:
    """Every beast in play has this panel, empty or not, so that a card comes and goes by itself."""
    card = None
    if stakes := beast.stakes:
        card = StakesCard(
            beast.who, stakes, chances(stakes.pool.size, stakes.has_failure_die), on_the_brink(beast.hunger)
        )
    return Panel(f"stakes-{beast.id}", "nightbeasts/board.html:stakes", card)


def _card(beast: Beast) -> Panel:
    ties = [tie for tie in beast.ties if not tie.over]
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
