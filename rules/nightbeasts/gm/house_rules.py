"""The settings of a campaign, and its own table of Powers."""

from collections import Counter
from functools import partial
from typing import Literal

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import require
from rules.engine.text import NAME_LIMIT, Document, Phrase, folded, isolated, listed
from rules.kit.pasted import pasted_list
from rules.nightbeasts.content import POWERS
from rules.nightbeasts.state import State, View
from rules.shared.corrections import REASON, log_correction

Setting = Literal["choose_powers", "one_per_sleep"]

# What it governs, then how it reads when off and when on.
_SETTINGS: dict[Setting, tuple[str, str, str]] = {
    "choose_powers": ("a new beast's Powers", "rolled", "chosen"),
    "one_per_sleep": ("what sleep clears", "every condition", "one condition"),
}


class SettingChanged(GameEvent[State], frozen=True, tag="setting_changed"):
    setting: Setting
    on: bool

    def apply(self, state: State) -> State:
        return replace(state, house_rules=replace(state.house_rules, **{self.setting: self.on}))


class ChangeSetting(Command, frozen=True, tag="change_setting"):
    access = Access.GM
    setting: Setting
    on: bool
    reason: Phrase = ""

    def decide(self, turn: Turn[State]) -> None:
        what, *ways = _SETTINGS[self.setting]
        log_correction(turn, what, ways[getattr(turn.state.house_rules, self.setting)], ways[self.on], self.reason)
        turn.emit(SettingChanged(self.setting, self.on))


class PowersTableSet(GameEvent[State], frozen=True, tag="powers_table_set"):
    powers: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, house_rules=replace(state.house_rules, powers=self.powers))


def require_powers_table(powers: tuple[str, ...]) -> None:
    require(len(powers) == len(POWERS), f"A d66 table has {len(POWERS)} Powers, and this one has {len(powers)}.")
    times = Counter(map(folded, powers))
    for power in powers:
        require(times[folded(power)] == 1, f"{isolated(power)} is on the list more than once.")


def _differences(shared: set[str], powers: tuple[str, ...]) -> str:
    if powers == POWERS:
        return "the printed one"
    own = [isolated(power) for power in powers if power not in shared]
    return f"one with {listed(own if len(own) <= 3 else [*own[:2], f'{len(own) - 2} more'])}" if own else "our own"


class SetPowersTable(Command, frozen=True, tag="set_powers_table"):
    access = Access.GM
    powers: Document
    reason: Phrase = ""

    def decide(self, turn: Turn[State]) -> None:
        before, after = turn.state.house_rules.powers, pasted_list(self.powers, len(POWERS), "Powers")
        for power in after:
            require(len(power) <= NAME_LIMIT, f"“{power[:30]}…” is longer than a Power's {NAME_LIMIT} characters.")
        require_powers_table(after)
        words = partial(_differences, set(before) & set(after))
        log_correction(turn, "the Powers table", before, after, self.reason, words=words)
        turn.emit(PowersTableSet(after))


def _setting_offer(view: View, setting: Setting, title: str, labels: tuple[str, str], rule: str) -> Offer:
    what, *ways = _SETTINGS[setting]
    on = getattr(view.house_rules, setting)
    button = Button(labels[not on], ChangeSetting(setting, not on))
    return Offer(f"setting-{rule}", (button,), title, f"{what[0].upper()}{what[1:]}: {ways[on]}.", rule=rule)


def house_rules(view: View) -> tuple[Section, ...]:
    powers = view.house_rules.powers
    settings = (
        _setting_offer(view, "choose_powers", "Powers", ("Roll Powers", "Let players choose Powers"), "creation"),
        _setting_offer(view, "one_per_sleep", "Sleep", ("Clear every condition", "Clear one a sleep"), "healing"),
    )
    tables = [
        Offer(
            f"powers-table-{int(powers == POWERS)}",
            (Button("Use this table", SetPowersTable("\n".join(powers))),),
            text="Paste or edit 36 Powers, one a line, in order from 11 to 66. Beasts keep the Powers they have.",
            fields=(Field("powers", "Powers table", "prose"), REASON),
            rule="powers",
        )
    ]
    if powers != POWERS:
        printed = Button("Go back to the printed table", SetPowersTable("\n".join(POWERS)), tone="quiet")
        tables.append(Offer("printed-powers", (printed,)))
    return (Section("settings", "Settings", settings), Section("powers", "Your own Powers", tuple(tables), folded=True))
