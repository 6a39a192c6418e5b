"""Nightcrawl, declared for the table."""

from rules.core.story import Phases
from rules.kit.game import KitGame
from rules.nightcrawl import checks, content, cues, face_down
from rules.nightcrawl.gm import house_rules, sheet, street_corrections
from rules.nightcrawl.play import calls, character, relationships
from rules.nightcrawl.retelling.night import NightcrawlRetelling
from rules.nightcrawl.screens import board, crew, prompt, reference
from rules.nightcrawl.state import Character, City, State


def _phases(state: State) -> Phases:
    return Phases(state.night, ("Sunset", "Night", "Dawn"), "Night" if state.stage.is_night else state.stage.title())


NIGHTCRAWL = KitGame[State, City, Character](
    slug="nightcrawl",
    title="Nightcrawl",
    tagline="Drive the city from sunset to dawn, chasing what the scanner says.",
    gm_title="host",
    package=__package__,
    reference=reference,
    start=State,
    check=checks.check,
    phases=_phases,
    view=lambda state, gm: state.city,  # The host sees no more than a player.
    deck=face_down.REWARDS,
    kind=lambda one: one.type,
    summary=lambda one: f"Number {one.number}, {one.cash} cash",
    questions=character.QUESTIONS,
    fields=sheet.FIELDS,
    relationships=relationships.RELATIONSHIPS,
    tables=content.TABLES,
    idea_tables=content.IDEAS,
    cues=cues.cues,
    settings=house_rules.SETTINGS,
    rules_in_force=lambda city: city.rules,
    set_status=character.set_status,
    unsettled=character.unsettled,
    retelling=NightcrawlRetelling,
    layout=board.layout,
    board=board.board,
    crew=crew.crew,
    moves=prompt.moves,
    awaited=prompt.awaited,
    new_character=prompt.new_character,
    character_tools=prompt.character_tools,
    character_corrections=street_corrections.car_offers,
    other_corrections=street_corrections.scanner_sections,
    families=(house_rules.OWN_TYPES,),
    safety=calls.redraw_offers,
)
