"""Nightbeasts, declared for the table."""

from rules.engine.story import Phases
from rules.kit.game import KitGame
from rules.nightbeasts import checks
from rules.nightbeasts.beast import Age, Beast
from rules.nightbeasts.content import POWERS
from rules.nightbeasts.gm import house_rules, sheet
from rules.nightbeasts.play import presence, risen, ties
from rules.nightbeasts.retelling.night import NightbeastsRetelling
from rules.nightbeasts.screens import board, prompt
from rules.nightbeasts.state import Phase, State, View

NIGHTBEASTS = KitGame[State, View, Beast](
    slug="nightbeasts",
    title="Nightbeasts",
    tagline="Vampires with terrible Powers, and a red die that counts what each one costs.",
    noun="beast",
    package=__package__,
    reference={"ages": tuple(Age), "powers": POWERS},
    start=State,
    check=checks.check,
    phases=lambda state: Phases(state.night, tuple(phase.value for phase in Phase), state.phase.value),
    view=State.view,
    characters=lambda state: state.beasts,
    kind=lambda beast: beast.age.value,
    summary=lambda beast: ", ".join((f"Hunger {beast.hunger}", *beast.conditions)),
    fields=sheet.FIELDS,
    relationships=ties.RELATIONSHIPS,
    settings=house_rules.SETTINGS,
    rules_in_force=lambda state: state.house_rules,
    set_status=presence.set_status,
    unsettled=presence.unsettled,
    retelling=NightbeastsRetelling,
    board=board.board,
    crew=board.crew,
    moves=prompt.moves,
    awaited=prompt.awaited,
    new_character=prompt.new_beast,
    character_tools=prompt.beast_tools,
    other_corrections=sheet.fallen_sections,
    secrets=risen.secrets,
)
