"""A campaign's house rules, with the forms and commands that change them. A change counts only from then on."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from rules.core.refusal import found, require
from rules.core.text import NAME_LIMIT, Document, folded, isolated, listed, shortened
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer, Section
from rules.kit.declared import game_of
from rules.kit.pasted import pasted_list, pasted_table
from rules.shared.corrections import REASON, Correction, log_correction

if TYPE_CHECKING:
    from rules.kit.game import KitGame

FEW = 4  # lines of a table that the log names in full


class HouseRule(Struct, frozen=True):
    key: str  # the attribute that holds it in the game's `rules_in_force`
    label: str
    text: str  # what it does
    store: Callable[[Turn[Any], Any], None]  # emits the game's events for a new value
    noun: str = ""  # what the log calls it, if not the default of its kind
    rule: str = ""  # an anchor on the game's rules page

    def offers(self, value: Any) -> Iterator[Offer]:
        raise NotImplementedError


class Switch(HouseRule, frozen=True):
    ways: tuple[str, str] = ("off", "on")
    buttons: tuple[str, str] | None = None  # that turn it off, and on

    def offers(self, value: bool) -> Iterator[Offer]:
        labels = self.buttons or [f"Turn {way} {self.label.lower()}" for way in self.ways]
        button = Button(labels[not value], SetSwitch(self.key, not value))
        yield Offer(f"setting-{self.key}", (button,), f"{self.label}: {self.ways[value]}", self.text, rule=self.rule)


class Amount(HouseRule, frozen=True):
    bounds: range = range(1_000_001)

    def offers(self, value: int) -> Iterator[Offer]:
        button = Button(f"Set the {self.label.lower()}", SetAmount(self.key, value))
        field = Field("amount", self.label, "number", hint=self.text)
        yield Offer(f"setting-{self.key}", (button,), fields=(field,), rule=self.rule)


class OwnTable(HouseRule, frozen=True, kw_only=True):
    """A list that a group pastes in place of a printed one that is looked up by card or die."""

    printed: tuple[str, ...]
    items: str  # "Powers"
    title: str  # in the list of tables
    button: str = "Use this table"
    unique: bool = False
    shortest: int = 0  # if the game's dice can serve a list shorter than the printed one

    def offers(self, value: tuple[str, ...]) -> Iterator[Offer]:
        button = Button(self.button, SetTable(self.key, "\n".join(value)))
        fields = Field("lines", self.label, "prose", hint=self.text), REASON
        yield Offer(f"table-{self.key}-{int(value == self.printed)}", (button,), fields=fields, rule=self.rule)
        if value != self.printed:
            back = SetTable(self.key, "\n".join(self.printed))
            yield Offer(f"printed-{self.key}", (Button("Go back to the printed table", back, tone="quiet"),))

    def read(self, text: str) -> tuple[str, ...]:
        if not self.shortest:
            return pasted_list(text, len(self.printed), self.items)
        lines = pasted_table(text, self.items).lines
        uneven = f"The {self.items} are all equally likely, so give them equal ranges or none."
        require(len({weight for _, weight in lines}) <= 1, uneven)
        return tuple(line for line, _ in lines)

    def check(self, lines: tuple[str, ...]) -> None:
        most = len(self.printed)
        needed = f"from {self.shortest} to {most}" if self.shortest else most
        require(
            (self.shortest or most) <= len(lines) <= most, f"There must be {needed} {self.items}, not {len(lines)}."
        )
        times = Counter(map(folded, lines))
        for line in lines:
            require(times[folded(line)] == 1 or not self.unique, f"{isolated(line)} is on the list more than once.")

    def words(self, unchanged: set[str], lines: tuple[str, ...]) -> str:
        if len(lines) <= FEW:
            return listed(map(isolated, lines))
        if lines == self.printed:
            return "the printed one"
        own = [isolated(line) for line in lines if line not in unchanged]
        named = own if len(own) < FEW else [*own[:2], f"{len(own) - 2} more"]
        return f"one with {listed(named)}" if own else "our own"


R = TypeVar("R", bound=HouseRule)


def _declared(turn: Turn[Any], kind: type[R], key: str) -> tuple[R, Any]:
    """A house rule of the game being played, and its present value."""
    game = game_of(turn)
    rule = next((rule for rule in game.settings if rule.key == key and isinstance(rule, kind)), None)
    return found(rule, "There is no such house rule."), getattr(game.rules_in_force(turn.state), key)


class SetSwitch(Correction, frozen=True, tag="set_switch"):
    key: str
    on: bool

    def decide(self, turn: Turn[Any]) -> None:
        rule, before = _declared(turn, Switch, self.key)
        log_correction(turn, rule.noun or f"“{rule.label}”", rule.ways[before], rule.ways[self.on], self.reason)
        rule.store(turn, self.on)


class SetAmount(Correction, frozen=True, tag="set_amount"):
    key: str
    amount: int

    def decide(self, turn: Turn[Any]) -> None:
        rule, before = _declared(turn, Amount, self.key)
        require(self.amount in rule.bounds, f"{rule.label} runs from {rule.bounds[0]:,} to {rule.bounds[-1]:,}.")
        log_correction(turn, rule.noun or f"the {rule.label.lower()}", before, self.amount, self.reason)
        rule.store(turn, self.amount)


class SetTable(Correction, frozen=True, tag="set_table"):
    key: str
    lines: Document

    def decide(self, turn: Turn[Any]) -> None:
        rule, before = _declared(turn, OwnTable, self.key)
        after = rule.read(self.lines)
        longest = max(after, key=len, default="")
        require(len(longest) <= NAME_LIMIT, f"“{shortened(longest, 30)}” is longer than {NAME_LIMIT} characters.")
        rule.check(after)
        words = partial(rule.words, set(before) & set(after))
        log_correction(turn, rule.noun or f"the {rule.items}", before, after, self.reason, words=words)
        rule.store(turn, after)


def sections(game: "KitGame[Any, Any, Any]", view: Any) -> tuple[Section, ...]:
    """The switches and amounts. Tables are changed where they are rolled."""
    rules = (rule for rule in game.settings if not isinstance(rule, OwnTable))
    offers = tuple(offer for rule in rules for offer in rule.offers(getattr(game.rules_in_force(view), rule.key)))
    return (Section("settings", "Settings", offers),) if offers else ()
