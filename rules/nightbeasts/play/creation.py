"""Making a beast."""

from msgspec import Struct
from msgspec.structs import replace

from rules.core.dice import Dice
from rules.core.refusal import STALE, Refusal, require
from rules.core.story import Die, Kind, Line, Who
from rules.core.table import Actor
from rules.core.text import Name, Phrase, Prose, isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.game import Question
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.d66 import roll_d66
from rules.kit.dealing import another, held, stand_in
from rules.kit.suggesting import unused
from rules.nightbeasts.beast import Age, Beast, Power
from rules.nightbeasts.content import BEAST_NAMES, GLOSSES, POWER_LINES
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.hunger import require_power
from rules.nightbeasts.play.presence import require_room
from rules.nightbeasts.state import State, View
from rules.shared.profiles import BACKSTORY, LOOK, Introducing, creation_fields
from rules.shared.seating.cast import claim

QUESTIONS = (
    LOOK,
    Question("sire", "Sire", "Who made you, and are you on speaking terms?"),
    Question("haven", "Haven", "Where do you sleep out the day?"),
    replace(BACKSTORY, prompt="Who were you in life, and what do you miss?"),
)
AGES = tuple(Choice(age, age, f"{age.powers} Powers, minimum Hunger {age.minimum_hunger}") for age in Age)


class PowerRoll(Struct, frozen=True):
    tens: int
    units: int
    power: str
    duplicate: bool = False
    lined_out: bool = False

    @property
    def kept(self) -> bool:
        return not (self.duplicate or self.lined_out)

    def line(self) -> Line:
        dice = tuple(Die(face, mark="" if self.kept else "dropped") for face in (self.tens, self.units))
        if self.lined_out:
            return Line(
                f"{self.tens}{self.units} crosses one of the table's lines, so it is rolled again.", Kind.ROLL, dice
            )
        again = " a second time, so it is rolled again" if self.duplicate else ""
        return Line(f"{self.tens}{self.units} is {isolated(self.power)}{again}.", Kind.ROLL, dice)


def roll_powers(dice: Dice, view: View, wanted: int, chosen: tuple[str, ...]) -> tuple[PowerRoll, ...]:
    table = view.house_rules.powers
    barred = {power for power in table if stand_in(view, POWER_LINES, power) != power}
    if len(table) - len(barred) < wanted:
        raise Refusal("The table's lines leave too few Powers. The GM can list others under Dice, Tables.")
    known, rolls = set(chosen), []
    while len(known) < wanted:
        tens, units, power = roll_d66(dice, table)
        rolls.append(PowerRoll(tens, units, power, power in known, power in barred))
        known |= {power} - barred
    return tuple(rolls)


class BeastMade(GameEvent[State], frozen=True, tag="beast_made"):
    who: Who
    age: Age
    hunger: int
    powers: tuple[str, ...]

    def apply(self, state: State) -> State:
        powers = tuple(Power(name) for name in self.powers)
        return state.with_beasts(Beast(self.age, self.hunger, powers, id=self.who.id, name=self.who.name))

    def tell(self) -> tuple[Line, ...]:
        powers = listed(isolated(name) for name in self.powers)
        return (Line(f"{self.who} wakes: a {self.age} beast at Hunger {self.hunger}, with {powers}."),)


class PowersRolled(BeastEvent, frozen=True, tag="powers_rolled"):
    reveals = True
    rolls: tuple[PowerRoll, ...]

    def tell(self) -> tuple[Line, ...]:
        return tuple(roll.line() for roll in self.rolls)


def make_beast(turn: Turn[State], name: str, age: Age, chosen: tuple[str, ...]) -> Who:
    house_rules = turn.state.house_rules
    chosen = tuple(dict.fromkeys(chosen))
    require(house_rules.choose_powers or not chosen, "At this table Powers are rolled, not chosen.")
    require(set(chosen) <= set(house_rules.powers), "That Power is not on this table's list.")
    require(len(chosen) <= age.powers, f"A {age} beast has {age.powers} Powers, and {len(chosen)} are ticked.")
    require_room(turn.state, name)
    who = claim(turn, name)
    rolls = roll_powers(turn.dice, turn.state, age.powers, chosen)
    turn.emit(BeastMade(who, age, age.minimum_hunger, (*chosen, *(roll.power for roll in rolls if roll.kept))))
    if rolls:
        turn.emit(PowersRolled(who, rolls))
    return who


class MakeBeast(Introducing, frozen=True, tag="make_beast"):
    access = Access.PLAYER
    had: int  # how many characters the seat has had, so that a double tap makes one beast
    name: Name
    age: Age = Age.FRESH
    powers: tuple[Name, ...] = ()
    sire: Prose = ""
    haven: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        require(self.had == len(turn.actor.characters), STALE)
        self.introduce(turn, make_beast(turn, self.name, self.age, self.powers), QUESTIONS)


def powers_field(view: View) -> tuple[Field, ...]:
    if not view.house_rules.choose_powers:
        return ()
    choices = tuple(Choice(power, power, GLOSSES.get(power, "")) for power in view.house_rules.powers)
    return (Field("powers", "Powers", "checks", choices, "Any that you leave unchosen are rolled."),)


def creation_offer(view: View, actor: Actor, key: str) -> Offer:
    had = len(actor.characters)
    label = "Wake the beast" if view.house_rules.choose_powers else "Roll Powers and wake"
    latest = max((view.beasts[number] for number in actor.characters), key=lambda beast: beast.led, default=None)
    loss = f"{latest.who} is {latest.status}, and stays in History. " if latest and not latest.present else ""
    dealt = held(view, BEAST_NAMES, -actor.seat)
    name = unused((dealt.text or "Nameless",), 0, (beast.name for beast in view.beasts.values()))
    return Offer(
        f"{key}-{had}",
        (Button(label, MakeBeast(had, name)), another(dealt, label="Another name")),
        "Make another beast" if had else "Make your beast",
        f"{loss}The older you are, the more Powers you have and the nearer you live to starving, at Hunger 6.",
        (
            Field("name", "Beast's name"),
            Field("age", "Age", "radio", AGES),
            *powers_field(view),
            *creation_fields(QUESTIONS),
        ),
        rule="creation",
    )


class PowerNoted(BeastEvent, frozen=True, tag="power_noted"):
    written = {"note": ""}
    power: str
    note: str
    lasting: bool = False

    def change(self, beast: Beast) -> Beast:
        powers = (Power(self.power, self.note) if power.name == self.power else power for power in beast.powers)
        return replace(beast, powers=tuple(powers))

    def tell(self) -> tuple[Line, ...]:
        note = f": {self.note}" if self.note else " has no note now."
        return (Line(f"{self.who}'s {isolated(self.power)}{note}", Kind.DETAIL),)


class NotePower(Command, frozen=True, tag="note_power"):
    access = Access.CHARACTER
    character: int
    power: Name
    note: Phrase

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.character)
        require_power(beast, self.power)
        if Power(self.power, self.note) not in beast.powers:
            turn.emit(PowerNoted(beast.who, self.power, self.note, lasting=True))


def note_offers(beast: Beast) -> tuple[Offer, ...]:
    return tuple(
        Offer(
            f"power-note-{beast.id}-{place}",
            (Button("Save the note", NotePower(beast.id, power.name, power.note)),),
            f"Note on {isolated(power.name)}",
            GLOSSES.get(power.name, ""),
            fields=(Field("note", "How it looks, and what it can do"),),
            folded=True,
        )
        for place, power in enumerate(beast.powers)
    )
