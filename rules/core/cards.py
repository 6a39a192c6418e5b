"""The 52 playing cards."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct


class Suit(StrEnum):
    HEARTS = "hearts"
    SPADES = "spades"
    CLUBS = "clubs"
    DIAMONDS = "diamonds"

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self]


_SYMBOLS = {Suit.HEARTS: "♥", Suit.SPADES: "♠", Suit.CLUBS: "♣", Suit.DIAMONDS: "♦"}
_COURT = {1: "ace", 11: "jack", 12: "queen", 13: "king"}


class Card(Struct, frozen=True, array_like=True, order=True):
    rank: Annotated[int, Meta(ge=1, le=13)]
    suit: Suit

    @property
    def index(self) -> str:
        """What is printed in the corner: A, 2 to 10, J, Q or K."""
        return _COURT[self.rank][0].upper() if self.rank in _COURT else str(self.rank)

    @property
    def is_face(self) -> bool:
        return self.rank > 10

    def __str__(self) -> str:
        return f"{_COURT.get(self.rank, self.rank)} of {self.suit}"


DECK = tuple(Card(rank, suit) for suit in Suit for rank in range(1, 14))
