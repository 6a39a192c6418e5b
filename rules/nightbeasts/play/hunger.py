"""The Hunger roll, using a Power, and starving."""

from msgspec import Struct
from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.sheets import Status
from rules.core.story import Die, Kind, Line
from rules.core.text import Name, isolated, percent
from rules.engine.commands import Turn
from rules.engine.offers import Button, Offer
from rules.nightbeasts.beast import STARVATION, Beast
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.play.presence import become
from rules.nightbeasts.rolls import LastRoll, Result
from rules.nightbeasts.state import State


class HungerRoll(Struct, frozen=True):
    face: int
    before: int
    after: int

    @property
    def rose(self) -> bool:
        return self.after > self.before

    @property
    def risen_to(self) -> int:
        return self.after if self.rose else 0

    @property
    def die(self) -> Die:
        return Die(self.face, colour="red")

    @property
    def outcome(self) -> str:
        if not self.rose:
            return f"Hunger holds at {self.after}"
        return f"Hunger rises to {self.after}" + (", one from starving" if self.after == STARVATION - 1 else "")

    def __str__(self) -> str:
        return f"Hunger die {self.face} against Hunger {self.before}"


def hunger_roll(beast: Beast, face: int) -> HungerRoll:
    return HungerRoll(face, beast.hunger, beast.hunger + (face > beast.hunger))


def starve_if_spent(turn: Turn[State], character: int) -> None:
    beast = turn.state.beasts[character]
    if beast.hunger == STARVATION:
        become(turn, beast, Status.DEAD)


def on_the_brink(hunger: int) -> bool:
    return hunger == STARVATION - 1


def hunger_risk(hunger: int) -> str:
    return f"{percent(6 - hunger, 6)} to {'starve' if on_the_brink(hunger) else 'gain Hunger'}"


def last_warning(beast: Beast) -> str:
    """The confirmation asked before a Hunger roll that could kill, or nothing."""
    if not on_the_brink(beast.hunger):
        return ""
    return f"{beast.who} is at Hunger 5, and starves to death if the Hunger die shows 6. Roll it?"


def require_power(beast: Beast, power: str) -> None:
    require(power in beast.power_names, f"{beast.who} does not have that Power.")


class HungerRolled(BeastRoll, frozen=True):
    """A move whose only die is the Hunger die."""

    roll: HungerRoll

    def change(self, beast: Beast) -> Beast:
        return replace(beast, hunger=self.roll.after)

    def numbers(self) -> Line:
        return Line(f"{self.roll}.", Kind.ROLL, (self.roll.die,))


class PowerUsed(HungerRolled, frozen=True, tag="power_used"):
    power: str

    def remembered(self) -> LastRoll:
        return LastRoll(self.who, Result.POWER, self.power, (self.roll.die,), hunger=self.roll.risen_to)

    def story(self) -> Line:
        text = f"{self.who} calls on {isolated(self.power)}. {self.roll.outcome}."
        return Line(text, tone="bad" if self.roll.after >= STARVATION - 1 else "")


class UsePower(BeastCommand, frozen=True, tag="use_power"):
    power: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = self.ready(turn.state)
        require_power(beast, self.power)
        turn.emit(PowerUsed(beast.who, hunger_roll(beast, turn.dice.die()), self.power))
        starve_if_spent(turn, beast.id)


def power_offer(beast: Beast) -> Offer:
    confirm = last_warning(beast)
    return Offer(
        f"powers-{beast.id}",
        tuple(Button(name, UsePower(beast.id, beast.moves, name), confirm=confirm) for name in beast.power_names),
        "Powers",
        f"With nothing else at stake: {hunger_risk(beast.hunger)}.",
        rule="hunger",
    )
