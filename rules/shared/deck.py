"""The free deck: 52 cards apart from the game's own, for whatever the table likes."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from rules.core.cards import DECK, Card
from rules.core.refusal import STALE, found, require
from rules.core.story import Audience, Kind, Line
from rules.core.table import Actor, FreeDeck, Role, Table
from rules.core.text import Name, count, isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section
from rules.engine.secret_deck import CardSpot, SecretDeck


def undrawn(deck: FreeDeck) -> list[Card]:
    out = set(deck.drawn)
    return [card for card in DECK if card not in out]


def _lifted(deck: FreeDeck, cards: tuple[Card, ...]) -> FreeDeck:
    """The deck with these cards taken off the table and out of every hand."""
    hands = {seat: tuple(card for card in hand if card not in cards) for seat, hand in deck.hands.items()}
    face_up = tuple(card for card in deck.face_up if card not in cards)
    return FreeDeck(face_up, {seat: hand for seat, hand in hands.items() if hand}, deck.discards)


def _discarded(deck: FreeDeck, cards: tuple[Card, ...]) -> FreeDeck:
    return replace(_lifted(deck, cards), discards=deck.discards + cards)


def _named(cards: tuple[Card, ...]) -> str:
    return listed(f"the {card}" for card in cards)


class DeckEvent(Event, frozen=True):
    def change(self, deck: FreeDeck) -> FreeDeck:
        raise NotImplementedError

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, deck=self.change(table.deck))

    def confined(self) -> bool:
        return True


class FreeCardLaid(DeckEvent, frozen=True, tag="free_card_laid"):
    reveals = True
    by: str
    card: Card
    from_hand: bool = False

    def change(self, deck: FreeDeck) -> FreeDeck:
        return replace(_lifted(deck, (self.card,)), face_up=(*deck.face_up, self.card))

    def tell(self) -> tuple[Line, ...]:
        does = f"shows the {self.card}" if self.from_hand else f"draws the {self.card} from the free deck"
        return (Line(f"{isolated(self.by)} {does}.", Kind.ROLL, cards=(self.card,)),)


class FreeCardTaken(DeckEvent, frozen=True, tag="free_card_taken"):
    reveals = True
    by: str
    seat: int
    card: Card

    def change(self, deck: FreeDeck) -> FreeDeck:
        return replace(deck, hands={**deck.hands, self.seat: (*deck.hands.get(self.seat, ()), self.card)})

    def tell(self) -> tuple[Line, ...]:
        return (
            Line(f"{isolated(self.by)} draws a card from the free deck, face down.", Kind.ROLL),
            Line(f"It is the {self.card}.", Kind.ROLL, cards=(self.card,), audience=Audience((self.seat,))),
        )


class FreeCardsDiscarded(DeckEvent, frozen=True, tag="free_cards_discarded"):
    by: str
    cards: tuple[Card, ...]
    from_hand: bool = False

    def change(self, deck: FreeDeck) -> FreeDeck:
        return _discarded(deck, self.cards)

    def tell(self) -> tuple[Line, ...]:
        what = f"{count(len(self.cards), 'card')} face down" if self.from_hand else _named(self.cards)
        return (Line(f"{isolated(self.by)} discards {what}.", Kind.DETAIL),)


class FreeDeckShuffled(DeckEvent, frozen=True, tag="free_deck_shuffled"):
    by: str
    everything: bool = False

    def change(self, deck: FreeDeck) -> FreeDeck:
        return FreeDeck() if self.everything else replace(deck, discards=())

    def tell(self) -> tuple[Line, ...]:
        what = "every card" if self.everything else "the discards"
        return (Line(f"{isolated(self.by)} shuffles {what} back into the free deck.", Kind.DETAIL),)


def _spots(table: Table[Any], events: Sequence[Event]) -> Iterator[CardSpot]:
    for index, event in enumerate(events):
        match event:
            case FreeCardTaken(card=card) | FreeCardLaid(card=card, from_hand=True):
                yield CardSpot(card, index, draws=isinstance(event, FreeCardTaken))
            case FreeCardsDiscarded(cards=cards, from_hand=True):
                yield from (CardSpot(card, index, position) for position, card in enumerate(cards))


HANDS = SecretDeck(
    DeckEvent,
    lambda table: undrawn(table.deck),
    lambda table: [card for hand in table.deck.hands.values() for card in hand],
    _spots,
)


class DrawFreeCard(Command, frozen=True, tag="draw_free_card"):
    access = Access.PLAYER
    to_hand: bool

    def decide(self, turn: Turn[Any]) -> None:
        left = undrawn(turn.table.deck)
        require(left, "The free deck is empty. Shuffle the discards back in.")
        card, actor = turn.dice.pick(left), turn.actor
        turn.emit(FreeCardTaken(actor.name, actor.seat, card) if self.to_hand else FreeCardLaid(actor.name, card))


class PlayFreeCard(Command, frozen=True, tag="play_free_card"):
    access = Access.PLAYER
    card: Name
    show: bool  # or else discard it

    def decide(self, turn: Turn[Any]) -> None:
        hand = {str(card): card for card in turn.table.deck.hands.get(turn.actor.seat, ())}
        card, by = found(hand.get(self.card), "That card is not in your hand."), turn.actor.name
        turn.emit(FreeCardLaid(by, card, True) if self.show else FreeCardsDiscarded(by, (card,), True))


class DiscardFaceUp(Command, frozen=True, tag="discard_face_up"):
    access = Access.PLAYER
    card: Name = ""  # or all of them

    def decide(self, turn: Turn[Any]) -> None:
        cards = tuple(card for card in turn.table.deck.face_up if self.card in ("", str(card)))
        require(cards, STALE)
        turn.emit(FreeCardsDiscarded(turn.actor.name, cards))


class ShuffleDiscards(Command, frozen=True, tag="shuffle_free_discards"):
    access = Access.PLAYER

    def decide(self, turn: Turn[Any]) -> None:
        require(turn.table.deck.discards, "There are no discards to shuffle back.")
        turn.emit(FreeDeckShuffled(turn.actor.name))


class GatherFreeDeck(Command, frozen=True, tag="gather_free_deck"):
    access = Access.GM

    def decide(self, turn: Turn[Any]) -> None:
        require(turn.table.deck != FreeDeck(), "Every card is in the deck already.")
        turn.emit(FreeDeckShuffled(turn.actor.name, everything=True))


def without_hand(table: Table[Any], seat: int) -> Table[Any]:
    return replace(table, deck=_discarded(table.deck, table.deck.hands.get(seat, ())))


def sections(table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    deck, plays = table.deck, actor.role is not Role.SPECTATOR
    left = len(undrawn(deck))
    holders = (f" {isolated(table.seats[seat].name)} holds {len(hand)}." for seat, hand in deck.hands.items())
    text = f"{count(left, 'card')} left, {len(deck.discards)} discarded.{''.join(holders)}"
    buttons = []
    if left:
        buttons += [Button("Draw face up", DrawFreeCard(False)), Button("Draw to my hand", DrawFreeCard(True))]
    if deck.discards:
        buttons.append(Button("Reshuffle the discards", ShuffleDiscards(), tone="quiet"))
    if actor.is_gm and left < len(DECK):
        sure = "Take back every card, hands included?"
        buttons.append(Button("Gather all 52", GatherFreeDeck(), tone="quiet", confirm=sure))
    shown = [
        Section("free-deck", "Free deck", (Offer("free-deck", tuple(buttons)),) if plays and buttons else (), text)
    ]
    if hand := deck.hands.get(actor.seat):
        show, discard = PlayFreeCard(str(hand[0]), show=True), PlayFreeCard(str(hand[0]), show=False)
        play = Offer("free-hand", (Button("Show", show), Button("Discard", discard)), fields=_which(hand))
        shown.append(Section("free-hand", "My hand", (play,) if plays else (), "Only you see these.", cards=hand))
    if deck.face_up:
        choices = _which(deck.face_up, Choice("", "All of them"))
        clear = Offer("free-face-up", (Button("Clear away", DiscardFaceUp()),), fields=choices)
        shown.append(Section("free-face-up", "Face up", (clear,) if plays else (), cards=deck.face_up))
    return tuple(shown)


def _which(cards: tuple[Card, ...], *others: Choice) -> tuple[Field, ...]:
    choices = (*others, *(Choice(str(card), str(card).capitalize()) for card in cards))
    return (Field("card", "Card", "select", choices),) if len(cards) > 1 else ()
