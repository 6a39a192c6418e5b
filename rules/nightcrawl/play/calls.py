"""The calls on the scanner: dealing them, answering one, and asking for another in its place."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from rules.core.cards import Card, Suit
from rules.core.refusal import STALE, found, require
from rules.core.story import Kind, Line, Who
from rules.core.text import Name, count, isolated, listed, one_line, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer
from rules.kit import dealing
from rules.kit.content import ContentLine, ContentTable
from rules.kit.dealing import Cue
from rules.nightcrawl.additions import cars
from rules.nightcrawl.content import INCIDENTS, JOBS, PRINTED, SCENES, TROUBLE, TYPES, mid_sentence
from rules.nightcrawl.decisions import CarEvent, CharacterEvent, Decision, car, changed, key
from rules.nightcrawl.deck import CardsDiscarded, draw
from rules.nightcrawl.play import poles
from rules.nightcrawl.play.dawn import most_buy_offs
from rules.nightcrawl.play.travel import drive_on, pace_fields, set_pace
from rules.nightcrawl.state import Call, Character, City, Job, Pole, Stage, State, Target, tests_to
from rules.shared.writing.people import meet, require_room

_TITLES = {
    Stage.FLOP: "The flop: answer one call",
    Stage.TURN: "The turn: a new call",
    Stage.RIVER: "The river: last call",
}


def call_in(city: City, number: int) -> Call:
    return found(city.calls.get(number), "That call is no longer on the scanner.")


def title(city: City, call: Call) -> str:
    return f"{call.incident} in {city.place(call.district)}"


def event_for(city: City, call: Call, character: Character) -> str:
    """What this call is to a character of this type."""
    if not call.card:  # the host wrote it
        return call.incident
    rank = call.card.rank - 1
    if own := city.rules.types.get(character.type):
        angle = own[rank] if call.incident == city.rules.incidents[rank] else ""  # and not a stand-in
    else:
        first = dict(zip(INCIDENTS, TYPES[character.type], strict=True)).get(call.incident, "")
        angle = dict(call.angles).get(character.type, first)
    return _unless_lined_out(city, JOBS.get(character.type, PRINTED), angle) or call.incident


def _unless_lined_out(city: City, table: ContentTable[ContentLine], text: str) -> str:
    """A line may have been drawn since the deal."""
    return text if dealing.stand_in(city, table, text) == text else ""


def scene_of(city: City, call: Call) -> str:
    return _unless_lined_out(city, SCENES, call.scene)


class CallDealt(GameEvent[State], frozen=True, tag="call_dealt"):
    reveals = True
    call: Call
    place: str
    face_down: Card

    def apply(self, state: State) -> State:
        number = self.call.number
        return replace(
            state,
            calls=state.calls | {number: self.call},
            face_down=state.face_down | {number: self.face_down},
            last_call=number,
        )

    def tell(self) -> tuple[Line, ...]:
        call = self.call
        text = f"On the scanner: {mid_sentence(call.incident)} in {self.place}{', at double pay' * call.pays_double}."
        suits = Counter(card.suit for card in call.obstacles)
        troubles = listed(TROUBLE[suit].lower() + " twice over" * (times > 1) for suit, times in suits.items())
        text = f"{text} {call.scene}".strip()
        cards = (call.card, *call.obstacles) if call.card else call.obstacles
        return (Line(f"{text} In the way: {troubles}.", Kind.DETAIL, cards=cards),)


def _described(turn: Turn[State], call: Call, *, lasting: bool = False) -> Call:
    def line(table: ContentTable[ContentLine]) -> str:
        return dealing.draw(turn, Cue(table, tags=(call.incident, call.district)), lasting=lasting).text

    crew = {character.type for character in turn.state.crew}
    return replace(call, scene=line(SCENES), angles=tuple((kind, line(JOBS[kind])) for kind in JOBS if kind in crew))


def lay_out(turn: Turn[State], incident: str, district: Suit, card: Card | None = None) -> None:
    """Put a call on the table, with its reward beneath and its obstacles on top."""
    reward = draw(turn)
    obstacles = tuple(draw(turn) for _ in range(2 if district is Suit.DIAMONDS else 1))
    call = Call(turn.state.last_call + 1, incident, district, card, obstacles)
    if card:
        call = _described(turn, call)
    turn.emit(CallDealt(call, turn.state.place(district), reward))


def deal(turn: Turn[State], calls: int, unlike: Card | None = None) -> None:
    for card in [draw(turn, unlike) for _ in range(calls)]:
        lay_out(turn, dealing.stand_in(turn.state, PRINTED, turn.state.rules.incidents[card.rank - 1]), card.suit, card)


class CallAnswered(CarEvent, frozen=True, tag="call_answered"):
    job: Job
    title: str
    angle: str  # what it is to the driver's type, where that is not the printed incident
    scene: str = ""  # for history; the log has told it with the deal

    def changes(self, occupant: Character) -> dict[str, Any]:
        return {"job": self.job} if occupant.id == self.car[0].id else {}

    def tell(self) -> tuple[Line, ...]:
        text = f"{self.they('answers', 'answer')} a call. {self.title}"
        return (Line(sentence(f"{text}: {mid_sentence(self.angle)}" if self.angle else text)),)


class AnswerCall(Decision, frozen=True, tag="answer_call"):
    call: int
    drive_on: bool = True

    is_open = staticmethod(cars.is_free)

    def answer(self, turn: Turn[State], character: Character) -> None:
        city = turn.state
        call = call_in(city, self.call)
        event = event_for(city, call, character)
        job = Job(call.number, call.obstacles)
        angle = "" if event == call.incident else event
        turn.emit(CallAnswered(car(city, character), job, title(city, call), angle, scene_of(city, call)))
        set_pace(turn, character, self.drive_on)
        drive_on(turn, character.id)


class RoundPassed(CharacterEvent, frozen=True, tag="round_passed"):
    place: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"done": True}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} lets the scanner talk, and stays in {self.place}."),)


class Pass(Decision, frozen=True, tag="pass"):
    is_open = staticmethod(cars.is_free)

    def answer(self, turn: Turn[State], character: Character) -> None:
        cars.leave(turn, character)
        turn.emit(RoundPassed(character.who, turn.state.place(found(character.district, STALE))))


class CallWithdrawn(GameEvent[State], frozen=True, tag="call_withdrawn"):
    final = True  # it rests on the deal, so it cannot outlive an undo as the other safety tools do
    call: int
    freed: tuple[Who, ...]  # they were on it, and have their round back

    def apply(self, state: State) -> State:
        freed = (state.characters[who.id] for who in self.freed)
        state = changed(
            state, *(replace(one, job=None, roll=None, stakes=(), decision=one.decision + 1) for one in freed)
        )
        return replace(
            state,
            calls={number: call for number, call in state.calls.items() if number != self.call},
            face_down={number: card for number, card in state.face_down.items() if number != self.call},
        )

    def tell(self) -> tuple[Line, ...]:
        text = "Someone asked for a call to be redrawn, and it is gone."
        return (Line(f"{text} {listed(self.freed)} may choose again." if self.freed else text, Kind.TABLE),)


class RedrawCall(Command, frozen=True, tag="redraw_call"):
    access = Access.SEATED
    anonymous = while_paused = True
    call: int

    def decide(self, turn: Turn[State]) -> None:
        city = turn.state
        call = call_in(city, self.call)
        freed = tuple(who for driver in drivers_on(city, call) for who in car(city, driver))
        cards = (*([call.card] if call.card else []), call.reward or city.face_down[call.number], *call.obstacles)
        turn.emit(CallWithdrawn(call.number, freed), CardsDiscarded(cards))
        deal(turn, 1, unlike=call.card)


def drivers_on(city: City, call: Call) -> tuple[Character, ...]:
    return tuple(one for one in city.crew if one.job and one.job.call == call.number)


class CallRetold(GameEvent[State], frozen=True, tag="call_retold"):
    lasting = True
    call: int
    title: str
    scene: str
    angles: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> State:
        if not (call := state.calls.get(self.call)):  # its deal has been undone
            return state
        return replace(state, calls=state.calls | {self.call: replace(call, scene=self.scene, angles=self.angles)})

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"The scanner corrects itself. {sentence(self.title)} {self.scene}".strip(), Kind.DETAIL),)


def _retellable(city: City) -> tuple[Call, ...]:
    """Those with details that nobody has played yet."""
    taken = {number for one in city.characters.values() for number in (one.attended, one.job and one.job.call)}
    return tuple(call for call in city.calls.values() if call.scene and call.number not in taken)


class RetellCalls(Command, frozen=True, tag="retell_calls"):
    """Deals other details and jobs. The cards stay, so it gains nobody anything."""

    access = Access.PLAYER
    scenes: tuple[str, ...]  # that were on offer, so that a double tap deals once

    def decide(self, turn: Turn[State]) -> None:
        calls = _retellable(turn.state)
        require(calls and self.scenes == tuple(call.scene for call in calls), STALE)
        for call in calls:
            retold = _described(turn, call, lasting=True)
            turn.emit(CallRetold(call.number, title(turn.state, call), retold.scene, retold.angles))


class MetAtCall(CharacterEvent, frozen=True, tag="met_at_call"):
    name: str
    title: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"met": character.met + 1}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} meets {isolated(self.name)} ({self.title})."),)


class MeetAtCall(Command, frozen=True, tag="meet_at_call"):
    access = Access.CHARACTER
    character: int
    call: int
    name: Name
    met: int = 0

    def decide(self, turn: Turn[State]) -> None:
        require(self.met == turn.state.characters[self.character].met, STALE)
        name = one_line(self.name)
        require(name, "Give them a name.")
        require_room(turn.table, name)
        who, where = turn.state.characters[self.character].who, title(turn.state, call_in(turn.state, self.call))
        turn.emit(MetAtCall(who, name, where))
        meet(turn, name, f"{where}, night {turn.state.night}", who)


def _too_far(character: Character, aim: Target, tests: int) -> bool:
    """Whether a long drive is likely to bring a condition that this Dawn could not shed."""
    expected = sum(character.conditions.values()) + tests * poles.ways(aim)[0] / 36
    return tests > 2 and expected >= most_buy_offs(character.number)


def offer(city: City, character: Character, district: Suit) -> Offer:
    at = character.at

    def button(call: Call) -> Button:
        event = event_for(city, call, character)
        facts = [count(tests_to(call, district), "test") + " away", count(len(call.obstacles), "obstacle")]
        price = f"In {city.place(call.district)}: {', '.join(facts + ['pays double'] * call.pays_double)}."
        scene = scene_of(city, call)
        shown = (PRINTED, call.incident), (SCENES, scene), (JOBS.get(character.type, PRINTED), event)
        veils = (dealing.veil(city, table, text) for table, text in shown)
        return Button(
            call.incident if event == call.incident else f"{call.incident}: {mid_sentence(event)}",
            AnswerCall(*at, call.number, not character.stops),
            " ".join(filter(None, (scene, price, next(filter(None, veils), "")))),
        )

    nearest_first = sorted(city.calls.values(), key=lambda call: (tests_to(call, district), not call.pays_double))
    aim = poles.target(city.rules, Pole.DRIVE, character.number)
    text = f"Each Drive test on the way risks a condition and one more obstacle: {poles.odds(aim)}."
    if riders := city.riders(character):
        text += f" Riding with you: {listed(rider.who for rider in riders)}."
    answers, distances = tuple(map(button, nearest_first)), [tests_to(call, district) for call in nearest_first]
    stay = Button("Pass", Pass(*at), "Stay put, and risk nothing", tone="quiet")
    stays = bool(distances) and _too_far(character, aim, distances[0])
    buttons = (stay, *answers) if stays else (*answers, stay)
    if scenes := tuple(call.scene for call in _retellable(city)):
        buttons += (Button("Other details", RetellCalls(scenes), tone="another"),)
    return Offer(
        key("calls", character),
        buttons,
        _TITLES[city.stage],
        text,
        pace_fields(max(distances, default=0)) if character.stops and not stays else (),
        rule="calls",
        among_equals=True,
    )


def meeting_offers(city: City, character: Character) -> tuple[Offer, ...]:
    if not city.calls:
        return ()
    buttons = tuple(
        Button(title(city, call), MeetAtCall(character.id, call.number, "A bystander", character.met))
        for call in city.calls.values()
    )
    text = "They join the campaign's people, linked to the call that you pick."
    fields = (Field("name", "Their name"),)
    return (Offer(f"meet-{character.id}", buttons, "Name someone at a call", text, fields, folded=True),)


def redraw_offers(city: City) -> tuple[Offer, ...]:
    buttons = tuple(Button(f"Redraw: {title(city, call)}", RedrawCall(call.number)) for call in city.calls.values())
    text = "A different incident takes its place. Nobody is told who asked."
    return (Offer("redraw", buttons, "Redraw a call", text, rule="safety"),) if buttons else ()
