"""Cash: one pool, carried over, and never negative."""

from typing import Annotated, Any

from msgspec import Meta

from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line
from rules.core.text import Phrase, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Field, Offer
from rules.nightcrawl.decisions import CharacterEvent, character_in
from rules.nightcrawl.state import Character, State

CASH_LIMIT = 1_000_000
Cash = Annotated[int, Meta(ge=0, le=CASH_LIMIT)]


class CashChanged(CharacterEvent, frozen=True, tag="cash_changed"):
    written = {"reason": "…"}
    before: int
    after: int
    reason: str = ""  # with none, it is told by the event that caused it

    def changes(self, character: Character) -> dict[str, Any]:
        return {"cash": self.after}

    def tell(self) -> tuple[Line, ...]:
        if not self.reason:
            return ()
        does = "gains" if self.after > self.before else "spends"
        return (Line(sentence(f"{self.who} {does} {abs(self.after - self.before)} cash: {self.reason}")),)


def spend(turn: Turn[State], character: Character, price: int, reason: str = "") -> None:
    require(character.cash >= price, f"That costs {price}, and {character.who} has {character.cash} cash.")
    turn.emit(CashChanged(character.who, character.cash, character.cash - price, reason))


class PayDocked(CharacterEvent, frozen=True, tag="pay_docked"):
    amount: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"pay": character.pay - self.amount, "owed": character.owed - self.amount}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Fallout takes {self.amount} out of {self.who}'s pay.", Kind.DETAIL),)


def dock_pay(turn: Turn[State], number: int) -> None:
    """Take what cash did not cover out of tonight's pay, as far as it goes."""
    character = turn.state.characters[number]
    if amount := min(character.pay, character.owed):
        turn.emit(PayDocked(character.who, amount))


class TradeCash(Command, frozen=True, tag="trade_cash"):
    """A gain or a spend that the story calls for."""

    access = Access.CHARACTER
    character: int
    before: int
    gain: bool
    amount: Cash
    reason: Phrase

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require(character.cash == self.before, STALE)
        require(self.amount, "The amount must be at least 1.")
        require(self.reason, "Say what the cash is for.")
        spend(turn, character, -self.amount if self.gain else self.amount, self.reason)


def trade_offer(character: Character) -> Offer:
    def trade(label: str, gain: bool) -> Button:
        return Button(label, TradeCash(character.id, character.cash, gain, 1, "a favour"))

    return Offer(
        f"trade-{character.id}",
        (trade("Spend", False), trade("Gain", True)) if character.cash else (trade("Gain", True),),
        "Spend or gain cash",
        f"{character.who} has {character.cash}.",
        (Field("amount", "Amount", "number"), Field("reason", "What for")),
        rule="cash",
        folded=True,
    )
