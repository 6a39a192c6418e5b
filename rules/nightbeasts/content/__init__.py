"""The printed table of Powers, and our own suggestions for everything that the players make up."""

from rules.kit.content import read_texts

_TABLES = read_texts(__name__, "powers", "people", "scenes")

POWERS = _TABLES["powers"]
BEAST_NAMES = _TABLES["beasts"]
MORTAL_NAMES = _TABLES["mortals"]
STRANGERS = _TABLES["strangers"]
STANDINGS = _TABLES["standings"]
SCENES = _TABLES["scenes"]
WANTS = _TABLES["wants"]
FAILURES = _TABLES["failures"]
CONDITIONS = _TABLES["conditions"]
PRIZES = _TABLES["prizes"]
