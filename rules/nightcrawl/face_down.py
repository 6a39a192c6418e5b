"""Where the log holds face-down rewards, so that an export can deal them afresh."""

from collections.abc import Iterator, Sequence

from rules.core.table import Table
from rules.engine.events import Event, GameEvent
from rules.engine.secret_deck import CardSpot, SecretDeck
from rules.nightcrawl.deck import CardDrawn
from rules.nightcrawl.play.calls import CallDealt, CallWithdrawn
from rules.nightcrawl.play.rewards import RewardTurned
from rules.nightcrawl.state import State


def _spots(table: Table[State], events: Sequence[Event]) -> Iterator[CardSpot]:
    draws = []
    for index, event in enumerate(events):
        match event:
            case CardDrawn():
                draws.append(index)
            case CallDealt(call) if len(draws) > len(call.obstacles):  # the reward is drawn just before those
                yield CardSpot(call.number, draws[-len(call.obstacles) - 1], draws=True)
                yield CardSpot(call.number, index, position=bool(call.card) + len(call.obstacles))
            case RewardTurned():
                yield CardSpot(event.call, index)
            case CallWithdrawn(number) if number in table.play.calls:  # the next event discards its cards
                yield CardSpot(number, index + 1, position=bool(table.play.calls[number].card))


REWARDS = SecretDeck(GameEvent, lambda table: table.play.deck.undrawn, lambda table: table.play.face_down, _spots)
