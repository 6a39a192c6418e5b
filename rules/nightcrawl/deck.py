"""One deck for the whole table, whole again each Night."""

from msgspec.structs import replace

from rules.core.cards import DECK, Card
from rules.core.story import Kind, Line
from rules.engine.commands import Turn
from rules.engine.events import GameEvent
from rules.kit.piles import without
from rules.nightcrawl.state import State


class CardDrawn(GameEvent[State], frozen=True, tag="card_drawn"):
    """Never told, as it may be a reward."""

    reveals = True
    card: Card

    def apply(self, state: State) -> State:
        deck = state.deck
        drawn = replace(deck, undrawn=without(deck.undrawn, self.card), on_table=(*deck.on_table, self.card))
        return replace(state, deck=drawn)

    def confined(self) -> bool:
        return True  # the deck has no order, so no other draw rests on this one


class CardsDiscarded(GameEvent[State], frozen=True, tag="cards_discarded"):
    cards: tuple[Card, ...]

    def apply(self, state: State) -> State:
        deck = state.deck
        tidied = replace(deck, on_table=without(deck.on_table, *self.cards), discards=deck.discards + self.cards)
        return replace(state, deck=tidied)


class DiscardsReturned(GameEvent[State], frozen=True, tag="discards_returned"):
    def apply(self, state: State) -> State:
        deck = state.deck
        return replace(state, deck=replace(deck, undrawn=deck.undrawn + deck.discards, discards=()))

    def tell(self) -> tuple[Line, ...]:
        return (Line("The deck runs out, and the discards are shuffled back in.", Kind.DETAIL),)


class DeckOpened(GameEvent[State], frozen=True, tag="deck_opened"):
    def apply(self, state: State) -> State:
        deck = state.deck
        return replace(state, deck=replace(deck, undrawn=deck.undrawn + DECK, packs=deck.packs + 1))

    def tell(self) -> tuple[Line, ...]:
        return (Line("There is nothing left to draw, so another deck is opened.", Kind.DETAIL),)


def draw(turn: Turn[State], unlike: Card | None = None) -> Card:
    """The next card, passing over any of the same rank as `unlike`."""

    def eligible() -> tuple[Card, ...]:
        undrawn = turn.state.deck.undrawn
        return tuple(card for card in undrawn if card.rank != unlike.rank) if unlike else undrawn

    while not (cards := eligible()):
        turn.emit(DiscardsReturned() if turn.state.deck.discards else DeckOpened())
    card = turn.dice.pick(cards)
    turn.emit(CardDrawn(card))
    return card
