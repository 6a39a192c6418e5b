"""The tables that the rules page prints, made from what the game plays by."""

from rules.core.cards import Card, Suit
from rules.core.text import percent
from rules.nightcrawl.content import INCIDENTS, TYPES
from rules.nightcrawl.play import poles
from rules.nightcrawl.state import NUMBERS, HouseRules, Pole

ODDS = tuple(
    (number, 7 - number, *(percent(ways, 36) for ways in poles.ways(poles.target(HouseRules(), Pole.DRIVE, number))))
    for number in NUMBERS
)

RANKS = tuple(
    (
        Card(index + 1, Suit.SPADES).index,
        incident,
        tuple((name, events[index]) for name, events in TYPES.items()),
    )
    for index, incident in enumerate(INCIDENTS)
)
