"""Getting there: one Drive test in each district on the way. The car always advances."""

from typing import Any, Literal

from msgspec.structs import replace

from rules.engine.cards import Card, Suit
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer, by_name
from rules.engine.refusal import STALE, found, require
from rules.engine.story import Kind, Line
from rules.engine.text import Name, count, listed
from rules.kit.suggesting import in_turn
from rules.nightcrawl.content import ROAD_CONDITIONS, TROUBLE
from rules.nightcrawl.decisions import CarEvent, Decision, car, key
from rules.nightcrawl.deck import draw
from rules.nightcrawl.play import conditions, poles
from rules.nightcrawl.play.rewards import pay_if_through
from rules.nightcrawl.state import ROAD, Call, Character, City, Pole, Roll, State, tests_to

Suffered = Literal["nothing", "condition", "obstacle", "both"]
_SUFFERED_BY_SUCCESSES = (("both",), ("condition", "obstacle"), ("nothing",))


class CarMoved(CarEvent, frozen=True, tag="car_moved"):
    district: Suit
    place: str
    arrived: bool

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"district": self.district, "job": occupant.job and replace(occupant.job, arrived=self.arrived)}

    def tell(self) -> tuple[Line, ...]:
        if self.arrived:
            return (Line(f"{self.they('pulls', 'pull')} up at the scene in {self.place}.", Kind.DETAIL),)
        return (Line(f"{self.they('crosses', 'cross')} into {self.place}.", Kind.DETAIL),)


class ObstacleAdded(CarEvent, frozen=True, tag="obstacle_added"):
    card: Card

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"job": occupant.job and replace(occupant.job, ahead=(*occupant.job.ahead, self.card))}

    def tell(self) -> tuple[Line, ...]:
        text = f"One more obstacle waits for {listed(self.car)}: {TROUBLE[self.card.suit].lower()}, the {self.card}."
        return (Line(text, Kind.DETAIL, cards=(self.card,), tone="bad"),)


def on_the_road(character: Character) -> bool:
    return bool(character.job and not character.job.arrived)


def _trip(city: City, driver: Character) -> tuple[Call, Suit]:
    return city.calls[found(driver.job, STALE).call], found(driver.district, STALE)


def advance(turn: Turn[State], driver: Character) -> None:
    """One district closer, or to the scene from within its own."""
    call, district = _trip(turn.state, driver)
    here, there = ROAD.index(district), ROAD.index(call.district)
    reached = ROAD[here + (there > here) - (there < here)]
    turn.emit(CarMoved(car(turn.state, driver), reached, turn.state.place(reached), arrived=here == there))
    pay_if_through(turn, driver)


def settle_if_clean(turn: Turn[State], driver: Character, roll: Roll) -> None:
    if roll.successes == 2 and not poles.could_improve(driver, roll):
        poles.let_stand(turn, driver, roll)
        advance(turn, driver)


def drive_on(turn: Turn[State], number: int) -> None:
    """Roll until the car arrives or something needs a choice."""
    while DriveOn.is_open(turn.state, driver := turn.state.characters[number]) and not turn.dice.spent:
        _, district = _trip(turn.state, driver)
        settle_if_clean(turn, driver, poles.roll_test(turn, driver, Pole.DRIVE, f"in {turn.state.place(district)}"))


class DriveOn(Decision, frozen=True, tag="drive_on"):
    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return on_the_road(character) and not character.owes_a_choice

    def answer(self, turn: Turn[State], character: Character) -> None:
        drive_on(turn, character.id)


class SettleTravel(Decision, frozen=True, tag="settle_travel"):
    suffer: Suffered
    condition: Name = ""
    drive_on: bool = True

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return on_the_road(character) and character.roll is not None

    def answer(self, turn: Turn[State], character: Character) -> None:
        roll = found(character.roll, STALE)
        require(self.suffer in _SUFFERED_BY_SUCCESSES[roll.successes], "Each success buys off exactly one fallout.")
        poles.let_stand(turn, character, roll)
        if self.suffer in ("condition", "both"):
            conditions.gain(turn, character, self.condition)
        if self.suffer in ("obstacle", "both"):
            turn.emit(ObstacleAdded(car(turn.state, character), draw(turn)))
        advance(turn, character)
        if self.drive_on:
            drive_on(turn, character.id)


def drive_offer(city: City, driver: Character) -> Offer:
    call, district = _trip(city, driver)
    odds = poles.odds(poles.target(city.rules, Pole.DRIVE, driver.number))
    return Offer(
        key("drive", driver),
        (Button("Drive on", DriveOn(*driver.at), odds),),
        f"On the road in {city.place(district)}",
        f"{count(tests_to(call, district), 'Drive test')} to go. Each risks a condition and one more obstacle.",
        rule="travel",
    )


def settle_offer(city: City, driver: Character, roll: Roll) -> Offer:
    call, district = _trip(city, driver)
    suggested = in_turn(ROAD_CONDITIONS, driver.id + driver.decision)
    condition = min(suggested, key=lambda name: driver.conditions.get(name, 0))

    def button(label: str, suffer: Suffered, hint: str = "") -> Button:
        return Button(label, SettleTravel(*driver.at, suffer, condition), hint)

    text, buttons = (
        ("No successes: you gain a condition and one more obstacle.", (button("Take both", "both"),)),
        (
            "One success buys off one fallout. Which do you suffer?",
            (
                button("Take the condition", "condition", "It stays until you buy it off at Dawn"),
                button("Take an obstacle", "obstacle", "One more test at the scene"),
            ),
        ),
        ("Two successes, but doubles bring a complication.", (button("Keep the dice", "nothing"),)),
    )[roll.successes]
    fields = []
    if roll.successes < 2:
        fields.append(Field("condition", "Condition", choices=by_name(ROAD_CONDITIONS)))
    if (left := tests_to(call, district) - 1) and not roll.doubles:
        fields.append(Field("drive_on", f"Then drive on ({count(left, 'test')} to go)", "switch"))
    title = f"On the road in {city.place(district)}"
    return Offer(key("road", driver), buttons, title, text, tuple(fields), poles.dice_of(roll), rule="travel")
