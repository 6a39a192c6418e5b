"""At the scene: name two fallouts, pick a pole, and buy one off with each success."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.core.cards import Card
from rules.core.refusal import STALE, found, require
from rules.core.story import Kind, Line
from rules.core.text import NAME_LIMIT, Name, Phrase, Prose, listed, one_line, sentence
from rules.engine.commands import Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.dealing import Dealt, another, held
from rules.kit.piles import without
from rules.nightcrawl.additions.meetings import others_at
from rules.nightcrawl.content import OBSTACLES, TROUBLE, Obstacle
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, Decided, Decision, Suggestible, car, key
from rules.nightcrawl.play import poles, relationships
from rules.nightcrawl.play.calls import scene_of
from rules.nightcrawl.play.cash import Cash
from rules.nightcrawl.play.fallout import described, hint, severity, suffer, suggested
from rules.nightcrawl.play.rewards import pay_if_through
from rules.nightcrawl.state import Character, City, Effect, Fallout, Pole, Roll, State
from rules.shared.writing.prose import record_answer

FINDING, DOING = "What do you find here?", "What do you do about it?"
_STAKES = ("first", "second")
_OTHER = "Name other fallout"


def facing(city: City, character: Character) -> Card | None:
    """The obstacle in front of this character's car."""
    job = city.driver_of(character).job
    return job.facing if job else None


def _dealt(city: City, character: Character, card: Card) -> Dealt[Obstacle]:
    return held(city, OBSTACLES[card.suit], city.driver_of(character).id)


class ObstacleMet(Suggestible, frozen=True, tag="obstacle_met"):
    written = {"scene": "", "first": "…", "second": "…"}
    card: Card
    scene: str
    stakes: tuple[Fallout, ...]
    suggested: bool = False
    call: int = 0

    @property
    def first(self) -> str:
        return self.stakes[0].text if self.stakes else ""

    @property
    def second(self) -> str:
        return self.stakes[-1].text if self.stakes else ""

    def own_words(self) -> dict[str, str]:
        scene = {"scene": self.scene} if self.scene and not self.suggested else {}
        stakes = zip(_STAKES, self.stakes, strict=False)
        return scene | {field: stake.text for field, stake in stakes if not stake.suggested and stake.text != "…"}

    def reworded(self, field: str, text: str) -> Event:
        if field not in _STAKES:
            return super().reworded(field, text)
        stakes, place = list(self.stakes), _STAKES.index(field)
        stakes[place] = _nameable(replace(stakes[place], text=one_line(text)))
        return replace(self, stakes=tuple(stakes))

    def requoted(self, requote: Callable[[str], str]) -> Event:
        return self  # No obstacle draws on anyone's words.

    def changes(self, character: Character) -> dict[str, Any]:
        return {"stakes": self.stakes}

    def tell(self) -> tuple[Line, ...]:
        # Each typed fallout has a line of its own, on which it can be edited or deleted.
        groups = [(stake,) for stake in self.stakes] if self.suggested and self.own_words() else [self.stakes]
        return (
            Line(
                sentence(f"{self.who} runs into {TROUBLE[self.card.suit].lower()}. {self.scene}".strip()),
                cards=(self.card,),
            ),
            *(Line(f"At stake: {described(stakes)}.", Kind.DETAIL) for stakes in groups),
        )


def _nameable(fallout: Fallout) -> Fallout:
    if fallout.effect is Effect.CONDITION and not fallout.condition:
        require(len(fallout.text) <= NAME_LIMIT, f"A condition's name can be at most {NAME_LIMIT} characters.")
    return fallout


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


def _settle(turn: Turn[State], character: Character, roll: Roll, chosen: int = 0) -> None:
    card = found(facing(turn.state, character), STALE)
    poles.let_stand(turn, character, roll)
    for fallout in (character.stakes, (character.stakes[chosen],), ())[roll.successes]:
        suffer(turn, character, fallout)
    if roll.successes == 2:
        turn.emit(FalloutAvoided(character.who))
    clear(turn, character, card)


def settle_if_no_choice(turn: Turn[State], character: Character, roll: Roll) -> None:
    if roll.successes != 1 and not poles.could_improve(character, roll):
        _settle(turn, character, roll)


class FaceObstacle(Decision, frozen=True, tag="face_obstacle"):
    pole: Pole
    line: str  # the key of the scene that was on offer
    first: Phrase
    first_effect: Effect
    second: Phrase
    second_effect: Effect
    cash: Cash = 0
    relationship: Name = ""
    scene: Phrase = ""
    finding: Prose = ""
    doing: Prose = ""

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        rolling = any(occupant.roll for occupant in city.car_of(character))
        return facing(city, character) is not None and not rolling and not character.owes_a_choice

    def answer(self, turn: Turn[State], character: Character) -> None:
        card = found(facing(turn.state, character), STALE)
        who, dealt = character.who, _dealt(turn.state, character, card)
        require(self.line == dealt.key, STALE)
        first, second = (suggested(character, dealt, stake) for stake in dealt.line.fallouts)
        stakes = (
            self._fallout(character, first, self.first, self.first_effect),
            self._fallout(character, second, self.second, self.second_effect),
        )
        call = found(turn.state.driver_of(character).job, STALE).call
        record_answer(turn, who, FINDING, self.finding)
        turn.emit(ObstacleMet(who, card, "" if self.scene else dealt.text, stakes, True, call))
        record_answer(turn, who, "What is in your way?", self.scene, narrated=True)
        record_answer(turn, who, DOING, self.doing)
        roll = poles.roll_test(turn, character, self.pole, "to get past")
        settle_if_no_choice(turn, turn.state.characters[character.id], roll)

    def _fallout(self, character: Character, offered: Fallout, text: str, effect: Effect) -> Fallout:
        require(text, "An obstacle needs two fallouts.")
        fallout = Fallout(text, effect, suggested=text == offered.text)
        if effect is Effect.CASH:
            require(self.cash, "Say how much cash is at stake.")
            return replace(fallout, cash=self.cash)
        if effect is Effect.RELATIONSHIP:
            return replace(fallout, relationship=relationships.living_named(character, self.relationship).name)
        if effect is Effect.CONDITION and fallout.suggested and offered.condition:
            return offered
        return _nameable(fallout)


class SettleObstacle(Decision, frozen=True, tag="settle_obstacle"):
    suffer_second: bool = False  # matters only with exactly one success

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return bool(character.roll and character.stakes)

    def answer(self, turn: Turn[State], character: Character) -> None:
        _settle(turn, character, found(character.roll, STALE), int(self.suffer_second))


def _fields(character: Character) -> tuple[Field, ...]:
    living = relationships.living(character)
    effects = (
        Choice(Effect.CONDITION.value, "A condition"),
        Choice(Effect.CASH.value, "Lost cash"),
        *([Choice(Effect.RELATIONSHIP.value, "A damaged relationship")] if living else []),
        Choice(Effect.STORY.value, "Story only"),
    )
    fields = (
        Field("scene", "Something else in your way (optional)"),
        Field("first", "First fallout"),
        Field("first_effect", "The first is", "select", effects),
        Field("second", "Second fallout"),
        Field("second_effect", "The second is", "select", effects),
        Field("cash", "Cash at stake", "number"),
        *([relationships.field("relationship", "Relationship at stake", living)] if living else []),
    )
    return tuple(replace(field, fold=_OTHER) for field in fields)


def face_offer(city: City, character: Character, card: Card) -> Offer:
    dealt, call = _dealt(city, character, card), city.calls[found(city.driver_of(character).job, STALE).call]
    first, second = (suggested(character, dealt, stake) for stake in dealt.line.fallouts)
    name = first.relationship or second.relationship or next((one.name for one in relationships.living(character)), "")
    named = dealt.key, first.text, first.effect, second.text, second.effect, first.cash or second.cash or 2, name
    best_first = sorted((poles.target(city.rules, pole, character.number) for pole in Pole), key=poles.ways)
    buttons = (
        Button(f"Test {aim.pole}", FaceObstacle(character.id, character.decision, aim.pole, *named), poles.odds(aim))
        for aim in best_first
    )
    questions = [Field("doing", DOING, "prose", fold=DOING)]
    text = f"You risk {described((first, second))}. Each success buys off one. {dealt.veil}".strip()
    if card in call.obstacles[:1]:
        questions.insert(0, Field("finding", FINDING, "prose", hint=scene_of(city, call), fold=FINDING))
        if others := others_at(city, character, call):
            text += f" Also here: {listed(others)}."
    return Offer(
        f"{key('obstacle', character)}-{dealt.key}",
        (*buttons, another(dealt)),
        TROUBLE[card.suit],
        text,
        (*questions, *_fields(character)),
        cards=(card,),
        rule="obstacles",
        fiction=dealt.text,
        among_equals=True,
    )


def settle_offer(character: Character, roll: Roll, card: Card) -> Offer:
    if roll.successes == 1:
        text = "One success buys off one fallout. Which do you suffer?"
        mildest_first = sorted(enumerate(character.stakes), key=lambda pair: severity(character, pair[1]))
        buttons = tuple(
            Button(fallout.text, SettleObstacle(*character.at, bool(index)), hint(fallout))
            for index, fallout in mildest_first
        )
    elif roll.successes == 0:
        text = f"No successes: you suffer {described(character.stakes)}."
        buttons = (Button("Take both", SettleObstacle(*character.at)),)
    else:
        text = "Two successes, but doubles bring a complication."
        buttons = (Button("Keep the dice", SettleObstacle(*character.at)),)
    return Offer(
        key("fallout", character),
        buttons,
        TROUBLE[card.suit],
        text,
        dice=poles.dice_of(roll),
        rule="obstacles",
        among_equals=len(buttons) > 1,
    )
