"""The failure die: anyone may add it, and a supernatural threat demands it."""

from msgspec.structs import replace

from rules.engine.commands import Access, Turn
from rules.engine.offers import Button, Field, Offer
from rules.engine.refusal import STALE, require
from rules.engine.story import Kind, Line
from rules.engine.text import Phrase, isolated, sentence
from rules.kit.suggesting import suggestion
from rules.nightbeasts.beast import Stakes
from rules.nightbeasts.commands import BeastCommand, StakesCommand
from rules.nightbeasts.content import FAILURES
from rules.nightbeasts.play.stakes import StakesEvent
from rules.nightbeasts.state import Acting, State

_FAILURE = Field("failure", "How it goes wrong")


class FailureDescribed(StakesEvent, frozen=True, tag="failure_described"):
    by: str
    failure: str

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, failure=self.failure, failure_by=self.by)

    def tell(self) -> tuple[Line, ...]:
        text = f"{isolated(self.by)} takes up the failure die against {self.who}: {sentence(self.failure)}"
        return (Line(text, Kind.DETAIL),)


class DescribeFailure(StakesCommand, frozen=True, tag="describe_failure"):
    access = Access.PLAYER
    failure: Phrase

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        taken = f"{isolated(stakes.failure_by)} has already said how this might fail. An action has one failure die."
        require(not stakes.failure, taken)
        turn.emit(FailureDescribed(beast.who, turn.actor.name, self.failure or "It goes wrong as they said aloud."))


class ThreatNamed(StakesEvent, frozen=True, tag="threat_named"):
    supernatural: bool

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, supernatural=self.supernatural)

    def tell(self) -> tuple[Line, ...]:
        faces = "a supernatural threat, so the failure die must be rolled" if self.supernatural else "a mortal danger"
        return (Line(f"{self.who} faces {faces}.", Kind.DETAIL),)


class FaceThreat(BeastCommand, frozen=True, tag="face_threat"):
    """A player can declare that the threat is supernatural. Only the GM can declare that it is not."""

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        require(not stakes.supernatural, STALE)
        turn.emit(ThreatNamed(beast.who, True))


class RuleOnThreat(StakesCommand, frozen=True, tag="rule_on_threat"):
    supernatural: bool

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        require(stakes.supernatural != self.supernatural, STALE)
        turn.emit(ThreatNamed(beast.who, self.supernatural))


def failure_offers(acting: Acting) -> tuple[Offer, ...]:
    failure = suggestion(FAILURES, acting[0][0].id + acting[0][0].moves if acting else 0)
    buttons = tuple(
        Button(f"Failure die for {beast.who}", DescribeFailure(beast.id, beast.moves, failure))
        for beast, stakes in acting
        if not stakes.failure
    )
    text = "If it makes a better story. It happens when this die beats their highest."
    offer = Offer("failure", buttons, "How might this fail?", text, (_FAILURE,), rule="failing", folded=True)
    return (offer,) if buttons else ()


def threat_offers(acting: Acting) -> tuple[Offer, ...]:
    buttons = tuple(
        Button(
            f"{beast.who} faces {'a mortal danger' if stakes.supernatural else 'the supernatural'}",
            RuleOnThreat(beast.id, beast.moves, not stakes.supernatural),
        )
        for beast, stakes in acting
    )
    text = "Against another supernatural thing, the failure die is always rolled."
    return (Offer("threat", buttons, "Supernatural threat?", text, rule="failing", folded=True),) if buttons else ()
