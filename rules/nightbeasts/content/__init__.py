"""The printed table of Powers, and our own suggestions for everything that the players make up."""

from rules.kit.content import ContentLine, read_tables


class PowerLine(ContentLine, frozen=True):
    gloss: str = ""  # our line on what it might look like


class SceneLine(ContentLine, frozen=True):
    kind: str = ""  # the tag by which other suggestions fit it


POWER_LINES = read_tables(__name__, "powers", PowerLine)["powers"]
POWERS = POWER_LINES.texts
GLOSSES = {line.text: line.gloss for line in POWER_LINES.lines}

STRANGERS = read_tables(__name__, "victims", ContentLine)["strangers"]
WANTS = read_tables(__name__, "wants", ContentLine)["wants"]
SCENES = read_tables(__name__, "scenes", SceneLine)["scenes"]

_PEOPLE = read_tables(__name__, "people", ContentLine)
BEAST_NAMES = _PEOPLE["beasts"]
MORTAL_NAMES = _PEOPLE["mortals"]
STANDINGS = _PEOPLE["standings"]

_STAKES = read_tables(__name__, "stakes", ContentLine)
FAILURES = _STAKES["failures"]
CONDITIONS = _STAKES["conditions"]
PRIZES = _STAKES["prizes"]

_RESULTS = read_tables(__name__, "results", ContentLine)
COSTS = _RESULTS["costs"]
EXTRAS = _RESULTS["extras"]

IDEAS = tuple(read_tables(__name__, "ideas", ContentLine).values())
DEALT = (SCENES, WANTS, FAILURES, COSTS, EXTRAS, CONDITIONS, STRANGERS, BEAST_NAMES, MORTAL_NAMES, STANDINGS, PRIZES)
