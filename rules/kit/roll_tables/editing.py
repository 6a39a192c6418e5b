"""Writing a GM's own tables, and a group's own lines for the game's. Players see a line only once it comes up."""

from itertools import accumulate, pairwise
from typing import Any

from msgspec.structs import replace

from rules.core.dealer import WEIGHT_LIMIT, Amendment, ContentLine, RollTable, with_dealer
from rules.core.refusal import Refusal, found, require
from rules.core.story import Kind, Line
from rules.core.table import Table
from rules.core.text import (
    NAME_LIMIT,
    PHRASE_LIMIT,
    Document,
    Name,
    count,
    folded,
    isolated,
    listed,
    one_line,
    shortened,
)
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer
from rules.kit.content import PLACEHOLDER, ContentTable
from rules.kit.declared import game_of
from rules.kit.pasted import pasted_table
from rules.shared.checks import check_roll_tables
from rules.shared.writing.merging import merge

Lines = tuple[ContentLine, ...]

GONE = "That table is no longer here."
_HINT = "One a line, typed or pasted. To make some likelier, number them all with ranges, such as 1-4, 5 and 6."


class TableChosen(Event, frozen=True, tag="table_chosen"):
    """Which table a GM has selected. Their drawer holds the forms of that one alone, so that it stays small."""

    lasting = True
    seat: int
    table: str
    editing: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, chosen_tables=table.chosen_tables | {self.seat: (self.table, self.editing)})


class RollTableWritten(Event, frozen=True, tag="roll_table_written"):
    lasting = True
    number: int
    table: RollTable | None  # None deletes it

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        tables = {number: one for number, one in (table.roll_tables | {self.number: self.table}).items() if one}
        return replace(table, roll_tables=tables, last_roll_table=max(table.last_roll_table, self.number))


class TableAmended(Event, frozen=True, tag="table_amended"):
    lasting = True
    by: str
    name: str
    title: str
    amendment: Amendment | None  # None goes back to the game's own lines

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        amendments = table.play.dealer.amendments | {self.name: self.amendment}
        kept = {name: amendment for name, amendment in amendments.items() if amendment}
        return replace(table, play=with_dealer(table.play, amendments=kept))

    def tell(self) -> tuple[Line, ...]:
        own = count(len(self.amendment.lines), "line") if self.amendment else ""
        now = f"has {own} added" if own else "is the game's own again"
        if self.amendment and self.amendment.replaces:
            now = f"is replaced by {own}"
        return (Line(f"{isolated(self.by)} changed a table: “{self.title}” {now}.", Kind.TABLE),)


def _weighted(lines: Lines) -> tuple[tuple[str, int], ...]:
    return tuple((line.text, line.weight) for line in lines)


def typed_out(lines: Lines) -> str:
    """The lines as text for the editor. They are numbered only if bare lines would be read back differently."""
    bare = "\n".join(line.text for line in lines)
    try:
        if pasted_table(bare).lines == _weighted(lines):
            return bare
    except Refusal:
        pass
    spans = pairwise(accumulate((line.weight for line in lines), initial=0))
    labels = (f"{before + 1}-{last}" if last > before + 1 else last for before, last in spans)
    return "\n".join(f"{label}. {line.text}" for label, line in zip(labels, lines, strict=True))


def _edited(before: Lines, base: str, typed: str) -> tuple[str, Lines]:
    """The pasted title, and the lines. Another GM's changes stay, as do the tags and themes that came in a pack."""
    pasted, known = pasted_table(merge(base, typed_out(before), typed)), {line.text: line for line in before}
    lines = (replace(known.get(text, ContentLine(text=text)), weight=weight) for text, weight in pasted.lines)
    return pasted.title, tuple(lines)


def _check(lines: Lines) -> None:
    require(sum(line.weight for line in lines) <= WEIGHT_LIMIT, f"A table has at most {WEIGHT_LIMIT:,} lines or rolls.")
    for line in lines:
        require(line.text.strip(), "A line of a table cannot be empty.")
        require(len(line.text) <= PHRASE_LIMIT, f"“{shortened(line.text, 30)}” is over {PHRASE_LIMIT} characters.")


def write_own(turn: Turn[Any], number: int, written: RollTable) -> int:
    """Saves one of the GM's own tables, or a new one if `number` is 0, and returns its number."""
    require(written.lines, "Type or paste the table's lines first.")
    require(written.title, "Give the table a name.")
    _check(written.lines)
    others = (folded(other.title) for key, other in turn.table.roll_tables.items() if key != number)
    require(folded(written.title) not in others, f"You have a table called “{isolated(written.title)}” already.")
    number = number or turn.table.last_roll_table + 1
    turn.emit(RollTableWritten(number, written))
    check_roll_tables(turn.table)
    return number


def amend(turn: Turn[Any], table: ContentTable[Any], amendment: Amendment | None) -> None:
    lines = amendment.lines if amendment else ()
    _check(lines)
    for name in (name for line in lines for name in PLACEHOLDER.findall(line.text)):
        known = f"It can fill in {_placeholders(table)}." if table.placeholders else "It fills nothing in."
        require(name in table.placeholders, f"“{table.title}” has no {{{shortened(name, 30)}}}. {known}")
    if amendment != turn.state.dealer.amendments.get(table.name):
        turn.emit(TableAmended(turn.actor.name, table.name, table.title, amendment))
    check_roll_tables(turn.table)


def _placeholders(table: ContentTable[Any]) -> str:
    return listed(f"{{{name}}}" for name in sorted(table.placeholders))


class SaveRollTable(Command, frozen=True, tag="save_roll_table"):
    access = Access.GM
    while_paused = True
    number: int  # 0 for a new one
    title: Name
    lines: Document
    base: Document = ""

    def decide(self, turn: Turn[Any]) -> None:
        before = turn.table.roll_tables.get(self.number)
        pasted_title, lines = _edited(before.lines if before else (), self.base if before else "", self.lines)
        title = one_line(self.title) or shortened(pasted_title, NAME_LIMIT)
        number = write_own(turn, self.number if before else 0, RollTable(title, lines))
        turn.emit(TableChosen(turn.actor.seat, f"own-{number}"))


class DeleteRollTable(Command, frozen=True, tag="delete_roll_table"):
    access = Access.GM
    while_paused = True
    number: int

    def decide(self, turn: Turn[Any]) -> None:
        require(self.number in turn.table.roll_tables, GONE)
        turn.emit(RollTableWritten(self.number, None))


class AmendTable(Command, frozen=True, tag="amend_table"):
    access = Access.GM
    while_paused = True
    name: Name
    lines: Document
    replaces: bool = False
    base: Document = ""

    def decide(self, turn: Turn[Any]) -> None:
        table = found(game_of(turn).content.get(self.name), GONE)
        before = turn.state.dealer.amendments.get(self.name)
        lines = _edited(before.lines if before else (), self.base, self.lines)[1]
        require(lines or before, "Type or paste your lines first.")
        amend(turn, table, Amendment(lines, self.replaces) if lines else None)
        turn.emit(TableChosen(turn.actor.seat, f"game-{self.name}"))


def own_form(number: int, table: RollTable) -> tuple[Offer, ...]:
    text = typed_out(table.lines)
    buttons = [Button("Save the table", SaveRollTable(number, table.title, text, text))]
    if number:
        buttons.append(Button("Delete it", DeleteRollTable(number), tone="danger", confirm="Delete this table?"))
    fields = Field("title", "Name of the table"), Field("lines", "Lines", "prose", hint=_HINT, base="base")
    secret = "Players see neither its name nor a line until you roll it openly."
    return (Offer(f"roll-table-{number}", tuple(buttons), table.title or "A new table", secret, fields),)


def amendment_form(table: ContentTable[Any], amendment: Amendment | None) -> tuple[Offer, ...]:
    text, replaces = (typed_out(amendment.lines), amendment.replaces) if amendment else ("", False)
    fills = f" The game fills in {_placeholders(table)}." if table.placeholders else ""
    fields = (
        Field(
            "lines",
            "Your lines",
            "prose",
            hint=f"{_HINT}{fills} Leave it empty for the game's lines alone.",
            base="base",
        ),
        Field("replaces", "Use only these, and none of the game's", "switch"),
    )
    example = "".join(f", such as “{line.text}”" for line in table.lines[:1])
    about = f"The game has {count(len(table.lines), 'line')}{example}"
    button = Button("Save the table", AmendTable(table.name, text, replaces, text))
    return (Offer(f"amend-{table.name}", (button,), table.title, about, fields),)
