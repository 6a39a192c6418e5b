"""Sunset: prepare the car, connect with people, and choose where to start."""

from typing import Any

from rules.core.cards import Suit
from rules.core.refusal import require
from rules.core.story import Kind, Line
from rules.core.text import Name, Prose, count, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.kit.dealing import another, held
from rules.kit.suggesting import unused
from rules.nightcrawl.content import GEAR, PEOPLE, mid_sentence
from rules.nightcrawl.decisions import CharacterEvent, Decision, key
from rules.nightcrawl.play import poles, relationships
from rules.nightcrawl.play.cash import spend
from rules.nightcrawl.state import ROAD, Character, City, Pole, Stage, Standing, State
from rules.shared.writing.prose import record_answer

PRICE = 1
TALK = "Where do you meet, and what is said?"
QUARTERS = dict(zip(ROAD, ("working class", "industrial", "nightlife and retail", "rich people"), strict=True))


def _at_home(city: City, character: Character) -> bool:
    return city.stage is Stage.SUNSET and not character.done and not character.owes_a_choice


def _pay_and_test(turn: Turn[State], character: Character, pole: Pole, purpose: str) -> int:
    spend(turn, character, PRICE)
    roll = poles.roll_test(turn, character, pole, purpose)
    poles.let_stand(turn, character, roll)
    return roll.successes


class Prepared(CharacterEvent, frozen=True, tag="prepared"):
    gear: int
    to_be_named: bool

    def changes(self, character: Character) -> dict[str, Any]:
        if self.to_be_named:
            return {"prepared": True, "gear_to_name": self.gear}
        return {"prepared": True, "gear": character.gear + ("",) * self.gear}

    def tell(self) -> tuple[Line, ...]:
        gains = count(self.gear, "gear re-roll") if self.gear else "nothing to show for it"
        return (Line(f"{self.who} spends {PRICE} cash on the car and has {gains}.", Kind.DETAIL),)


class Prepare(Decision, frozen=True, tag="prepare"):
    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return _at_home(city, character) and not (character.prepared and city.rules.once_a_night)

    def answer(self, turn: Turn[State], character: Character) -> None:
        gear = _pay_and_test(turn, character, Pole.DRIVE, "to prepare")
        turn.emit(Prepared(character.who, gear, turn.state.rules.hard_mode))


class GearNamed(CharacterEvent, frozen=True, tag="gear_named"):
    name: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"gear": (*character.gear, self.name), "gear_to_name": character.gear_to_name - 1}

    def tell(self) -> tuple[Line, ...]:
        return (Line(sentence(f"{self.who} packs gear: {mid_sentence(self.name)}"), Kind.DETAIL),)


class NameGear(Decision, frozen=True, tag="name_gear"):
    name: Name

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return character.gear_to_name > 0

    def answer(self, turn: Turn[State], character: Character) -> None:
        require(self.name, "In hard mode, gear needs a name.")
        turn.emit(GearNamed(character.who, self.name))


class Connected(CharacterEvent, frozen=True, tag="connected"):
    connections: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"connected": True, "connections": self.connections}

    def tell(self) -> tuple[Line, ...]:
        outcome = "someone picks up" if self.connections else "nobody picks up"
        return (Line(f"{self.who} spends {PRICE} cash ringing round, and {outcome}.", Kind.DETAIL),)


class Connect(Decision, frozen=True, tag="connect"):
    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return _at_home(city, character) and not (character.connected and city.rules.once_a_night)

    def answer(self, turn: Turn[State], character: Character) -> None:
        turn.emit(Connected(character.who, _pay_and_test(turn, character, Pole.BEING, "to connect")))


class ConnectionSpent(CharacterEvent, frozen=True, tag="connection_spent"):
    def changes(self, character: Character) -> dict[str, Any]:
        return {"connections": character.connections - 1}


class SpendConnection(Decision, frozen=True, tag="spend_connection"):
    name: Name
    new: bool
    talk: Prose = ""

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return character.connections > 0

    def answer(self, turn: Turn[State], character: Character) -> None:
        turn.emit(ConnectionSpent(character.who))
        (relationships.create if self.new else relationships.strengthen)(turn, character, self.name)
        record_answer(turn, character.who, TALK, self.talk)


class HeadedOut(CharacterEvent, frozen=True, tag="headed_out"):
    district: Suit
    place: str
    ends_sunset: bool  # false for someone who joins a Night already under way

    def changes(self, character: Character) -> dict[str, Any]:
        return {"district": self.district, "done": self.ends_sunset}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} starts the night in {self.place}."),)


class HeadOut(Decision, frozen=True, tag="head_out"):
    district: Suit

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        late = city.stage.is_night and character.district is None and not character.owes_a_choice
        return late or _at_home(city, character)

    def answer(self, turn: Turn[State], character: Character) -> None:
        city = turn.state
        turn.emit(HeadedOut(character.who, self.district, city.place(self.district), city.stage is Stage.SUNSET))


def district_field(city: City) -> Field:
    choices = tuple(Choice(suit.value, f"{suit.symbol} {city.place(suit)}", QUARTERS[suit]) for suit in ROAD)
    return Field("district", "District", "radio", choices)


def offers(city: City, character: Character) -> tuple[Offer, ...]:
    at = character.at
    fresh: list[Button] = []
    again: list[Button] = []
    for kind, pole, taken, label, gain in (
        (Prepare, Pole.DRIVE, character.prepared, "Prepare your car", "A re-roll for each success"),
        (Connect, Pole.BEING, character.connected, "Connect with people", "A relationship made or mended per success"),
    ):
        if kind.is_open(city, character) and character.cash >= PRICE:
            hint = f"{gain}. {pole}: {poles.odds(poles.target(city.rules, pole, character.number))}"
            (again if taken else fresh).append(Button(f"{label} again" if taken else label, kind(*at), hint))
    head_out = Offer(
        f"head-out-{character.id}-{city.night}",
        (Button("Head out", HeadOut(*at, Suit.CLUBS)),),
        "Skip to the street" if fresh else "Where do you start tonight?",
        f"The middle of the road is near everything. Calls in {city.place(Suit.DIAMONDS)} pay double.",
        (district_field(city),),
        rule="districts",
        folded=bool(fresh),
    )
    if not fresh and not again:
        return (head_out,)
    actions = Offer(
        key("sunset", character),
        (*fresh, *again),
        "Before the shift" if fresh else "Or spend more first",
        f"Each costs {PRICE} of your {character.cash} cash{', once a night' * city.rules.once_a_night}.",
        rule="sunset",
        fiction="There is an hour of light left. Does it go on the car, or on people?" if fresh else "",
        among_equals=True,
    )
    return (actions, head_out) if fresh else (head_out, actions)


def gear_offer(character: Character) -> Offer:
    name = unused(GEAR, character.id + character.decision, character.gear)
    return Offer(
        key("name-gear", character),
        (Button("Pack it", NameGear(*character.at, name)),),
        "Name your gear",
        "Hard mode: it re-rolls a die only where it would help.",
        (Field("name", "Gear", choices=by_name(GEAR)),),
        rule="gear",
    )


def connection_offers(city: City, character: Character) -> tuple[Offer, ...]:
    at = character.at
    left = f"{count(character.connections, 'success', 'successes')} to spend."
    mendable = tuple(one for one in relationships.living(character) if one.standing is not Standing.GOOD)
    dealt = held(city, PEOPLE, character.id)
    stranger = unused((dealt.text or "A stranger",), 0, (one.name for one in character.relationships))
    talk = Field("talk", TALK, "prose", fold=TALK)
    create = Offer(
        f"{key('create', character)}-{dealt.key}",
        (Button("Start a relationship", SpendConnection(*at, stranger, new=True)), another(dealt)),
        "Or meet someone new" if mendable else "Who picks up?",
        f"{left} A new relationship starts out tense.",
        (Field("name", "Their name"), talk),
        rule="relationships",
    )
    if not mendable:
        return (create,)
    worst = min(mendable, key=lambda one: one.standing is not Standing.BAD)
    strengthen = Offer(
        key("strengthen", character),
        (Button("Strengthen it", SpendConnection(*at, worst.name, new=False)),),
        "Who picks up?",
        f"{left} Each lifts a relationship a step: bad to tense, or tense to good.",
        (relationships.field("name", "Relationship", mendable), talk),
        rule="relationships",
    )
    return strengthen, create
