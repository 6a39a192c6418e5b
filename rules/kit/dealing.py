"""Dealing lines from content tables: no repeats until a table runs out, and nothing that is lined out.

A game lists the suggestions that are on offer as cues. After each move, `settle` deals a line to each new cue. The
order comes from the campaign's seed, so dealing uses none of a move's dice and does not stop a player undoing it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from math import log
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from rules.core.dealer import Dealer, Dealing, Holding, with_dealer
from rules.core.refusal import STALE, found, require
from rules.core.table import Table
from rules.core.text import capitalised, folded, isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button
from rules.kit.content import PLACEHOLDER, ContentTable, Indexed, L, luck
from rules.kit.declared import game_of
from rules.kit.piles import without
from rules.shared.themes import Subject, crossed, subject, veil_mark

GM = 0  # as a holder
# A line with tags or placeholders fits few moments, so it is this much likelier in one that it does fit.
APT = 3
# Keys kept for one table. Only a table that is rewritten again and again reaches it.
REMEMBERED = 1_000

Fills = Mapping[str, Sequence[str]]


class Cue(Struct, Generic[L], frozen=True):
    """A call for one line."""

    table: ContentTable[L]
    holder: int = GM  # or a character, or minus a seat
    moment: int | str = ""  # the line stays for as long as this does
    tags: Collection[str] = ()
    # What each placeholder could be. Most lines stay without it, so a function for it is called only when need be.
    fills: Fills | Callable[[], Fills] = {}
    anyone: bool = False  # whether any player may ask for another

    @property
    def slot(self) -> str:
        return _slot(self.table, self.holder)

    @property
    def choices(self) -> Fills:
        return self.fills() if callable(self.fills) else self.fills


def _slot(table: ContentTable[Any], holder: int) -> str:
    """A stored name."""
    return f"{table.name}/{holder}/0"


class Dealt(Struct, Generic[L], frozen=True):
    slot: str
    key: str  # empty, like the text, if every line is lined out
    line: L
    fills: dict[str, str] = {}
    veil: str = ""  # a sentence to show beside it, if it is veiled

    @property
    def text(self) -> str:
        return self.fill(self.line.text)

    def fill(self, text: str) -> str:
        def filled(match: re.Match[str]) -> str:
            value, before = self.fills.get(match[1], match[0]), text[: match.start()]
            opens = not before or before.endswith((". ", "! ", "? "))
            return isolated(capitalised(value) if opens else value)

        return PLACEHOLDER.sub(filled, text) if self.fills else text


class Shuffled(Event, frozen=True, tag="content_shuffled"):
    lasting = True
    seed: int

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, play=with_dealer(table.play, seed=self.seed))


class LinesDealt(Event, frozen=True, tag="lines_dealt", omit_defaults=True):
    """Tells nothing: the game's own event stores the words of a line that is taken."""

    held: dict[str, Holding | None] = {}  # by slot; None empties it
    drawn: dict[str, str] = {}  # by table, a key that nobody goes on holding
    lasting: bool = False

    def confined(self) -> bool:
        return True

    def requoted(self, requote: Callable[[str], str]) -> Event:
        """A thread is the one filling that is someone's words, and not a name."""
        refilled = {
            slot: replace(holding, fills=holding.fills | {"thread": requote(holding.fills["thread"])})
            for slot, holding in self.held.items()
            if holding and "thread" in holding.fills
        }
        return replace(self, held=self.held | refilled)

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        dealer: Dealer = table.play.dealer
        dealt = dict(dealer.dealt)
        keys = [(slot.partition("/")[0], holding.key) for slot, holding in self.held.items() if holding]
        for name, key in (*keys, *self.drawn.items()):
            dealt[name] = (*without(dealt.get(name, ()), key), key)[-REMEMBERED:]
        held = {slot: holding for slot, holding in (dealer.held | self.held).items() if holding}
        return replace(table, play=with_dealer(table.play, dealt=dealt, held=held))


def _mark(dealer: Dealer, *subjects: Subject) -> str:
    return veil_mark(next(filter(None, (crossed(dealer.veils, each) for each in subjects)), ""))


def _subjects(entry: Indexed[Any], holding: Holding) -> list[Subject]:
    return [entry.subject, *map(subject, holding.fills.values())]


def _entry(dealer: Dealer, table: ContentTable[L], holding: Holding) -> Indexed[L] | None:
    """Nothing, if the line has left its table or has been lined out."""
    entry = table.in_force(dealer).get(holding.key)
    if not entry or not entry.placeholders.issubset(holding.fills):
        return None
    lined_out = dealer.lines and any(crossed(dealer.lines, each) for each in _subjects(entry, holding))
    return None if lined_out else entry


def _shown(dealer: Dealer, table: ContentTable[L], slot: str, holding: Holding | None) -> Dealt[L] | None:
    if not holding or not (entry := _entry(dealer, table, holding)):
        return None
    veil = _mark(dealer, *_subjects(entry, holding)) if dealer.veils else ""
    return Dealt(slot, entry.key, entry.line, holding.fills, veil)


def _usable(dealer: Dealer, values: Iterable[str]) -> list[str]:
    return [value for value in values if value and not (dealer.lines and crossed(dealer.lines, subject(value)))]


def _next(dealer: Dealer, cue: Cue[Any]) -> Holding | None:
    """A line that fits: one never dealt, or else one of those dealt longest ago."""
    name, tags = cue.table.name, frozenset(map(folded, cue.tags))
    fills = {placeholder: usable for placeholder, values in cue.choices.items() if (usable := _usable(dealer, values))}
    fitting = cue.table.fitting(dealer, tags, frozenset(fills))
    siblings = f"{name}/"
    taken = {holding.key for slot, holding in dealer.held.items() if slot.startswith(siblings)}
    free = fitting.keys() - taken or set(fitting)
    dealt = dealer.dealt.get(name, ())
    if not (pool := free.difference(dealt)):
        stale = [key for key in dealt if key in free]
        pool = set(stale[: (len(stale) + 1) // 2])
    if not pool:
        return None
    salt = str(luck(f"{dealer.seed}, {cue.slot!r}", dealt))

    def wait(key: str) -> float:
        entry = fitting[key]
        weight: int = entry.line.weight * (APT if entry.when or entry.placeholders else 1)
        return -log(luck(salt, key)) / weight

    chosen = fitting[min(pool, key=wait)]
    values = {each: min(fills[each], key=partial(luck, salt)) for each in sorted(chosen.placeholders)}
    return Holding(chosen.key, str(cue.moment), values)


def _or_blank(dealer: Dealer, cue: Cue[L], holding: Holding | None) -> Dealt[L]:
    return _shown(dealer, cue.table, cue.slot, holding) or Dealt(cue.slot, "", cue.table.kind(text=""))


def held(view: Dealing, table: ContentTable[L], holder: int = GM) -> Dealt[L]:
    """The line on offer. Until the next move deals one, as after an upgrade, a plain line stands in."""
    dealer, slot = view.dealer, _slot(table, holder)
    if shown := _shown(dealer, table, slot, dealer.held.get(slot)):
        return shown
    cue = Cue(table, holder)
    return _or_blank(dealer, cue, _next(dealer, cue) if table.plain_texts(dealer) else None)


def draw(turn: Turn[Any], cue: Cue[L], *, lasting: bool = False) -> Dealt[L]:
    """Deals a line for this move to use at once."""
    dealer = turn.state.dealer
    if holding := _next(dealer, cue):
        turn.emit(LinesDealt(drawn={cue.table.name: holding.key}, lasting=lasting))
    return _or_blank(dealer, cue, holding)


def allowed(view: Dealing, table: ContentTable[Any]) -> tuple[str, ...]:
    return table.plain_texts(view.dealer)


def _about(table: ContentTable[Any], text: str) -> tuple[Subject, tuple[str, ...]]:
    """A text's subject and stand-ins, whether or not it is a line of the table."""
    line = next((line for line in table.lines if line.text == text), None)
    return (subject(text, line.themes), line.stand_ins) if line else (subject(text), ())


def stand_in(view: Dealing, table: ContentTable[Any], text: str) -> str:
    """The text, unless it is lined out: then the first of its stand-ins, or of the table's lines, that is not."""
    if not view.dealer.lines:
        return text
    about, stand_ins = _about(table, text)
    if not crossed(view.dealer.lines, about):
        return text
    others = (other for other in stand_ins if not crossed(view.dealer.lines, subject(other)))
    return next(others, "") or next(iter(allowed(view, table)), "Something else")


def veil(view: Dealing, table: ContentTable[Any], text: str) -> str:
    """The sentence to show beside a text if it is veiled, or ""."""
    return _mark(view.dealer, _about(table, text)[0]) if view.dealer.veils else ""


def _stays(dealer: Dealer, cue: Cue[Any], holding: Holding) -> bool:
    if holding.moment != str(cue.moment) or not _entry(dealer, cue.table, holding):
        return False
    if not holding.fills:
        return True
    choices = cue.choices
    return all(value in choices.get(name, ()) for name, value in holding.fills.items())


def settle(turn: Turn[Any], cues: Iterable[Cue[Any]]) -> None:
    """Deals to each cue that lacks a line, and takes back the lines of cues that have gone."""
    if not turn.state.dealer.seed:
        turn.emit(Shuffled(turn.dice.seed()))
    table, slots = turn.table, {cue.slot: cue for cue in cues}
    changes: dict[str, Holding | None] = {slot: None for slot in table.play.dealer.held if slot not in slots}
    for slot, cue in slots.items():
        dealer = table.play.dealer
        had = dealer.held.get(slot)
        if not (had and _stays(dealer, cue, had)) and ((holding := _next(dealer, cue)) or had):
            changes[slot] = holding
            table = LinesDealt({slot: holding}).apply_to(table)
    if changes:
        # Undone with the move that called for it, and never a thing to undo by itself.
        turn.emit(LinesDealt(changes, lasting=all(event.lasting for event in turn.events)))


class Another(Command, frozen=True, tag="another"):
    access = Access.PLAYER
    slots: tuple[str, ...]
    keys: tuple[str, ...]  # of the lines that were on offer, so that a double tap deals once

    def decide(self, turn: Turn[Any]) -> None:
        cues, actor = {cue.slot: cue for cue in game_of(turn).all_cues(turn.table)}, turn.actor
        require(len(self.slots) == len(set(self.slots)) == len(self.keys), STALE)
        for slot, key in zip(self.slots, self.keys, strict=True):
            cue, dealer = found(cues.get(slot), STALE), turn.state.dealer
            own = cue.anyone or actor.is_gm or cue.holder in (*actor.characters, -actor.seat)
            require(own, "That suggestion is someone else's.")
            shown = _shown(dealer, cue.table, slot, dealer.held.get(slot))
            require(not shown or shown.key == key, STALE)
            turn.emit(LinesDealt({slot: _next(dealer, cue)}, lasting=True))


def another(*dealt: Dealt[Any], label: str = "Another") -> Button:
    """Swaps these suggestions for new ones, and leaves nothing in the log."""
    return Button(
        label, Another(tuple([each.slot for each in dealt]), tuple([each.key for each in dealt])), tone="another"
    )
