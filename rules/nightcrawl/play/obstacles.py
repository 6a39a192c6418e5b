"""At the scene: name two fallouts, pick a pole, and buy one off with each success."""

from typing import Any

from msgspec.structs import replace

from rules.engine.cards import Card
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Kind, Line
from rules.engine.text import NAME_LIMIT, Name, Phrase, isolated, listed, sentence
from rules.kit.piles import without
from rules.nightcrawl.content import SCENES, TROUBLE
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, Decided, Decision, car, key
from rules.nightcrawl.play import conditions, poles, relationships
from rules.nightcrawl.play.cash import Cash, CashChanged
from rules.nightcrawl.play.rewards import pay_if_through
from rules.nightcrawl.state import Character, City, Effect, Fallout, HouseRules, Pole, Roll, State
from rules.shared.writing.prose import Wrote


def facing(city: City, character: Character) -> Card | None:
    """The obstacle in front of this character's car."""
    job = city.driver_of(character).job
    return job.facing if job else None


def price(fallout: Fallout) -> str:
    return {
        Effect.CONDITION: "a condition",
        Effect.CASH: f"lose {fallout.cash} cash",
        Effect.RELATIONSHIP: "the relationship drops a step",
        Effect.STORY: "story only",
    }[fallout.effect]


def _described(stakes: tuple[Fallout, ...]) -> str:
    return listed(f"“{fallout.text}” ({price(fallout)})" for fallout in stakes)


class ObstacleMet(CharacterEvent, frozen=True, tag="obstacle_met"):
    card: Card
    scene: str
    stakes: tuple[Fallout, ...]

    def changes(self, character: Character) -> dict[str, Any]:
        return {"stakes": self.stakes}

    def tell(self) -> tuple[Line, ...]:
        return (
            Line(
                sentence(f"{self.who} runs into {TROUBLE[self.card.suit].lower()}. {self.scene}".strip()),
                cards=(self.card,),
            ),
            Line(f"At stake: {_described(self.stakes)}.", Kind.DETAIL),
        )


class FalloutSuffered(CharacterEvent, frozen=True, tag="fallout_suffered"):
    text: str
    cash_lost: int = 0

    def tell(self) -> tuple[Line, ...]:
        told = sentence(f"Fallout for {self.who}: {self.text}")
        return (Line(f"{told} It costs {self.cash_lost} cash." if self.cash_lost else told, tone="bad"),)


class FalloutAvoided(CharacterEvent, frozen=True, tag="fallout_avoided"):
    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} gets past without a scratch.", tone="good"),)


class ObstacleCleared(CarEvent, frozen=True, tag="obstacle_cleared"):
    card: Card

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"job": occupant.job and replace(occupant.job, ahead=without(occupant.job.ahead, self.card))}


def clear(turn: Turn[State], character: Character, card: Card) -> None:
    # The others in the car were offered this obstacle too, and must not answer the next one by mistake.
    others = (occupant for occupant in turn.state.car_of(character) if occupant.id != character.id)
    turn.emit(
        ObstacleCleared(car(turn.state, character), card), *(Decided(other.who, other.decision) for other in others)
    )
    pay_if_through(turn, character)


def _suffer(turn: Turn[State], character: Character, fallout: Fallout) -> None:
    if fallout.effect is Effect.CONDITION:
        conditions.gain(turn, character, fallout.text)
        return
    cash = turn.state.characters[character.id].cash
    lost = min(cash, fallout.cash)
    turn.emit(FalloutSuffered(character.who, fallout.text, lost))
    if lost:
        turn.emit(CashChanged(character.who, cash, cash - lost))
    if fallout.effect is Effect.RELATIONSHIP:
        relationships.damage(turn, character, fallout.relationship)


def _settle(turn: Turn[State], character: Character, roll: Roll, chosen: int = 0) -> None:
    card = found(facing(turn.state, character), STALE)
    poles.let_stand(turn, character, roll)
    for fallout in (character.stakes, (character.stakes[chosen],), ())[roll.successes]:
        _suffer(turn, character, fallout)
    if roll.successes == 2:
        turn.emit(FalloutAvoided(character.who))
    clear(turn, character, card)


def settle_if_no_choice(turn: Turn[State], character: Character, roll: Roll) -> None:
    if roll.successes != 1 and not poles.could_improve(character, roll):
        _settle(turn, character, roll)


class FaceObstacle(Decision, frozen=True, tag="face_obstacle"):
    pole: Pole
    scene: Phrase
    first: Phrase
    first_effect: Effect
    second: Phrase
    second_effect: Effect
    cash: Cash = 0
    relationship: Name = ""

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        rolling = any(occupant.roll for occupant in city.car_of(character))
        return facing(city, character) is not None and not rolling and not character.owes_a_choice

    def answer(self, turn: Turn[State], character: Character) -> None:
        card = found(facing(turn.state, character), STALE)
        stakes = (
            self._fallout(character, self.first, self.first_effect),
            self._fallout(character, self.second, self.second_effect),
        )
        suggested = self.scene in ("", SCENES[card.suit][card.rank - 1].text)
        turn.emit(ObstacleMet(character.who, card, self.scene if suggested else "", stakes))
        if not suggested:
            turn.emit(Wrote(character.who, self.scene))
        roll = poles.roll_test(turn, character, self.pole, "to get past")
        settle_if_no_choice(turn, turn.state.characters[character.id], roll)

    def _fallout(self, character: Character, text: str, effect: Effect) -> Fallout:
        require(text, "An obstacle needs two fallouts.")
        if effect is Effect.CASH:
            require(self.cash, "Say how much cash is at stake.")
            return Fallout(text, effect, cash=self.cash)
        if effect is Effect.RELATIONSHIP:
            return Fallout(text, effect, relationship=relationships.living_named(character, self.relationship).name)
        if effect is Effect.CONDITION:
            require(len(text) <= NAME_LIMIT, f"A condition's name can be at most {NAME_LIMIT} characters.")
        return Fallout(text, effect)


class SettleObstacle(Decision, frozen=True, tag="settle_obstacle"):
    suffer_second: bool = False  # matters only with exactly one success

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return bool(character.roll and character.stakes)

    def answer(self, turn: Turn[State], character: Character) -> None:
        _settle(turn, character, found(character.roll, STALE), int(self.suffer_second))


def _suggested(fallout: Fallout, name: str) -> Fallout:
    if fallout.effect is not Effect.RELATIONSHIP:
        return fallout
    if not name:
        return Fallout(fallout.text.format(name="an old friend").capitalize(), Effect.STORY)
    return replace(fallout, text=fallout.text.format(name=isolated(name)), relationship=name)


def _fields(character: Character) -> tuple[Field, ...]:
    living = relationships.living(character)
    effects = (
        Choice(Effect.CONDITION.value, "A condition"),
        Choice(Effect.CASH.value, "Lost cash"),
        *([Choice(Effect.RELATIONSHIP.value, "A damaged relationship")] if living else []),
        Choice(Effect.STORY.value, "Story only"),
    )
    return (
        Field("scene", "What is in your way", "prose"),
        Field("first", "First fallout"),
        Field("first_effect", "The first is", "select", effects),
        Field("second", "Second fallout"),
        Field("second_effect", "The second is", "select", effects),
        Field("cash", "Cash at stake", "number"),
        *([Field("relationship", "Relationship at stake", "select", relationships.choices(living))] if living else []),
    )


def face_offers(rules: HouseRules, character: Character, card: Card) -> tuple[Offer, ...]:
    obstacle = SCENES[card.suit][card.rank - 1]
    name = relationships.at_risk(character, card.rank)
    first, second = (_suggested(fallout, name) for fallout in obstacle.fallouts)
    named = obstacle.text, first.text, first.effect, second.text, second.effect, first.cash or second.cash or 2, name
    best_first = sorted((poles.target(rules, pole, character.number) for pole in Pole), key=poles.ways)
    buttons = tuple(
        Button(f"Test {aim.pole}", FaceObstacle(character.id, character.decision, aim.pole, *named), poles.odds(aim))
        for aim in best_first
    )
    text = f"{obstacle.text} You risk {_described((first, second))}. Each success buys off one."
    offer = Offer(key("obstacle", character), buttons, TROUBLE[card.suit], text, _fields(character), cards=(card,))
    return (replace(offer, rule="obstacles", fields_title="Name other fallout"),)


def settle_offer(character: Character, roll: Roll, card: Card) -> Offer:
    if roll.successes == 1:
        text = "One success buys off one fallout. Which do you suffer?"
        buttons = tuple(
            Button(fallout.text, SettleObstacle(*character.at, bool(index)), price(fallout).capitalize())
            for index, fallout in enumerate(character.stakes)
        )
    elif roll.successes == 0:
        text = f"No successes: you suffer {_described(character.stakes)}."
        buttons = (Button("Take both", SettleObstacle(*character.at)),)
    else:
        text = "Two successes, but doubles bring a complication."
        buttons = (Button("Keep the dice", SettleObstacle(*character.at)),)
    return Offer(
        key("fallout", character), buttons, TROUBLE[card.suit], text, (), poles.dice_of(roll), rule="obstacles"
    )
