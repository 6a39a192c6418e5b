"""Choosing a table, and rolling on it openly or in secret."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rules.core.refusal import found, require
from rules.core.story import Audience, Kind, Line
from rules.core.table import Actor, Table
from rules.core.text import Phrase, isolated, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Choice, Field, Offer, Section
from rules.kit.content import PLACEHOLDER
from rules.kit.declared import game_of
from rules.kit.roll_tables.catalogue import NEW, catalogue
from rules.kit.roll_tables.editing import GONE, TableChosen
from rules.shared.themes import crossed, subject, veil_mark

if TYPE_CHECKING:
    from rules.kit.game import KitGame


def roll_lines(name: str, text: str, secret: bool) -> tuple[Line, ...]:
    """A GM's roll in the log. Of a secret one, players learn only that it was made."""
    if not secret:
        return (Line(text, Kind.ROLL),)
    return Line(f"{isolated(name)} rolls in secret.", Kind.ROLL), Line(text, Kind.ROLL, audience=Audience(gms=True))


class TableRolled(Event, frozen=True, tag="table_rolled"):
    lasting = reveals = True
    name: str
    title: str
    text: str
    secret: bool = False
    veil: str = ""  # the one that covers it

    def tell(self) -> tuple[Line, ...]:
        text = f"{isolated(self.name)} rolls on “{isolated(self.title)}”: {sentence(isolated(self.text))}"
        return roll_lines(self.name, f"{text} {veil_mark(self.veil)}".rstrip(), self.secret)


def _choose(turn: Turn[Any], table: str, editing: bool) -> None:
    if turn.table.chosen_tables.get(turn.actor.seat) != (table, editing):
        turn.emit(TableChosen(turn.actor.seat, table, editing))


class RollOnTable(Command, frozen=True, tag="roll_on_table"):
    access = Access.GM
    table: Phrase
    secret: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        listing = found(catalogue(game_of(turn), turn.table).get(self.table), GONE)
        lines = listing.lines()
        require(lines, "That table has no lines yet. Press Edit to write them.")
        open_lines = [line for line in lines if not crossed(turn.table.lines, subject(line.text, line.themes))]
        require(open_lines, "Everything on that table crosses one of the group's lines.")
        line = turn.dice.pick([line for line in open_lines for _ in range(line.weight)])
        text = PLACEHOLDER.sub(r"[\1]", line.text) if self.table.startswith("game-") else line.text
        veil = crossed(turn.table.veils, subject(line.text, line.themes))
        turn.emit(TableRolled(turn.actor.name, listing.title, text, self.secret, veil))
        chosen, editing = turn.table.chosen_tables.get(turn.actor.seat, ("", False))
        _choose(turn, self.table, editing and chosen == self.table)


class OpenTable(Command, frozen=True, tag="open_table"):
    access = Access.GM
    while_paused = True
    table: Phrase

    def decide(self, turn: Turn[Any]) -> None:
        require(self.table in catalogue(game_of(turn), turn.table), GONE)
        _choose(turn, self.table, editing=True)


class StartTable(Command, frozen=True, tag="start_table"):
    """Has no `table`, so that the list beside its button does not choose one."""

    access = Access.GM
    while_paused = True

    def decide(self, turn: Turn[Any]) -> None:
        _choose(turn, NEW, editing=True)


class CloseTable(Command, frozen=True, tag="close_table"):
    access = Access.GM
    while_paused = True

    def decide(self, turn: Turn[Any]) -> None:
        _choose(turn, turn.table.chosen_tables.get(turn.actor.seat, ("", False))[0], editing=False)


def section(game: KitGame[Any, Any, Any], table: Table[Any], actor: Actor) -> Section:
    listings = catalogue(game, table)
    chosen, editing = table.chosen_tables.get(actor.seat, ("", False))
    choices = tuple(Choice(key, listing.title) for key, listing in listings.items() if key != NEW)
    new = Button("New table", StartTable(), tone="quiet")
    offers = [Offer("choose-table", (new,))]
    if choices:
        shown = chosen if chosen in listings and chosen != NEW else str(choices[0].value)
        buttons = (
            Button("Roll on it", RollOnTable(shown)),
            Button("Roll on it in secret", RollOnTable(shown, secret=True), tone="quiet"),
            Button("Edit", OpenTable(shown), tone="quiet"),
        )
        offers = [Offer("choose-table", (*buttons, new), fields=(Field("table", "Table", "select", choices),))]
    if editing and chosen in listings:
        offers += [*listings[chosen].forms(), Offer("close-table", (Button("Close", CloseTable(), tone="quiet"),))]
    return Section("roll-tables", "Tables", tuple(offers), folded=True)
