"""Nightbeasts, declared for the table."""

from rules.core.story import Phases
from rules.kit.d66 import d66_labels
from rules.kit.game import KitGame
from rules.nightbeasts import checks
from rules.nightbeasts.additions import ties
from rules.nightbeasts.beast import Age, Beast
from rules.nightbeasts.content import DEALT, GLOSSES, IDEAS, POWERS
from rules.nightbeasts.cues import cues
from rules.nightbeasts.gm import house_rules, screen, sheet
from rules.nightbeasts.play import creation, nights, presence, risen
from rules.nightbeasts.retelling.night import NightbeastsRetelling
from rules.nightbeasts.screens import board, prompt
from rules.nightbeasts.state import Phase, State, View

NIGHTBEASTS = KitGame[State, View, Beast](
    slug="nightbeasts",
    title="Nightbeasts",
    tagline="Vampires with terrible Powers, and a red die that counts what each one costs.",
    noun="beast",
    package=__package__,
    reference={"ages": tuple(Age), "powers": POWERS, "glosses": GLOSSES, "rolls": d66_labels},
    start=State,
    check=checks.check,
    phases=lambda state: Phases(state.night, tuple(phase.value for phase in Phase), state.phase.value),
    view=State.view,
    characters=lambda state: state.beasts,
    kind=lambda beast: beast.age.value,
    summary=lambda beast: beast.summary,
    questions=creation.QUESTIONS,
    fields=sheet.FIELDS,
    relationships=ties.RELATIONSHIPS,
    settings=house_rules.SETTINGS,
    rules_in_force=lambda state: state.house_rules,
    tables=DEALT,
    idea_tables=IDEAS,
    cues=cues,
    set_status=presence.set_status,
    retelling=NightbeastsRetelling,
    set_scene=nights.start_scene,
    unsettled=lambda state, beast: presence.pending_ruling(beast),
    layout=board.layout,
    board=board.board,
    crew=board.crew,
    moves=prompt.moves,
    awaited=prompt.awaited,
    new_character=prompt.new_beast,
    character_tools=prompt.beast_tools,
    other_corrections=sheet.fallen_sections,
    secrets=risen.secrets,
    gm_screen=screen.dossiers,
)
