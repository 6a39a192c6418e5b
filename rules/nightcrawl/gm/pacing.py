"""The host moves the night on."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.sheets import Status
from rules.core.story import Kind, Line
from rules.core.table import Actor
from rules.core.text import isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Offer
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CarEvent, car, changed
from rules.nightcrawl.play import calls, dawn
from rules.nightcrawl.state import Character, City, Deck, Stage, State
from rules.shared.seating.lending import SetStatus

_NEXT = dict(zip(Stage, (*tuple(Stage)[1:], Stage.SUNSET), strict=True))
_CALLS = {Stage.FLOP: 3, Stage.TURN: 1, Stage.RIVER: 1}
_OPENINGS = {
    Stage.SUNSET: "Night {night}. The sun goes down, and the streetlights stutter on.",
    Stage.FLOP: "The flop. Early in the shift, the scanner wakes.",
    Stage.TURN: "The turn. It is around midnight.",
    Stage.RIVER: "The river. These are the small hours.",
    Stage.DAWN: "Dawn. The sky greys over the city.",
}
# By the stage that is ending: the host's button, its title, and what it does.
_ADVANCES = {
    Stage.SUNSET: ("Deal the flop", "The sun is down", "Three calls come over the scanner."),
    Stage.FLOP: ("Deal the turn", "Nearly midnight", "These calls expire, and a new one comes."),
    Stage.TURN: ("Deal the river", "Into the small hours", "This call expires, and the last one comes."),
    Stage.RIVER: ("Bring the dawn", "The shift is over", "Pay is totalled, and unspent gear expires."),
    Stage.DAWN: ("Start the next night", "Home at last", "Cash, conditions and relationships carry over."),
}


class StageBegan(GameEvent[State], frozen=True, tag="stage_began"):
    night: int
    stage: Stage

    def apply(self, state: State) -> State:
        deck = state.deck
        deck = replace(deck, on_table=(), discards=deck.discards + deck.on_table) if self.stage.is_night else Deck()
        state = changed(state, *map(self._afresh, state.characters.values()))
        return replace(state, night=self.night, stage=self.stage, calls={}, face_down={}, deck=deck)

    def _afresh(self, character: Character) -> Character:
        fresh = replace(character, done=False, prepared=False, connected=False, riding_with=None, drift=None, twist="")
        if self.stage is Stage.DAWN:
            fresh = replace(fresh, gear=(), gear_to_name=0, owed=0)
        if self.stage is Stage.SUNSET:
            fresh = replace(fresh, district=None)
        if character.playing:
            return replace(fresh, decision=character.decision + 1)
        return character if fresh == character else fresh

    def tell(self) -> tuple[Line, ...]:
        return (Line(_OPENINGS[self.stage].format(night=self.night), Kind.CHAPTER),)


class WentOnWithout(GameEvent[State], frozen=True, tag="went_on_without"):
    names: tuple[str, ...]

    def seat_names(self) -> tuple[str, ...]:
        return ("names",)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"The night goes on without {listed(self.names)}.", Kind.DETAIL),)


class CallExpired(CarEvent, frozen=True, tag="call_expired"):
    incident: str

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"job": None, "roll": None, "stakes": ()}

    def tell(self) -> tuple[Line, ...]:
        return (
            Line(
                f"{self.they('runs', 'run')} out of time on the call ({mid_sentence(self.incident)}), unpaid.",
                tone="bad",
            ),
        )


def awaited(city: City, actor: Actor) -> tuple[str, ...]:
    """Who is still busy. Those yet to make a character are waited for only at Sunset: later, they join as they can."""
    busy = tuple(str(one.who) for one in city.crew if one.busy)
    return (*busy, *map(isolated, actor.newcomers)) if city.stage is Stage.SUNSET else busy


def can_move_on(city: City) -> bool:
    return city.stage is not Stage.SUNSET or any(character.playing for character in city.crew)


class MoveOn(Command, frozen=True, tag="move_on"):
    access = Access.GM
    night: int
    stage: Stage
    regardless: bool = False

    def decide(self, turn: Turn[State]) -> None:
        city = turn.state
        require((self.night, self.stage) == (city.night, city.stage), STALE)
        require(can_move_on(city), "The night needs at least one character.")
        if names := awaited(city, turn.actor):
            require(self.regardless, f"The table is still waiting for {listed(names)}.")
            turn.emit(WentOnWithout(names))
        for driver in city.crew:
            if driver.job:
                turn.emit(CallExpired(car(city, driver), city.calls[driver.job.call].incident))
        stage = _NEXT[city.stage]
        turn.emit(StageBegan(city.night + (stage is Stage.SUNSET), stage))
        calls.deal(turn, _CALLS.get(stage, 0))
        if stage is Stage.DAWN:
            dawn.total_pay(turn)


def next_step(city: City) -> str:
    return _ADVANCES[city.stage][0]


def offer(city: City) -> Offer:
    label, title, text = _ADVANCES[city.stage]
    button = Button(label, MoveOn(city.night, city.stage))
    return Offer(f"move-on-{city.night}-{city.stage}", (button,), title, text, rule="host")


def regardless_offer(city: City, names: tuple[str, ...]) -> Offer:
    button = Button(f"{next_step(city)} anyway", MoveOn(city.night, city.stage, regardless=True), tone="danger")
    text = f"Still busy: {listed(names)}.{' Unfinished calls are abandoned, unpaid.' * city.stage.is_night}"
    title = f"Go on without {listed(names) if len(names) < 3 else 'the others'}"
    return Offer(f"go-on-{city.night}-{city.stage}", (button,), title, text, rule="host", folded=True)


def wheel_offers(city: City, actor: Actor, character: Character) -> tuple[Offer, ...]:
    """For a host whose own character is stuck in a car with someone who has gone quiet."""
    others = (one for one in city.car_of(character) if one.id not in actor.characters)
    if not (absent := next((one for one in others if one.roll or not one.riding_with), None)):
        return ()
    button = Button(f"Sit {absent.who} out", SetStatus(absent.id, Status.AWAY))
    text = f"{character.who} carries on with the car and its call. {absent.who} can come back at any time."
    return (Offer(f"wheel-{character.id}-{absent.id}", (button,), "Take the wheel", text, rule="host", folded=True),)
