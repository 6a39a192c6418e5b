"""Saving for something: naming it, putting cash by, and the scene in which it is bought."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.sheets import Status
from rules.core.story import Line
from rules.core.text import Name, Prose, one_line, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Field, Offer, by_name
from rules.kit.dealing import allowed
from rules.kit.suggesting import suggestion
from rules.nightcrawl.content import GOALS, mid_sentence
from rules.nightcrawl.decisions import CharacterEvent, character_in
from rules.nightcrawl.play.cash import Cash, spend
from rules.nightcrawl.state import Character, City, Goal, State
from rules.shared.seating.lending import SetStatus
from rules.shared.writing.prose import record_answer

USUAL_PRICE = 100  # about five nights' pay
QUESTION = "How does it go?"


def label(character: Character) -> str:
    return f"{goal.name}: {goal.saved} of {goal.price}" if (goal := character.goal) else ""


class GoalSet(CharacterEvent, frozen=True, tag="goal_set"):
    name: str
    price: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"goal": Goal(self.name, self.price)}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} starts saving for {mid_sentence(self.name)}, at {self.price} cash."),)


class CashPutBy(CharacterEvent, frozen=True, tag="cash_put_by"):
    amount: int
    goal: Goal

    def changes(self, character: Character) -> dict[str, Any]:
        return {"goal": self.goal}

    def tell(self) -> tuple[Line, ...]:
        name, saved, price = mid_sentence(self.goal.name), self.goal.saved, self.goal.price
        return (Line(f"{self.who} puts {self.amount} cash by for {name}: {saved} of {price}."),)


class GoalEnded(CharacterEvent, frozen=True, tag="goal_ended"):
    goal: Goal
    reached: bool

    def changes(self, character: Character) -> dict[str, Any]:
        return {"goal": None}

    def tell(self) -> tuple[Line, ...]:
        name = mid_sentence(self.goal.name)
        if self.reached:
            return (Line(sentence(f"At last, {self.who} pays for {name}"), tone="good"),)
        return (Line(f"{self.who} gives up on {name}, and takes back {self.goal.saved} cash."),)


def put_by(turn: Turn[State], character: Character, amount: int) -> None:
    """Moves cash into savings, but never more than the goal still needs."""
    goal = found(character.goal, STALE)
    if amount := min(amount, goal.needed):
        spend(turn, character, amount)
        turn.emit(CashPutBy(character.who, amount, replace(goal, saved=goal.saved + amount)))


class SaveFor(Command, frozen=True, tag="save_for"):
    access = Access.CHARACTER
    character: int
    name: Name
    price: Cash

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require(not character.goal, STALE)
        require(self.name, "Say what you are saving for.")
        require(self.price, "The price must be at least 1.")
        turn.emit(GoalSet(character.who, one_line(self.name), self.price))


class PutBy(Command, frozen=True, tag="put_by"):
    access = Access.CHARACTER
    character: int
    saved: int  # so that a doubled move counts once
    amount: Cash

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require(found(character.goal, STALE).saved == self.saved, STALE)
        require(self.amount, "The amount must be at least 1.")
        put_by(turn, character, self.amount)


class EndGoal(Command, frozen=True, tag="end_goal"):
    access = Access.CHARACTER
    character: int
    reached: bool
    retire: bool = False
    scene: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        goal = found(character.goal, STALE)
        require(not (self.reached and goal.needed), f"It needs {goal.needed} more cash.")
        turn.emit(GoalEnded(character.who, goal, self.reached))
        if goal.saved and not self.reached:
            spend(turn, character, -goal.saved)
        record_answer(turn, character.who, QUESTION, self.scene)
        if self.retire:
            SetStatus(character.id, Status.RETIRED).decide(turn)


def goal_offer(city: City, character: Character, key: str) -> Offer:
    ideas = allowed(city, GOALS)
    return Offer(
        f"{key}-{character.id}",
        (Button("Start saving", SaveFor(character.id, suggestion(ideas or ("",), character.id), USUAL_PRICE)),),
        "Save for something",
        "Put cash by at Dawn. Reaching the price earns a scene, or a way out.",
        (Field("name", "What for", choices=by_name(ideas)), Field("price", "Its price", "number")),
        rule="saving",
        folded=True,
    )


def tools(city: City, character: Character) -> tuple[Offer, ...]:
    if not (goal := character.goal):
        return (goal_offer(city, character, "save"),)
    buttons = [Button("Give it up", EndGoal(character.id, False), "The savings come back as cash", tone="quiet")]
    if amount := min(character.cash, goal.needed):
        buttons.insert(0, Button("Put it by", PutBy(character.id, goal.saved, amount)))
    fields = (Field("amount", "Amount", "number"),) if amount else ()
    key = f"savings-{character.id}-{goal.saved}"
    return (Offer(key, tuple(buttons), "Savings", sentence(label(character)), fields, rule="saving", folded=True),)


def reached_offers(character: Character) -> tuple[Offer, ...]:
    if not (goal := character.goal) or goal.needed:
        return ()
    retire = f"Retire {character.who}? Their history stays."
    return (
        Offer(
            f"reached-{character.id}",
            (
                Button("Play it as a scene", EndGoal(character.id, True), "Then back to work"),
                Button("Make it an epilogue", EndGoal(character.id, True, True), "Hang up the keys", confirm=retire),
            ),
            "Saved up",
            fields=(Field("scene", QUESTION, "prose"),),
            rule="saving",
            fiction=sentence(f"{character.who} has the money for {mid_sentence(goal.name)}"),
            among_equals=True,
        ),
    )
