"""The failure die: anyone may add it, and a supernatural threat demands it."""

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line
from rules.core.text import Phrase, isolated, sentence
from rules.engine.commands import Access, Turn
from rules.engine.offers import Button, Field, Offer
from rules.kit.dealing import another, held
from rules.nightbeasts.beast import Beast, Stakes
from rules.nightbeasts.commands import BeastCommand, StakesCommand
from rules.nightbeasts.content import FAILURES
from rules.nightbeasts.play.stakes import StakesEvent
from rules.nightbeasts.state import State, View

_FAILURE = Field("failure", "How it goes wrong", hint="Leave it empty if you said it aloud.")
_STOCK_FAILURE = "It goes wrong as they said aloud."  # in logs from before 0.3, where nothing was typed


class FailureDescribed(StakesEvent, frozen=True, tag="failure_described"):
    written = {"failure": ""}
    by: str
    failure: str  # empty if it was said aloud
    suggested: bool = False

    def own_words(self) -> dict[str, str]:
        return {} if self.suggested or self.failure in (_STOCK_FAILURE, *FAILURES.texts) else super().own_words()

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, failure=self.failure, failure_by=self.by)

    def apply(self, state: State) -> State:
        return replace(super().apply(state), scene=replace(state.scene, failures=state.scene.failures + 1))

    def tell(self) -> tuple[Line, ...]:
        how = f": {sentence(self.failure)}" if self.failure else "."
        return (Line(f"{isolated(self.by)} takes up the failure die against {self.who}{how}", Kind.DETAIL),)


class DescribeFailure(StakesCommand, frozen=True, tag="describe_failure"):
    access = Access.PLAYER
    failure: Phrase

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        taken = f"{isolated(stakes.failure_by)} has already said how this might fail. An action has one failure die."
        require(not stakes.failure_by, taken)
        suggested = self.failure == held(turn.state, FAILURES).text
        turn.emit(FailureDescribed(beast.who, turn.actor.name, self.failure, suggested))


class FailureLifted(StakesEvent, frozen=True, tag="failure_lifted"):
    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, supernatural=False, failure="", failure_by="")

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"The GM lifts the failure die from {self.who}.", Kind.DETAIL),)


class LiftFailure(StakesCommand, frozen=True, tag="lift_failure"):
    def decide(self, turn: Turn[State]) -> None:
        beast, peril = self.peril(turn.state)
        require(peril.has_failure_die, STALE)
        turn.emit(FailureLifted(beast.who))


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


def failure_offers(view: View) -> tuple[Offer, ...]:
    """A form for each beast, so that Enter cannot send the words to another."""
    if not (open_to_it := [beast for beast, stakes in view.acting if not stakes.failure_by]):
        return ()
    dealt = held(view, FAILURES)
    failure, swap = dealt.text, another(dealt)
    text = f"If it makes a better story. It happens when this die beats their highest. {dealt.veil}".strip()
    offers = [
        Offer(
            f"failure-{beast.id}",
            (Button(f"Failure die for {beast.who}", DescribeFailure(beast.id, beast.moves, failure)), swap),
            f"How might {beast.who} fail?",
            text,
            (_FAILURE,),
            rule="failing",
            folded=True,
        )
        for beast in open_to_it
    ]
    return tuple(offers)


def threat_offers(view: View) -> tuple[Offer, ...]:
    buttons = tuple(
        Button(
            f"{beast.who} faces {'a mortal danger' if stakes.supernatural else 'the supernatural'}",
            RuleOnThreat(beast.id, beast.moves, not stakes.supernatural),
        )
        for beast, stakes in view.acting
    )
    text = "Against another supernatural thing, the failure die is always rolled."
    offer = Offer("threat", buttons, "Supernatural threat?", text, rule="failing", folded=True, among_equals=True)
    return (offer,) if buttons else ()


def lift_buttons(beast: Beast) -> tuple[Button, ...]:
    lift = Button(f"Lift {beast.who}'s failure die", LiftFailure(beast.id, beast.moves), tone="quiet")
    return (lift,) if beast.peril.has_failure_die else ()
