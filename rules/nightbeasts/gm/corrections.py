"""The GM's hand on a beast's sheet."""

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer, Section, by_name
from rules.engine.refusal import STALE, require
from rules.engine.sheets import FALLEN, Status
from rules.engine.text import Name, folded, isolated, listed, one_line
from rules.kit.piles import without
from rules.nightbeasts.beast import STARVATION, TOO_MANY_CONDITIONS, Age, Beast, Power
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.conditions import CONDITION, next_condition, remove_if_broken
from rules.nightbeasts.play.creation import AGES
from rules.nightbeasts.play.healing import require_condition
from rules.nightbeasts.play.hunger import require_power, starve_if_spent
from rules.nightbeasts.play.presence import become, require_room
from rules.nightbeasts.play.stakes import BackedOut
from rules.nightbeasts.state import State, View
from rules.shared.corrections import REASON, Correction, correction_form, log_correction

POWER_LIMIT = 36


class SheetCorrected(BeastEvent, frozen=True, tag="beast_corrected"):
    """Holds the values that changed."""

    name: str | None = None
    age: Age | None = None
    hunger: int | None = None
    powers: tuple[Power, ...] | None = None
    conditions: tuple[str, ...] | None = None
    stunned: int | None = None
    killed: int | None = None

    def change(self, beast: Beast) -> Beast:
        values = {name: getattr(self, name) for name in self.__struct_fields__ if name != "who"}
        if self.name is not None:
            values["former_names"] = (*beast.former_names, beast.name)
        beast = replace(beast, **{name: value for name, value in values.items() if value is not None})
        return replace(beast, rested=beast.rested and bool(beast.conditions))


class BeastCorrection(Correction, frozen=True, kw_only=True):
    beast: int

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        raise NotImplementedError

    def decide(self, turn: Turn[State]) -> None:
        self.correct(turn, turn.state.beast(self.beast))


def _require_standing(beast: Beast) -> None:
    require(beast.status not in FALLEN, f"{beast.who} is {beast.status}. Restore them first.")


def _set_hunger(turn: Turn[State], beast: Beast, hunger: int, reason: str) -> None:
    log_correction(turn, "Hunger", beast.hunger, hunger, reason, beast.who)
    turn.emit(SheetCorrected(beast.who, hunger=hunger))


def _set_conditions(turn: Turn[State], beast: Beast, conditions: tuple[str, ...], reason: str) -> None:
    log_correction(turn, "conditions", beast.conditions, conditions, reason, beast.who, listed)
    turn.emit(SheetCorrected(beast.who, conditions=conditions))


class CorrectName(BeastCorrection, frozen=True, tag="correct_beast_name"):
    name: Name

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        name = one_line(self.name)
        require(name, "A beast needs a name.")
        require(turn.state.present(name) in (None, beast), "A beast of that name is already at the table.")
        log_correction(turn, "name", beast.name, name, self.reason, beast.who, isolated)
        turn.emit(SheetCorrected(beast.who, name=name))


class CorrectAge(BeastCorrection, frozen=True, tag="correct_age"):
    age: Age

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        hunger = max(beast.hunger, self.age.minimum_hunger)
        log_correction(turn, "age", beast.age, self.age, self.reason, beast.who)
        turn.emit(SheetCorrected(beast.who, age=self.age))
        if hunger != beast.hunger:
            _set_hunger(turn, beast, hunger, self.reason)


class CorrectHunger(BeastCorrection, frozen=True, tag="correct_hunger"):
    hunger: int

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        _require_standing(beast)
        minimum = beast.age.minimum_hunger
        require(minimum <= self.hunger <= STARVATION, f"A {beast.age} beast's Hunger runs from {minimum} to 6.")
        _set_hunger(turn, beast, self.hunger, self.reason)
        starve_if_spent(turn, beast.id)


class CorrectVictims(BeastCorrection, frozen=True, tag="correct_victims"):
    stunned: int
    killed: int

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        require(0 <= self.stunned < 1_000_000 and 0 <= self.killed < 1_000_000, "A tally runs from 0 to 999,999.")
        after = replace(beast, stunned=self.stunned, killed=self.killed)
        log_correction(turn, "victims", beast.tally, after.tally, self.reason, beast.who)
        turn.emit(SheetCorrected(beast.who, stunned=self.stunned, killed=self.killed))


class CorrectPowers(BeastCorrection, frozen=True, tag="correct_powers"):
    power: Name
    has: bool

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        if self.has:
            require(self.power, "Name the Power.")
            require(folded(self.power) not in map(folded, beast.power_names), f"{beast.who} already has that Power.")
            require(len(beast.powers) < POWER_LIMIT, f"A beast can have {POWER_LIMIT} Powers.")
            powers = (*beast.powers, Power(self.power))
        else:
            require_power(beast, self.power)
            powers = tuple(power for power in beast.powers if power.name != self.power)
        names = tuple(power.name for power in powers)
        log_correction(turn, "Powers", beast.power_names, names, self.reason, beast.who, listed)
        turn.emit(SheetCorrected(beast.who, powers=powers))
        if beast.stakes and beast.stakes.power == self.power:
            turn.emit(BackedOut(beast.who, beast.stakes.want, cause="lost power"))


class CorrectConditions(BeastCorrection, frozen=True, tag="correct_conditions"):
    held: int  # how many the beast had, since it can take one condition twice
    condition: Name
    has: bool

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        _require_standing(beast)
        require(self.held == len(beast.conditions), STALE)
        require(self.condition, "Name the condition.")
        if not self.has:
            require_condition(beast, self.condition)
        conditions = (*beast.conditions, self.condition) if self.has else without(beast.conditions, self.condition)
        _set_conditions(turn, beast, conditions, self.reason)
        remove_if_broken(turn, beast.id)


class RestoreBeast(BeastCorrection, frozen=True, tag="restore_beast"):
    """Back by one step: to Hunger 5, or without the third condition."""

    def correct(self, turn: Turn[State], beast: Beast) -> None:
        require(beast.status in FALLEN, f"{beast.who} is neither dead nor removed from play.")
        require_room(turn.state, beast.name)
        if beast.status is Status.DEAD:
            _set_hunger(turn, beast, STARVATION - 1, self.reason)
        else:
            _set_conditions(turn, beast, beast.conditions[: TOO_MANY_CONDITIONS - 1], self.reason)
        become(turn, beast, Status.PLAYING)


def _offer(title: str, command: BeastCorrection, *fields: Field, value: object = "") -> Offer:
    """The key holds the value being corrected, so that the form starts afresh when play changes it."""
    key = f"{'-'.join(title.lower().removeprefix('correct').split())}-{command.beast}-{value}"
    return correction_form(key, title, (Button(title, command),), *fields)


def _sheet_offers(view: View, beast: Beast) -> tuple[Offer, ...]:
    levels = range(beast.age.minimum_hunger, STARVATION + 1)
    hunger = Field("hunger", "Hunger", "radio", tuple(Choice(level, str(level)) for level in levels), "6 is death.")
    held, owned = len(beast.conditions), set(map(folded, beast.power_names))
    offers = [
        _offer("Correct Hunger", CorrectHunger(beast.hunger, beast=beast.id), hunger, value=beast.hunger),
        _offer("Add a condition", CorrectConditions(held, next_condition(beast), True, beast=beast.id), CONDITION),
    ]
    if beast.conditions:
        which = Field("condition", "Condition", "select", by_name(beast.conditions))
        offers.append(
            _offer("Remove a condition", CorrectConditions(held, beast.conditions[0], False, beast=beast.id), which)
        )
    if len(beast.powers) < POWER_LIMIT:
        others = tuple(power for power in view.house_rules.powers if folded(power) not in owned)
        which = Field("power", "Power", choices=by_name(others))
        offers.append(_offer("Give a Power", CorrectPowers(others[0], True, beast=beast.id), which, value=len(owned)))
    if beast.powers:
        which = Field("power", "Power", "select", by_name(beast.power_names))
        offers.append(_offer("Remove a Power", CorrectPowers(beast.powers[0].name, False, beast=beast.id), which))
    tally = Field("stunned", "Stunned", "number"), Field("killed", "Killed", "number")
    return (
        *offers,
        _offer("Correct the age", CorrectAge(beast.age, beast=beast.id), Field("age", "Age", "radio", AGES)),
        _offer("Correct the name", CorrectName(beast.name, beast=beast.id), Field("name", "Beast's name")),
        _offer(
            "Correct the victims",
            CorrectVictims(beast.stunned, beast.killed, beast=beast.id),
            *tally,
            value=beast.feedings,
        ),
    )


def corrections(view: View) -> tuple[Section, ...]:
    sections = [
        Section(f"correct-{beast.id}", beast.name, _sheet_offers(view, beast), folded=True)
        for beast in view.shown
        if beast.present
    ]
    fallen = [beast for beast in view.beasts.values() if beast.status in FALLEN]
    if fallen:
        choices = tuple(Choice(beast.id, f"{beast.name} ({beast.status})") for beast in reversed(fallen))
        restore = Offer(
            "restore-beast",
            (Button("Restore the beast", RestoreBeast(beast=fallen[-1].id)),),
            text="A removed beast comes back without its third condition, and a dead one at Hunger 5.",
            fields=(Field("beast", "Beast", "select", choices), REASON),
            rule="conditions",
        )
        sections.append(Section("fallen", "The fallen", (restore,)))
    return tuple(sections)
