"""The fields of a beast's sheet, and the GM's corrections to them."""

from collections.abc import Callable

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.sheets import FALLEN, SheetField, Status
from rules.core.text import Name, folded, listed, one_line
from rules.engine.commands import Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section, by_name
from rules.kit.dealing import allowed
from rules.kit.fields import ListField, NumberField, TextField
from rules.kit.relationships import named
from rules.nightbeasts.beast import STARVATION, TOO_MANY_CONDITIONS, Age, Beast, Power
from rules.nightbeasts.content import CONDITIONS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.conditions import remove_if_broken
from rules.nightbeasts.play.creation import AGES
from rules.nightbeasts.play.hunger import starve_if_spent
from rules.nightbeasts.play.presence import become, require_room
from rules.nightbeasts.play.stakes import BackedOut
from rules.nightbeasts.state import State, View
from rules.shared.corrections import REASON, Correction, log_correction

POWER_LIMIT = 36
_NEW_NAME = Field("name", "Comes back as (optional)", hint="A new name, if another beast has taken the old one.")


class SheetCorrected(BeastEvent, frozen=True, tag="beast_corrected"):
    """Holds the values that changed."""

    name: str | None = None
    age: Age | None = None
    hunger: int | None = None
    powers: tuple[Power, ...] | None = None
    conditions: tuple[str, ...] | None = None
    stunned: int | None = None
    killed: int | None = None

    def requoted(self, requote: Callable[[str], str]) -> Event:
        return replace(self, powers=self.powers and tuple(Power(one.name, requote(one.note)) for one in self.powers))

    def change(self, beast: Beast) -> Beast:
        values = {name: getattr(self, name) for name in self.__struct_fields__ if name != "who"}
        if self.name is not None:
            values["former_names"] = (*beast.former_names, beast.name)
        beast = replace(beast, **{name: value for name, value in values.items() if value is not None})
        return replace(beast, rested=beast.rested and bool(beast.conditions))


def _set_name(turn: Turn[State], beast: Beast, name: str) -> None:
    require(turn.state.present(name) in (None, beast), "A beast of that name is already at the table.")
    turn.emit(SheetCorrected(beast.who, name=name))


def _set_age(turn: Turn[State], beast: Beast, age: str) -> None:
    turn.emit(SheetCorrected(beast.who, age=Age(age)))
    if beast.hunger < (minimum := Age(age).minimum_hunger):
        log_correction(turn, "Hunger", beast.hunger, minimum, who=beast.who)
        _set_hunger(turn, beast, minimum)


def _set_hunger(turn: Turn[State], beast: Beast, hunger: int) -> None:
    turn.emit(SheetCorrected(beast.who, hunger=hunger))
    starve_if_spent(turn, beast.id)


def _set_powers(turn: Turn[State], beast: Beast, names: tuple[str, ...]) -> None:
    turn.emit(SheetCorrected(beast.who, powers=tuple(named(beast.powers, name) or Power(name) for name in names)))
    if beast.stakes and beast.stakes.power not in ("", *names):
        turn.emit(BackedOut(beast.who, beast.stakes.want, cause="lost power", keeps=True))


def _set_conditions(turn: Turn[State], beast: Beast, conditions: tuple[str, ...]) -> None:
    turn.emit(SheetCorrected(beast.who, conditions=conditions))
    remove_if_broken(turn, beast.id)


def _others(names: tuple[str, ...], held: tuple[str, ...]) -> tuple[Choice, ...]:
    taken = set(map(folded, held))
    return by_name(name for name in names if folded(name) not in taken)


FIELDS: tuple[SheetField[Beast], ...] = (
    TextField("age", "Age", choices=lambda view, beast: AGES, store=_set_age),
    NumberField(
        "hunger",
        "Hunger",
        bounds=range(1, STARVATION + 1),
        chart="Hunger over time",
        noun="Hunger",
        choices=lambda view, beast: tuple(Choice(n, str(n)) for n in range(beast.age.minimum_hunger, STARVATION + 1)),
        hint="6 is death.",
        store=_set_hunger,
    ),
    SheetField("minimum_hunger", "Minimum Hunger", lambda beast: beast.age.minimum_hunger),
    ListField(
        "powers",
        "Powers",
        lambda beast: tuple(f"{power.name} ({power.note})" if power.note else power.name for power in beast.powers),
        read_items=lambda beast: beast.power_names,
        noun="Powers",
        one="a Power",
        limit=POWER_LIMIT,
        unique=True,
        choices=lambda view, beast: _others(view.house_rules.powers, beast.power_names),
        store=_set_powers,
    ),
    ListField(
        "conditions",
        "Conditions",
        one="a condition",
        choices=lambda view, beast: _others(allowed(view, CONDITIONS), beast.conditions),
        store=_set_conditions,
    ),
    NumberField("stunned", "Victims stunned", store=lambda turn, b, n: turn.emit(SheetCorrected(b.who, stunned=n))),
    NumberField("killed", "Victims killed", store=lambda turn, b, n: turn.emit(SheetCorrected(b.who, killed=n))),
    SheetField(
        "victims",
        "Latest victims",
        lambda beast: tuple(f"{one.name} ({'dead' if one.dead else 'stunned'})" for one in reversed(beast.victims)),
        recent=True,
    ),
    TextField("name", "Name", heading=True, store=_set_name),
)


class RestoreBeast(Correction, frozen=True, tag="restore_beast"):
    """Back by one step: to Hunger 5, or without the third condition."""

    beast: int
    name: Name = ""  # a new one, if another beast has taken its own

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.beast)
        require(beast.status in FALLEN, f"{beast.who} is neither dead nor removed from play.")
        name = one_line(self.name) or beast.name
        require_room(turn.state, name, "Give this one a new name under “Comes back as”.")
        if name != beast.name:
            log_correction(turn, "name", beast.name, name, self.reason, beast.who)
            _set_name(turn, beast, name)
            beast = turn.state.beast(beast.id)
        if beast.status is Status.DEAD:
            log_correction(turn, "Hunger", beast.hunger, STARVATION - 1, self.reason, beast.who)
            _set_hunger(turn, beast, STARVATION - 1)
        else:
            conditions = beast.conditions[: TOO_MANY_CONDITIONS - 1]
            log_correction(turn, "conditions", beast.conditions, conditions, self.reason, beast.who, listed)
            _set_conditions(turn, beast, conditions)
        become(turn, beast, Status.PLAYING)


def fallen_sections(view: View) -> tuple[Section, ...]:
    fallen = [beast for beast in reversed(view.beasts.values()) if beast.status in FALLEN]
    if not fallen:
        return ()
    choices = tuple(Choice(beast.id, f"{beast.name} ({beast.status})") for beast in fallen)
    restore = Offer(
        "restore-beast",
        (Button("Restore the beast", RestoreBeast(fallen[0].id)),),
        text="A removed beast comes back without its third condition, and a dead one at Hunger 5.",
        fields=(Field("beast", "Beast", "select", choices), _NEW_NAME, REASON),
        rule="conditions",
    )
    return (Section("fallen", "The fallen", (restore,)),)
