"""The card under a call: turned over by the first car to face all its obstacles."""

from typing import Any

from msgspec.structs import replace

from rules.core.cards import Card
from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line, Who
from rules.core.text import listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Offer
from rules.kit.dealing import Cue, draw, veil
from rules.nightcrawl.content import TWISTS, mid_sentence
from rules.nightcrawl.cues import open_threads
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, car, changed
from rules.nightcrawl.play.cash import dock_pay
from rules.nightcrawl.state import Call, Character, City, State
from rules.shared.writing.threads import ThreadMoved, open_thread


def worth(call: Call, reward: Card) -> int:
    return min(reward.rank, 10) * (2 if call.pays_double else 1)


class RewardTurned(GameEvent[State], frozen=True, tag="reward_turned"):
    reveals = True
    who: Who
    call: int
    reward: Card
    twist: str
    lasting: bool = False  # nobody can unsee the card, so it stays face up

    def apply(self, state: State) -> State:
        if self.call not in state.calls:  # its deal has been undone
            return state
        if self.twist and (character := state.characters.get(self.who.id)):
            state = changed(state, replace(character, twist=self.twist))
        return replace(
            state,
            calls=state.calls | {self.call: replace(state.calls[self.call], reward=self.reward)},
            face_down={call: card for call, card in state.face_down.items() if call != self.call},
        )

    def tell(self) -> tuple[Line, ...]:
        turned = Line(f"{self.who} turns over the reward: the {self.reward}.", Kind.DETAIL, cards=(self.reward,))
        return (turned, Line(f"A twist for {self.who}: {self.twist}")) if self.twist else (turned,)

    def confined(self) -> bool:
        return False


class TwistSwapped(CharacterEvent, frozen=True, tag="twist_swapped"):
    lasting = True
    twist: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"twist": self.twist}

    def apply(self, state: State) -> State:
        return super().apply(state) if self.who.id in state.characters else state  # its making may have been undone

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Another twist for {self.who}, in its place: {self.twist}"),)


class SwapTwist(Command, frozen=True, tag="swap_twist"):
    access = Access.CHARACTER
    character: int
    twist: str  # the one that was on offer, so that a double tap deals once

    def decide(self, turn: Turn[State]) -> None:
        character = turn.state.characters[self.character]
        require(self.twist and self.twist == character.twist, STALE)
        twist, who = draw(turn, Cue(TWISTS), lasting=True).text, character.who
        require(twist not in ("", self.twist), "This table has no other twist.")
        for number, _, thread in list(open_threads(turn.table, character)):
            if thread.text.endswith(f": {self.twist}"):
                turn.emit(ThreadMoved(number, thread.text, "closed", turn.actor.name, lasting=True))
        turn.emit(TwistSwapped(who, twist))
        open_thread(turn, f"{who}: {twist}", "twist", who, lasting=True)


def twist_offers(city: City, character: Character) -> tuple[Offer, ...]:
    if not (twist := character.twist):
        return ()
    swap = Button("Another twist", SwapTwist(character.id, twist), tone="quiet")
    text = f"It stays as an open thread, unless you swap it this round. {veil(city, TWISTS, twist)}".strip()
    return (Offer(f"twist-{character.id}", (swap,), f"A twist for {character.who}", text, fiction=twist),)


class CallPaid(CarEvent, frozen=True, tag="call_paid"):
    incident: str
    shares: tuple[int, ...]  # in the order of `car`
    doubled: bool
    call: int = 0

    def changes(self, occupant: Character) -> dict[str, Any]:
        share = self.shares[self.about().index(occupant.id)]
        return {"pay": occupant.pay + share, "job": None, "riding_with": None, "done": True}

    def tell(self) -> tuple[Line, ...]:
        text = f"{self.they('sees', 'see')} it through ({mid_sentence(self.incident)}) for {sum(self.shares)} cash"
        if self.doubled:
            text += ", at double pay"
        if len(self.car) > 1:
            text += ": " + listed(f"{share} to {who}" for who, share in zip(self.car, self.shares, strict=True))
        return (Line(f"{text}.", tone="good"),)


def pay_if_through(turn: Turn[State], character: Character) -> None:
    """Pay this character's car if it is at the scene with no obstacle left."""
    driver = turn.state.driver_of(turn.state.characters[character.id])
    if not driver.job or not driver.job.arrived or driver.job.ahead:
        return
    call = turn.state.calls[driver.job.call]
    reward = call.reward or turn.state.face_down[call.number]
    if not call.reward:
        twist = draw(turn, Cue(TWISTS), lasting=True).text if reward.is_face else ""
        turn.emit(RewardTurned(character.who, call.number, reward, twist, lasting=True))
        if twist:
            open_thread(turn, f"{character.who}: {twist}", "twist", character.who, lasting=True)
    occupants = car(turn.state, driver)
    share, remainder = divmod(worth(call, reward), len(occupants))
    shares = (share + remainder, *[share] * (len(occupants) - 1))
    turn.emit(CallPaid(occupants, call.incident, shares, call.pays_double, call.number))
    for who in occupants:
        dock_pay(turn, who.id)
