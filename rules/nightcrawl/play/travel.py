"""Getting there: one Drive test in each district on the way. The car always advances."""

from typing import Any, Literal

from msgspec.structs import replace

from rules.core.cards import Card, Suit
from rules.core.refusal import STALE, found, require
from rules.core.story import Kind, Line
from rules.core.text import Name, count, listed
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer, by_name
from rules.kit.dealing import allowed
from rules.kit.suggesting import unused
from rules.nightcrawl.additions.meetings import meet_others
from rules.nightcrawl.content import ROAD_CONDITIONS, TROUBLE
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, Decision, car, key
from rules.nightcrawl.deck import draw
from rules.nightcrawl.play import conditions, poles
from rules.nightcrawl.play.dawn import most_buy_offs
from rules.nightcrawl.play.rewards import pay_if_through
from rules.nightcrawl.state import ROAD, Call, Character, City, Pole, Roll, State, tests_to

Suffered = Literal["nothing", "condition", "obstacle", "both"]
_SUFFERED_BY_SUCCESSES = (("both",), ("condition", "obstacle"), ("nothing",))
_TOLD_BY_SUCCESSES = (
    ("The road marks you, and trouble gets there first.", "No successes: a condition and one more obstacle."),
    ("Push through and pay for it, or let trouble get there first?", "One success buys off one fallout."),
    ("The lights are all green.", "Two successes, but doubles bring a complication."),
)


class CarMoved(CarEvent, frozen=True, tag="car_moved"):
    district: Suit
    place: str
    arrived: bool
    call: int = 0

    def changes(self, occupant: Character) -> dict[str, Any]:
        job = occupant.job and replace(occupant.job, arrived=self.arrived)
        return {"district": self.district, "job": job, "attended": self.call if self.arrived else 0}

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
    turn.emit(CarMoved(car(turn.state, driver), reached, turn.state.place(reached), here == there, call.number))
    if here == there:
        meet_others(turn, driver, call)
    pay_if_through(turn, driver)


def settle_if_clean(turn: Turn[State], driver: Character, roll: Roll) -> None:
    if roll.successes == 2 and not poles.could_improve(driver, roll):
        poles.let_stand(turn, driver, roll)
        advance(turn, driver)


class PaceSet(CharacterEvent, frozen=True, tag="pace_set"):
    stops: bool

    def changes(self, character: Character) -> dict[str, Any]:
        return {"stops": self.stops}


def set_pace(turn: Turn[State], driver: Character, drives_on: bool) -> None:
    if driver.stops == drives_on:
        turn.emit(PaceSet(driver.who, not drives_on))


def drive_on(turn: Turn[State], number: int) -> None:
    """Roll until the car arrives or something needs a choice, or just once for a driver who stops."""
    while DriveOn.is_open(turn.state, driver := turn.state.characters[number]) and not turn.dice.spent:
        _, district = _trip(turn.state, driver)
        settle_if_clean(turn, driver, poles.roll_test(turn, driver, Pole.DRIVE, f"in {turn.state.place(district)}"))
        if driver.stops:
            return


class DriveOn(Decision, frozen=True, tag="drive_on"):
    drive_on: bool = True

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return on_the_road(character) and not character.owes_a_choice

    def answer(self, turn: Turn[State], character: Character) -> None:
        set_pace(turn, character, self.drive_on)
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
        set_pace(turn, character, self.drive_on)
        if self.drive_on:
            drive_on(turn, character.id)


def pace_fields(tests: int) -> tuple[Field, ...]:
    """The switch, if any test would follow the one in hand."""
    return (Field("drive_on", "Then drive on", "switch"),) if tests > 1 else ()


def drive_offer(city: City, driver: Character) -> Offer:
    call, district = _trip(city, driver)
    odds = poles.odds(poles.target(city.rules, Pole.DRIVE, driver.number))
    return Offer(
        key("drive", driver),
        (Button("Drive on", DriveOn(*driver.at, not driver.stops), odds),),
        f"On the road in {city.place(district)}",
        f"{count(tests_to(call, district), 'Drive test')} to go. Each risks a condition and one more obstacle.",
        pace_fields(tests_to(call, district)),
        rule="travel",
    )


def settle_offer(city: City, driver: Character, roll: Roll) -> Offer:
    call, district = _trip(city, driver)
    names = allowed(city, ROAD_CONDITIONS)
    condition = unused(names or ("Worn",), driver.id + driver.decision, driver.conditions)

    def button(label: str, suffer: Suffered, hint: str = "") -> Button:
        return Button(label, SettleTravel(*driver.at, suffer, condition, not driver.stops), hint)

    either = (
        button("Take the condition", "condition", "It stays until you buy it off at Dawn"),
        button("Take an obstacle", "obstacle", "One more test at the scene"),
    )
    # The condition comes first only while this Dawn could shed it, with room for one more that cannot be dodged.
    affordable = sum(driver.conditions.values()) + 1 < most_buy_offs(driver.number)
    both, neither = (button("Take both", "both"),), (button("Keep the dice", "nothing"),)
    buttons = (both, either if affordable else either[::-1], neither)[roll.successes]
    fiction, text = _TOLD_BY_SUCCESSES[roll.successes]
    fields = (Field("condition", "Condition", choices=by_name(names)),) if roll.successes < 2 else ()
    return Offer(
        key("road", driver),
        buttons,
        f"On the road in {city.place(district)}",
        text,
        fields + (() if roll.doubles else pace_fields(tests_to(call, district))),
        poles.dice_of(roll),
        rule="travel",
        fiction=fiction,
        among_equals=len(buttons) > 1,
    )
