"""Removing from a log what one GM may not see, so that it can be exported and still replays.

Whispers are dropped. Play needs the face-down cards, so each is swapped for a random card that it might have been.
The choice rests only on what the GM has seen, so the file is the same whichever cards they really are.
Undone events are shown but never applied, so they keep only the cards that the GM was shown.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from rules.core.cards import DECK, Card
from rules.core.refusal import Refusal
from rules.core.story import Line
from rules.core.table import Actor, Table
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.record import Record, Revised
from rules.engine.revising import Place
from rules.engine.secret_deck import SecretDeck
from rules.shared.deck import HANDS
from tables.limits.long_work import steps

Swaps = dict[Place, dict[int, Card]]  # by event, and by position among its cards

_BLANK = DECK[0]
# Play needs one or two. A made-up file can pose a puzzle that would take years.
_TRIES_A_CARD = 200


@dataclass(eq=False)
class _FaceDown:
    """One card, from its draw until it is back in the pile."""

    card: Card
    spots: list[tuple[Place, int]] = field(default_factory=list)
    seen: bool = False
    # The pile at its lowest, just before each refill for which this card was out. Cards out together share these.
    piles: list[Counter[Card]] = field(default_factory=list)


class _DeckTracker:
    """Follows the face-down cards of one deck through a log."""

    def __init__(self, deck: SecretDeck, table: Table[Any], reader: Actor) -> None:
        self.deck, self.reader, self.pile = deck, reader, deck.pile(table)
        self.cards: list[_FaceDown] = []
        self.out: dict[Hashable, _FaceDown] = {}
        self.undone_draws: dict[int, set[Hashable]] = {}  # by the voided entries whose undo is yet to come

    def read(self, before: Table[Any], record: Record) -> None:
        for undone in record.undoes:
            self.undone_draws.pop(undone, None)
        for spot in self.deck.spots(before, record.events):
            if spot.event >= len(record.events) or spot.position >= len(held := _cards_in(record.events[spot.event])):
                continue  # only in a made-up file
            event = record.events[spot.event]
            if spot.draws and record.stands(event):
                self.out[spot.key] = _FaceDown(held[spot.position])
                self.cards.append(self.out[spot.key])
            elif spot.draws:
                self.undone_draws.setdefault(record.seq, set()).add(spot.key)
            if (card := self.out.get(spot.key)) and not any(spot.key in keys for keys in self.undone_draws.values()):
                card.spots.append(((record.seq, spot.event), spot.position))
                card.seen = card.seen or _shows(self.reader, event, spot.position)

    def follow(self, after: Table[Any], event: Event, place: Place) -> None:
        pile = self.deck.pile(after)
        if pile != self.pile and not (len(pile) == len(self.pile) - 1 and _cards_in(event)):
            self.refill(after, place)
        self.pile = pile

    def refill(self, after: Table[Any], place: Place) -> None:
        lowest, face_down = Counter(self.pile), self.deck.face_down(after)
        for key, card in list(self.out.items()):
            if card.spots and card.spots[0][0] < place:
                card.piles.append(lowest)
                if key not in face_down and card.spots[-1][0] < place:
                    del self.out[key]


def _stand_ins(hidden: Sequence[_FaceDown], chance: Random) -> dict[_FaceDown, Card]:
    """Puts each card back in its piles, and deals it one that is in all of them, taken from another if need be."""
    for each in hidden:
        for pile in each.piles:
            pile[each.card] += 1
    possible = {each: [card for card in DECK if all(pile[card] for pile in each.piles)] for each in steps(hidden)}
    holders: dict[tuple[int, Card], list[_FaceDown]] = defaultdict(list)  # by pile and card
    waiting, dealt = sorted(hidden, key=lambda each: len(each.piles)), dict[_FaceDown, Card]()
    for _ in steps(range(_TRIES_A_CARD * len(hidden) + 1)):
        if not waiting:
            return dealt
        each = waiting.pop()
        free = [
            card for card in possible[each] if all(len(holders[id(pile), card]) < pile[card] for pile in each.piles)
        ]
        card = dealt[each] = chance.choice(free or possible[each])
        for pile in each.piles:
            if len(held := holders[id(pile), card]) == pile[card]:
                waiting.append(other := held[0])
                for others_pile in other.piles:
                    holders[id(others_pile), card].remove(other)
            held.append(each)
    raise Refusal("The face-down cards could not be dealt afresh. Ask the server's operator for an export.")


def plan_swaps(game: AnyGame, records: Iterable[Record], reader: Actor, chance: Random) -> Swaps:
    table, last = Table(game.start()), 0
    trackers = [_DeckTracker(deck, table, reader) for deck in (game.deck, HANDS) if deck]
    for record in records:
        last = record.seq
        for tracker in trackers:
            tracker.read(table, record)
        for index, event in enumerate(record.events):
            if record.stands(event):
                table = event.apply_to(table)
                for tracker in trackers:
                    if isinstance(event, tracker.deck.handled_by):
                        tracker.follow(table, event, (record.seq, index))
    swaps: Swaps = defaultdict(dict)
    for tracker in trackers:
        tracker.refill(table, (last + 1, 0))
        for each, card in _stand_ins([each for each in tracker.cards if not each.seen], chance).items():
            for place, position in each.spots:
                swaps[place][position] = card
    return swaps


def withheld(records: Iterable[Record], reader: Actor, swaps: Swaps) -> Iterator[Record]:
    emptied = set[int]()
    for record in records:
        events: list[Event] = []
        for index, event in enumerate(record.events):
            if isinstance(event, Revised) and emptied.intersection(event.seqs):  # it would say who whispered
                if seqs := tuple(seq for seq in event.seqs if seq not in emptied):
                    events.append(replace(event, seqs=seqs))
            elif not record.stands(event):
                events.append(_blanked(reader, event))
            elif not _is_others_whisper(reader, event):
                stand_ins = swaps.get((record.seq, index))
                events.append(_swapped(event, stand_ins) if stand_ins else event)
        if not events:
            emptied.add(record.seq)
        yield replace(record, events=tuple(events))


def _is_others_whisper(reader: Actor, event: Event) -> bool:
    """Whether an event changes no state, and has lines of which this reader may see none."""
    lines = () if event.changes_state else event.tell()
    return bool(lines) and not any(reader.may_read(line.audience) for line in lines)


def _told(reader: Actor, event: Event) -> tuple[Line, ...]:
    return Record(0, None, (event,)).told_to(reader)


def _shows(reader: Actor, event: Event, position: int) -> bool:
    """Whether the reader would notice another card in this position."""
    other = DECK[_cards_in(event)[position] == DECK[0]]
    return _told(reader, _swapped(event, {position: other})) != _told(reader, event)


def _blanked(reader: Actor, event: Event) -> Event:
    """The event, with a fixed card in place of each that the reader is not shown."""
    positions = range(len(_cards_in(event)))
    return _swapped(event, {position: _BLANK for position in positions if not _shows(reader, event, position)})


def _cards_in(value: Any) -> list[Card]:
    if isinstance(value, Card):
        return [value]
    items = astuple(value) if isinstance(value, Struct) else value if isinstance(value, tuple) else ()
    return [card for item in items for card in _cards_in(item)]


def _swapped(event: Event, stand_ins: dict[int, Card]) -> Event:
    cards = iter([stand_ins.get(position, card) for position, card in enumerate(_cards_in(event))])

    def swapped(value: Any) -> Any:
        if isinstance(value, Card):
            return next(cards)
        if isinstance(value, Struct):
            return replace(value, **dict(zip(value.__struct_fields__, map(swapped, astuple(value)), strict=True)))
        return tuple(map(swapped, value)) if isinstance(value, tuple) else value

    return cast(Event, swapped(event)) if stand_ins else event
