"""Which of a player's beasts "Your move" is for."""

from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Offer
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.state import State


class LeadTaken(BeastEvent, frozen=True, tag="lead_taken"):
    lasting = True

    def apply(self, state: State) -> State:
        beast = state.beasts.get(self.who.id)  # its making may have been undone
        return state.led_by(beast) if beast else state


class TakeLead(Command, frozen=True, tag="take_lead"):
    access = Access.CHARACTER
    character: int

    def decide(self, turn: Turn[State]) -> None:
        turn.emit(LeadTaken(turn.state.in_play(self.character).who))


def lead_offers(others: list[Beast]) -> tuple[Offer, ...]:
    buttons = tuple(Button(f"Play as {beast.who}", TakeLead(beast.id), beast.summary, "quiet") for beast in others)
    return (Offer("lead", buttons),) if buttons else ()
