"""Making a beast."""

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.dice import Dice
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.engine.refusal import STALE, require
from rules.engine.story import Die, Kind, Line, Who
from rules.engine.table import Actor
from rules.engine.text import Name, Phrase, isolated, listed
from rules.kit.suggesting import suggestion, unused
from rules.nightbeasts.beast import Age, Beast, Power
from rules.nightbeasts.content import BEAST_NAMES
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.hunger import require_power
from rules.nightbeasts.play.presence import require_room
from rules.nightbeasts.state import State, View
from rules.shared.seating.cast import claim

AGES = tuple(Choice(age, age, f"{age.powers} Powers, minimum Hunger {age.minimum_hunger}") for age in Age)


class PowerRoll(Struct, frozen=True):
    tens: int
    units: int
    power: str
    duplicate: bool = False

    def line(self) -> Line:
        dice = tuple(Die(face, mark="dropped" if self.duplicate else "") for face in (self.tens, self.units))
        again = " a second time, so it is rolled again" if self.duplicate else ""
        return Line(f"{self.tens}{self.units} is {isolated(self.power)}{again}.", Kind.ROLL, dice)


def roll_powers(dice: Dice, table: tuple[str, ...], wanted: int, chosen: tuple[str, ...]) -> tuple[PowerRoll, ...]:
    held, rolls = set(chosen), []
    while len(held) < wanted:
        tens, units = dice.roll(2)
        power = table[(tens - 1) * 6 + units - 1]
        rolls.append(PowerRoll(tens, units, power, power in held))
        held.add(power)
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
    rolls = roll_powers(turn.dice, house_rules.powers, age.powers, chosen)
    turn.emit(BeastMade(who, age, age.minimum_hunger, (*chosen, *(roll.power for roll in rolls if not roll.duplicate))))
    if rolls:
        turn.emit(PowersRolled(who, rolls))
    return who


class MakeBeast(Command, frozen=True, tag="make_beast"):
    access = Access.PLAYER
    had: int  # how many characters the seat has had, so that a double tap makes one beast
    name: Name
    age: Age = Age.FRESH
    powers: tuple[Name, ...] = ()

    def decide(self, turn: Turn[State]) -> None:
        require(self.had == len(turn.actor.characters), STALE)
        make_beast(turn, self.name, self.age, self.powers)


def unused_name(view: View, actor: Actor) -> str:
    """Each seat is suggested a different name, so that two who make a beast at once do not clash."""
    name = suggestion(BEAST_NAMES, actor.seat - 1 + 7 * len(actor.characters))
    return unused((name,), 0, (beast.name for beast in view.beasts.values()))


def powers_field(view: View) -> tuple[Field, ...]:
    if not view.house_rules.choose_powers:
        return ()
    choices = by_name(view.house_rules.powers)
    return (Field("powers", "Powers", "checks", choices, "Any that you leave unchosen are rolled."),)


def creation_offer(view: View, actor: Actor, key: str) -> Offer:
    had = len(actor.characters)
    label = "Wake the beast" if view.house_rules.choose_powers else "Roll Powers and wake"
    latest = view.beasts.get(max(actor.characters, default=0))
    loss = f"{latest.who} is {latest.status}, and stays in History. " if latest and not latest.present else ""
    return Offer(
        f"{key}-{had}",
        (Button(label, MakeBeast(had, unused_name(view, actor))),),
        "Make another beast" if had else "Make your beast",
        f"{loss}The older you are, the more Powers you have and the nearer you live to starving, at Hunger 6.",
        (Field("name", "Beast's name"), Field("age", "Age", "radio", AGES), *powers_field(view)),
        rule="creation",
    )


class PowerNoted(BeastEvent, frozen=True, tag="power_noted"):
    power: str
    note: str
    lasting: bool = False

    def apply(self, state: State) -> State:
        return super().apply(state) if self.who.id in state.beasts else state  # its making may have been undone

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
            fields=(Field("note", "How it looks, and what it can do"),),
            folded=True,
        )
        for place, power in enumerate(beast.powers)
    )
