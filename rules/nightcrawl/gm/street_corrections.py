"""The host's hand on cars, tests, obstacles and calls."""

from typing import Any

from msgspec.structs import replace

from rules.core.cards import Card, Suit
from rules.core.refusal import STALE, found, require
from rules.core.text import Name, count, listed
from rules.engine.commands import Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, Section
from rules.kit.piles import without
from rules.nightcrawl.content import TROUBLE
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, Decided, car, character_in
from rules.nightcrawl.deck import draw
from rules.nightcrawl.play import calls, obstacles, travel
from rules.nightcrawl.play.poles import DiceStood
from rules.nightcrawl.play.sunset import district_field
from rules.nightcrawl.state import Call, Character, City, Stage, State
from rules.shared.corrections import Correction, correction_form, log_correction
from rules.shared.writing.people import meet

CALL_LIMIT = 8
OBSTACLE_LIMIT = 12


def _reset(turn: Turn[State], character: Character) -> None:
    """Pick up the car's dice and close its open decisions, which were about a test that has gone."""
    for occupant in turn.state.car_of(character):
        turn.emit(DiceStood(occupant.who, complication=False), Decided(occupant.who, occupant.decision))


class CarPlaced(CarEvent, frozen=True, tag="car_placed"):
    district: Suit

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"district": self.district, "job": occupant.job and replace(occupant.job, arrived=False)}


class MoveCar(Correction, frozen=True, tag="move_car"):
    character: int
    district: Suit

    def decide(self, turn: Turn[State]) -> None:
        city = turn.state
        character = character_in(city, self.character)
        here = found(character.district, f"{character.who} has not headed out.")
        log_correction(turn, "district", here, self.district, self.reason, character.who, city.place)
        if obstacles.facing(city, character):
            _reset(turn, character)
        turn.emit(CarPlaced(car(city, character), self.district))


class WaiveTest(Correction, frozen=True, tag="waive_test"):
    """The test in front of a car counts as clean, whether or not its dice are down."""

    character: int
    decision: int

    def decide(self, turn: Turn[State]) -> None:
        driver = character_in(turn.state, self.character)
        require(driver.job and driver.decision == self.decision, STALE)
        card = obstacles.facing(turn.state, driver)
        what = f"test against {TROUBLE[card.suit].lower()}" if card else "travel test"
        log_correction(turn, what, "due", "waived", self.reason, driver.who)
        _reset(turn, driver)
        if card:
            obstacles.clear(turn, driver, card)
        else:
            travel.advance(turn, driver)


class RoundReturned(CharacterEvent, frozen=True, tag="round_returned"):
    def changes(self, character: Character) -> dict[str, Any]:
        return {"done": False}


class ReturnRound(Correction, frozen=True, tag="return_round"):
    """Lets someone who has finished, passed or gone home act again."""

    character: int

    def decide(self, turn: Turn[State]) -> None:
        character = character_in(turn.state, self.character)
        require(character.done, STALE)
        log_correction(turn, "round", "finished", "open", self.reason, character.who)
        turn.emit(RoundReturned(character.who))


def _take_from_car(turn: Turn[State], driver: Character, card: Card) -> None:
    if obstacles.facing(turn.state, driver) == card:
        _reset(turn, driver)
        obstacles.clear(turn, driver, card)
    else:
        turn.emit(obstacles.ObstacleCleared(car(turn.state, driver), card))


def _checked(cards: tuple[Card, ...], held: int, remove: int | None) -> Card | None:
    """The obstacle to remove, or None to add one, once the list is known to be the one that the host saw."""
    require(len(cards) == held and (remove is None or 0 <= remove < held), STALE)
    require(remove is not None or held < OBSTACLE_LIMIT, f"That is already {OBSTACLE_LIMIT} obstacles.")
    return None if remove is None else cards[remove]


class CorrectCarObstacles(Correction, frozen=True, tag="correct_car_obstacles"):
    character: int
    held: int
    remove: int | None = None

    def decide(self, turn: Turn[State]) -> None:
        driver = character_in(turn.state, self.character)
        card = _checked(found(driver.job, STALE).ahead, self.held, self.remove)
        log_correction(turn, "obstacles", self.held, self.held + (-1 if card else 1), self.reason, driver.who)
        if card:
            _take_from_car(turn, driver, card)
        else:
            turn.emit(travel.ObstacleAdded(car(turn.state, driver), draw(turn)))


class CallObstaclesSet(GameEvent[State], frozen=True, tag="call_obstacles_set"):
    call: int
    obstacles: tuple[Card, ...]

    def apply(self, state: State) -> State:
        return replace(
            state, calls=state.calls | {self.call: replace(state.calls[self.call], obstacles=self.obstacles)}
        )


class CorrectCallObstacles(Correction, frozen=True, tag="correct_call_obstacles"):
    """Reaches the cars that are on the call already, too."""

    call: int
    held: int
    remove: int | None = None

    def decide(self, turn: Turn[State]) -> None:
        call = calls.call_in(turn.state, self.call)
        gone = _checked(call.obstacles, self.held, self.remove)
        after = without(call.obstacles, gone) if gone else (*call.obstacles, draw(turn))
        what = f"the obstacles of a call ({calls.title(turn.state, call)})"
        log_correction(turn, what, call.obstacles, after, self.reason, words=listed)
        turn.emit(CallObstaclesSet(call.number, after))
        for driver in calls.drivers_on(turn.state, call):
            if gone:
                _take_from_car(turn, driver, gone)
            else:
                turn.emit(travel.ObstacleAdded(car(turn.state, driver), after[-1]))


class WriteCall(Correction, frozen=True, tag="write_call"):
    last_call: int
    incident: Name
    district: Suit
    person: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        city = turn.state
        require(city.stage.is_night, "Calls come only during the Night.")
        require(city.last_call == self.last_call, STALE)
        require(len(city.calls) < CALL_LIMIT, f"The scanner holds at most {CALL_LIMIT} calls.")
        require(self.incident, "Say what the call is.")
        before, after = count(len(city.calls), "call"), count(len(city.calls) + 1, "call")
        log_correction(turn, "the scanner", before, after, self.reason)
        calls.lay_out(turn, self.incident, self.district)
        if self.person:
            where = calls.title(city, turn.state.calls[turn.state.last_call])
            meet(turn, self.person, f"{where}, night {city.night}")


def _obstacle_buttons(
    kind: type[CorrectCarObstacles | CorrectCallObstacles], owner: int, cards: tuple[Card, ...]
) -> tuple[Button, ...]:
    return (
        Button("Add an obstacle", kind(owner, len(cards))),
        *(
            Button(f"Remove the {card}", kind(owner, len(cards), index), TROUBLE[card.suit])
            for index, card in enumerate(cards)
        ),
    )


def car_offers(city: City, character: Character) -> tuple[Offer, ...]:
    one, offers = character.id, []
    if character.job:
        waive = (Button("Waive the test", WaiveTest(one, character.decision)),)
        buttons = _obstacle_buttons(CorrectCarObstacles, one, character.job.ahead)
        offers += [
            correction_form(
                f"waive-{one}", "Waive a test", waive, text="The next test counts as clean, even if its dice are down."
            ),
            correction_form(f"ahead-{one}", "This car's obstacles", buttons),
        ]
    if character.district:
        move = (Button("Move the car", MoveCar(one, character.district)),)
        offers.append(correction_form(f"move-{one}", "Move the car", move, district_field(city)))
    if character.done and character.playing:
        title = "Give the round back" if city.stage.is_night else f"Reopen their {city.stage.title()}"
        offers.append(correction_form(f"reopen-{one}", title, (Button("Let them act again", ReturnRound(one)),)))
    return tuple(offers)


def _call_offer(city: City, call: Call) -> Offer:
    buttons = _obstacle_buttons(CorrectCallObstacles, call.number, call.obstacles)
    return correction_form(f"call-{call.number}", f"Obstacles: {calls.title(city, call)}", buttons)


def scanner_sections(city: City) -> tuple[Section, ...]:
    if city.stage in (Stage.SUNSET, Stage.DAWN):
        return (
            Section(
                "scanner", "The scanner", text="Once the flop is dealt, you can write calls and change their obstacles."
            ),
        )
    write = correction_form(
        f"write-{city.last_call}",
        "Write a call",
        (Button("Put it on the scanner", WriteCall(city.last_call, "Body in the reservoir", Suit.CLUBS)),),
        Field("incident", "What has happened"),
        district_field(city),
        Field("person", "Someone at the scene (optional)"),
        text="Its reward and obstacles come from the deck.",
    )
    return (Section("scanner", "The scanner", (write, *(_call_offer(city, call) for call in city.calls.values()))),)
