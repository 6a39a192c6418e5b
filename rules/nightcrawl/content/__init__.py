"""Nightcrawl's tables and suggestions. The incidents and the types come from the printed game."""

from rules.engine.cards import Suit
from rules.kit.content import ContentLine, read_tables, read_texts
from rules.nightcrawl.state import Fallout


class Obstacle(ContentLine, frozen=True):
    fallouts: tuple[Fallout, Fallout]


class Complication(ContentLine, frozen=True):
    condition: str = ""


_TEXTS = read_texts(__name__, "incidents", "suggestions")
_TYPES = read_tables(__name__, "types", ContentLine)
_OBSTACLES = read_tables(__name__, "obstacles", Obstacle)
_COMPLICATIONS = read_tables(__name__, "complications", Complication)

INCIDENTS = _TEXTS["incidents"]
CHARACTERS = _TEXTS["characters"]
PEOPLE = _TEXTS["people"]
GEAR = _TEXTS["gear"]
ROAD_CONDITIONS = _TEXTS["road_conditions"]
TYPES = {name: table.texts or INCIDENTS for name, table in _TYPES.items()}
TRADES = {name: table.about for name, table in _TYPES.items()}
TROUBLE = {Suit(suit): table.about for suit, table in _OBSTACLES.items()}
SCENES = {Suit(suit): table.lines for suit, table in _OBSTACLES.items()}
PRACTICAL = [(line.text, line.condition) for line in _COMPLICATIONS["practical"].weighted]
PERSONAL = _COMPLICATIONS["personal"].texts
PERSONAL_ALONE = _COMPLICATIONS["personal_alone"].texts
TWISTS = {Suit(suit): texts for suit, texts in read_texts(__name__, "twists").items()}
