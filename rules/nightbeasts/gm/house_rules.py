"""The settings of a campaign, and its own table of Powers."""

from typing import Literal

from msgspec.structs import replace

from rules.engine.events import GameEvent
from rules.kit.house_rules import OwnTable, Switch
from rules.nightbeasts.content import POWERS
from rules.nightbeasts.state import State


class SettingChanged(GameEvent[State], frozen=True, tag="setting_changed"):
    setting: Literal["choose_powers", "one_per_sleep"]
    on: bool

    def apply(self, state: State) -> State:
        return replace(state, house_rules=replace(state.house_rules, **{self.setting: self.on}))


class PowersTableSet(GameEvent[State], frozen=True, tag="powers_table_set"):
    powers: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, house_rules=replace(state.house_rules, powers=self.powers))


POWERS_TABLE = OwnTable(
    "powers",
    "Powers table",
    "Paste or edit 6 to 36 Powers, one a line, in d66 order. Beasts keep the Powers they have.",
    lambda turn, powers: turn.emit(PowersTableSet(powers)),
    noun="the Powers table",
    rule="powers",
    printed=POWERS,
    items="Powers",
    title="Powers",
    shortest=6,
    unique=True,
)
SETTINGS = (
    Switch(
        "choose_powers",
        "Powers",
        "How a new beast gets its Powers.",
        lambda turn, on: turn.emit(SettingChanged("choose_powers", on)),
        noun="a new beast's Powers",
        rule="creation",
        ways=("rolled", "chosen"),
        buttons=("Roll Powers", "Let players choose Powers"),
    ),
    Switch(
        "one_per_sleep",
        "Sleep clears",
        "Beasts sleep at dawn, and the GM can grant sleep by night.",
        lambda turn, on: turn.emit(SettingChanged("one_per_sleep", on)),
        noun="what sleep clears",
        rule="healing",
        ways=("every condition", "one condition"),
        buttons=("Clear every condition", "Clear one a sleep"),
    ),
    POWERS_TABLE,
)
