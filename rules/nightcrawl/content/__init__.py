"""Nightcrawl's tables and suggestions. The incidents and the types come from the printed game."""

from typing import Any

from msgspec import Struct

from rules.core.cards import Suit
from rules.core.text import isolated
from rules.kit.content import ContentLine, ContentTable, read_tables


class Stake(Struct, frozen=True, array_like=True):
    """A fallout as it is written: a sentence, and the cash that it costs or the condition that it leaves."""

    text: str
    price: int | str = 0


class Obstacle(ContentLine, frozen=True):
    fallouts: tuple[Stake, Stake] = (Stake("You lose time that you needed."), Stake("You pay your way out of it.", 2))


class Complication(ContentLine, frozen=True):
    condition: str = ""


class Twist(ContentLine, frozen=True):
    sequel: str = ""


def _plain(name: str) -> dict[str, ContentTable[ContentLine]]:
    return read_tables(__name__, name, ContentLine)


_SUGGESTIONS = _plain("suggestions")
_COMPLICATIONS = read_tables(__name__, "complications", Complication)

PRINTED = _plain("incidents")["incidents"]
SCENES = _plain("scenes")["scenes"]
JOBS = _plain("types")
MEETINGS = _plain("meetings")["meetings"]
OBSTACLES = {suit: read_tables(__name__, f"obstacles/{suit}", Obstacle)[suit] for suit in Suit}
PRACTICAL, PERSONAL = _COMPLICATIONS["practical"], _COMPLICATIONS["personal"]
TWISTS = read_tables(__name__, "twists", Twist)["twists"]
# A sequel is dealt only to a character who has its twist as an open thread.
SEQUELS = ContentTable(
    "sequels",
    Complication,
    tuple(Complication(text=twist.sequel, when=(twist.text,), themes=twist.themes) for twist in TWISTS.lines),
    "Sequels to twists",
)
PEOPLE = _plain("people")["people"]
ROAD_CONDITIONS, GOALS = _SUGGESTIONS["road_conditions"], _SUGGESTIONS["goals"]
TABLES: tuple[ContentTable[Any], ...] = (
    PRACTICAL,
    PERSONAL,
    *OBSTACLES.values(),
    TWISTS,
    SCENES,
    *JOBS.values(),
    MEETINGS,
    PEOPLE,
    ROAD_CONDITIONS,
    GOALS,
)

IDEAS = tuple(_plain("ideas").values())

INCIDENTS = PRINTED.texts
CHARACTERS = _SUGGESTIONS["characters"].texts
GEAR = _SUGGESTIONS["gear"].texts
TYPES = {
    name: tuple(next(job.text for job in jobs.lines if incident.lower() in job.when) for incident in INCIDENTS)
    for name, jobs in JOBS.items()
}
TRADES = {name: jobs.about for name, jobs in JOBS.items()}
TROUBLE = {suit: table.title for suit, table in OBSTACLES.items()}

_OBSTACLES = [line for table in OBSTACLES.values() for line in table.lines]
_COMMON_NOUNS = frozenset(
    (
        *(text for line in PRINTED.lines for text in (line.text, *line.stand_ins)),
        *(text for table in (*JOBS.values(), ROAD_CONDITIONS, GOALS) for text in table.texts),
        *(line.condition for table in (PRACTICAL, PERSONAL) for line in table.lines),
        *(stake.price for line in _OBSTACLES for stake in line.fallouts),
        *GEAR,
        *TYPES,
    )
)


def mid_sentence(text: str) -> str:
    """One of the game's own titles as it reads within a sentence. What someone typed keeps its capitals."""
    return text[:1].lower() + text[1:] if text in _COMMON_NOUNS else isolated(text)
