"""Riding together, and leaving a call unfinished."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Kind, Line, Who
from rules.core.text import listed
from rules.engine.commands import Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Offer
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CarEvent, Decision, car, changed, character_in, key
from rules.nightcrawl.state import Character, City, State


def is_free(city: City, character: Character) -> bool:
    """Whether this character is at their own wheel, with this round's call still to choose."""
    engaged = character.done or character.job or character.riding_with or character.owes_a_choice
    return not engaged and character.district is not None and character.playing and city.stage.is_night


def can_leave(city: City, character: Character) -> bool:
    """Dice that are down must be settled first, so that leaving never dodges their fallout."""
    return not any(occupant.roll for occupant in city.car_of(character))


class RideShared(CarEvent, frozen=True, tag="ride_shared"):
    def changes(self, occupant: Character) -> dict[str, Any]:
        return {} if occupant.id == self.car[0].id else {"riding_with": self.car[0].id}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.car[-1]} climbs in beside {self.car[0]}."),)


class RideWith(Decision, frozen=True, tag="ride_with"):
    driver: int

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return is_free(city, character) and not city.riders(character)

    def answer(self, turn: Turn[State], character: Character) -> None:
        driver = character_in(turn.state, self.driver)
        require(driver in _lifts(turn.state, character), f"{driver.who} is not waiting in your district.")
        turn.emit(RideShared((*car(turn.state, driver), character.who)))


def _lifts(city: City, character: Character) -> list[Character]:
    """The others who are waiting at their own wheel in this character's district."""
    others = (other for other in city.crew if other.id != character.id)
    return [other for other in others if other.district is character.district and is_free(city, other)]


class RideEnded(CarEvent, frozen=True, tag="ride_ended"):
    """Before any call was answered, so everyone keeps their round."""

    leaving: tuple[Who, ...]

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"riding_with": None} if any(who.id == occupant.id for who in self.leaving) else {}

    def tell(self) -> tuple[Line, ...]:
        gets = "gets" if len(self.leaving) == 1 else "get"
        return (Line(f"{listed(self.leaving)} {gets} out of {self.car[0]}'s car.", Kind.DETAIL),)


class CallAbandoned(GameEvent[State], frozen=True, tag="call_abandoned"):
    who: Who
    incident: str
    staying: tuple[Who, ...]  # they carry on, with the first at the wheel

    def apply(self, state: State) -> State:
        leaver = state.characters[self.who.id]
        job = state.driver_of(leaver).job
        state = changed(state, replace(leaver, job=None, riding_with=None, roll=None, stakes=(), done=True))
        if not self.staying:
            return state
        driver, *riders = (state.characters[who.id] for who in self.staying)
        return changed(
            state,
            replace(driver, job=job, riding_with=None),
            *(replace(rider, riding_with=driver.id) for rider in riders),
        )

    def tell(self) -> tuple[Line, ...]:
        text = f"{self.who} gives up on the call ({mid_sentence(self.incident)}), unpaid."
        return (Line(f"{text} {listed(self.staying)} will carry on." if self.staying else text, tone="bad"),)

    def about(self) -> tuple[int, ...]:
        return tuple(who.id for who in (self.who, *self.staying))


def leave(turn: Turn[State], character: Character) -> None:
    """Part this character from any call and any shared car."""
    city = turn.state
    occupants = car(city, character)
    if job := city.driver_of(character).job:
        staying = tuple(who for who in occupants if who.id != character.id)
        turn.emit(CallAbandoned(character.who, city.calls[job.call].incident, staying))
    elif len(occupants) > 1:
        turn.emit(RideEnded(occupants, (character.who,) if character.riding_with else occupants[1:]))


class Leave(Decision, frozen=True, tag="leave"):
    abandon: bool  # so that a rider who only meant to get out never forfeits a call answered meanwhile

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return bool(character.job or len(city.car_of(character)) > 1) and can_leave(city, character)

    def answer(self, turn: Turn[State], character: Character) -> None:
        require(self.abandon == bool(turn.state.driver_of(character).job), "The car is not where it was. Look again.")
        leave(turn, character)


def ride_offers(city: City, character: Character) -> tuple[Offer, ...]:
    if not (RideWith.is_open(city, character) and (drivers := _lifts(city, character))):
        return ()
    buttons = tuple(Button(f"Ride with {one.who}", RideWith(*character.at, one.id)) for one in drivers)
    text = "They pick the call and drive. Either of you can face an obstacle, and you split the pay."
    return (Offer(key("ride", character), buttons, "Share a car", text, rule="together", folded=True),)


def leaving_offers(city: City, character: Character) -> tuple[Offer, ...]:
    if not Leave.is_open(city, character):
        return ()
    abandon = bool(city.driver_of(character).job)
    command = Leave(*character.at, abandon)
    if abandon:
        text = "You keep any fallout, earn nothing, and this round is spent."
        button = Button("Abandon the call", command, tone="danger")
        return (Offer(key("abandon", character), (button,), "Give up", text, rule="reward", folded=True),)
    label = "Get out of the car" if character.riding_with else "Drive alone"
    return (Offer(key("part", character), (Button(label, command, tone="quiet"),)),)
