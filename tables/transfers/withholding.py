"""Removing from a log what one GM may not see, so that it can be exported and still replays.

Whispers are dropped. Play needs the face-down cards, so each is swapped for a random card that it might have been.
Undone events are shown but never applied, so they keep only the cards that the GM was shown.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from rules.core.cards import DECK, Card
from rules.core.refusal import require
from rules.core.story import Line
from rules.core.table import Actor, Table
from rules.engine.events import Event, GameEvent
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.shared.deck import DeckEvent, FreeCardLaid, FreeCardTaken, undrawn

Place = tuple[int, int]  # an entry's seq, and an event's index in it
Unseen = tuple[Collection[Card], Collection[Card]]  # the undrawn cards, and those face down

SECOND_DECK = (
    "A second deck is open, so a file would give away the face-down cards. "
    "Export once the deck is whole again, or ask the server's operator."
)
_START, _END = (0, 0), (2**63, 0)
_BLANK = DECK[0]


class Swap(Struct, frozen=True):
    deck: type[Event]  # the events that handle its cards
    card: Card
    stand_in: Card
    drawn: Place
    returned: Place


class _DeckTracker:
    """Tracks which cards of one deck the reader has not seen, and chooses their swaps."""

    def __init__(self, deck: type[Event], look: Callable[[Table[Any]], Unseen], table: Table[Any], chance: Random):
        self.deck, self.look, self.chance = deck, look, chance
        self.pile = look(table)[0]
        self.undrawn = set(self.pile)
        self.in_pile_since = dict.fromkeys(self.undrawn, _START)
        self.drawn: dict[Card, Place] = {}  # out of the pile, and not yet shown to the reader
        self.hidden: set[Card] = set()  # those of them that have lain face down
        self.handled: dict[int, set[Card]] = {}  # by the voided entries whose undo is yet to come
        self.doubled = False
        self.swaps: list[Swap] = []

    def follow(self, table: Table[Any], event: Event, place: Place, reader: Actor) -> None:
        pile, face_down = self.look(table)
        if pile is not self.pile:
            now = set(pile)
            # With a second deck open, a card's face no longer says which card it is, so none can be swapped.
            whole = len(pile) == len(DECK) and not face_down
            self.doubled = not whole and (self.doubled or not now.isdisjoint(face_down))
            if self.doubled:
                self.hidden.clear()
            returned = now - self.undrawn
            spent = self.hidden & returned
            self.in_pile_since |= dict.fromkeys((returned - spent) | self.settle(spent, place), place)
            self.drawn |= dict.fromkeys(self.undrawn - now, place)
            self.pile, self.undrawn = pile, now
        self.hidden.update(card for card in face_down if card in self.drawn and not self.doubled)
        if self.hidden:
            self.reveal(_shown(reader, event))

    def follow_undone(self, event: Event, seq: int, reader: Actor) -> None:
        """A hidden card that an undone event showed counts as seen, unless that event drew it from the pile."""
        draws = isinstance(event, FreeCardTaken) or (isinstance(event, FreeCardLaid) and not event.from_hand)
        if not draws:
            self.reveal((_shown(reader, event) & self.hidden).difference(*self.handled.values()))
        self.handled.setdefault(seq, set()).update(_cards_in(event))

    def reveal(self, cards: set[Card]) -> None:
        self.hidden -= cards
        for card in cards:
            self.drawn.pop(card, None)

    def settle(self, cards: set[Card], until: Place) -> set[Card]:
        """Pick stand-ins for hidden cards, the earliest drawn first, as it has the fewest to choose from."""
        pool, taken = self.undrawn | cards, set[Card]()
        for card in sorted(cards, key=self.drawn.__getitem__):
            drawn = self.drawn[card]
            possible = sorted(other for other in pool - taken if self.in_pile_since[other] <= drawn)
            stand_in = self.chance.choice(possible)
            taken.add(stand_in)
            self.swaps.append(Swap(self.deck, card, stand_in, drawn, until))
        self.hidden = self.hidden - cards
        return taken


def plan_swaps(game: AnyGame, records: Iterable[Record], reader: Actor, chance: Random) -> list[Swap]:
    table = Table(game.start())
    trackers = (
        _DeckTracker(GameEvent, lambda table: game.unseen(table.play), table, chance),
        _DeckTracker(DeckEvent, _free_deck, table, chance),
    )
    for record in records:
        for index, event in enumerate(record.events):
            stands = record.stands(event)
            table = event.apply_to(table) if stands else table
            for tracker in trackers:
                if not isinstance(event, tracker.deck):
                    continue
                if stands:
                    tracker.follow(table, event, (record.seq, index), reader)
                else:
                    tracker.follow_undone(event, record.seq, reader)
        for undone in record.undoes:
            for tracker in trackers:
                tracker.handled.pop(undone, None)
    for tracker in trackers:
        require(not tracker.doubled, SECOND_DECK)
        tracker.settle(tracker.hidden, _END)
    return [swap for tracker in trackers for swap in tracker.swaps]


def withheld(records: Iterable[Record], reader: Actor, swaps: Iterable[Swap]) -> Iterator[Record]:
    beginning = defaultdict(list)
    for swap in swaps:
        beginning[swap.drawn].append(swap)
    in_force: list[Swap] = []
    for record in records:
        events = []
        for index, event in enumerate(record.events):
            place = record.seq, index
            in_force = [swap for swap in (*in_force, *beginning.get(place, ())) if place < swap.returned]
            if _is_others_whisper(reader, event):
                continue
            if not record.stands(event):
                event = _blanked(reader, event)
            elif stand_ins := {swap.card: swap.stand_in for swap in in_force if isinstance(event, swap.deck)}:
                event = _swapped(event, stand_ins)
            events.append(event)
        yield replace(record, events=tuple(events))


def _free_deck(table: Table[Any]) -> Unseen:
    return undrawn(table.deck), [card for hand in table.deck.hands.values() for card in hand]


def _is_others_whisper(reader: Actor, event: Event) -> bool:
    """Whether an event changes no state, and has lines of which this reader may see none."""
    lines = () if event.changes_state else event.tell()
    return bool(lines) and not any(reader.may_read(line.audience) for line in lines)


def _told(reader: Actor, event: Event) -> tuple[Line, ...]:
    return Record(0, None, (event,)).told_to(reader)


def _shown(reader: Actor, event: Event) -> set[Card]:
    return {card for line in _told(reader, event) for card in line.cards}


def _blanked(reader: Actor, event: Event) -> Event:
    """The event, with a fixed card in place of each that the reader is not shown."""
    told = _told(reader, event)
    for card in dict.fromkeys(_cards_in(event)):
        if _told(reader, without := _swapped(event, {card: _BLANK})) == told:
            event = without
    return event


def _cards_in(value: Any) -> Iterator[Card]:
    if isinstance(value, Card):
        yield value
    elif isinstance(value, (Struct, tuple)):
        for item in astuple(value) if isinstance(value, Struct) else value:
            yield from _cards_in(item)


def _swapped(value: Any, stand_ins: dict[Card, Card]) -> Any:
    if isinstance(value, Card):
        return stand_ins.get(value, value)
    if isinstance(value, tuple):
        return tuple(_swapped(item, stand_ins) for item in value)
    if isinstance(value, Struct):
        fields = zip(value.__struct_fields__, astuple(value), strict=True)
        held = {name: _swapped(item, stand_ins) for name, item in fields if isinstance(item, (Struct, tuple))}
        return replace(value, **held) if held else value
    return value
