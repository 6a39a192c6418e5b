"""What an export has to know of a deck whose cards can lie face down, unseen even by a GM."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from rules.core.cards import Card
from rules.core.table import Table
from rules.engine.events import Event


class CardSpot(Struct, frozen=True):
    """Where an entry holds a card that lies, or lay, face down. With two decks, its face alone would not say."""

    key: Hashable  # tells the card from the others that are face down
    event: int  # an index in the entry
    position: int = 0  # among that event's cards, in the order of its fields
    draws: bool = False  # the event takes it from the pile


class SecretDeck(Struct, frozen=True):
    handled_by: type[Event]  # no other kind of event changes the pile
    pile: Callable[[Table[Any]], Sequence[Card]]  # the undrawn cards
    face_down: Callable[[Table[Any]], Collection[Hashable]]  # their keys
    spots: Callable[[Table[Any], Sequence[Event]], Iterable[CardSpot]]  # of an entry, given the table before it
