"""A campaign's tables in the format of the games' data files, for carrying to another campaign."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from rules.core.dealer import Amendment, ContentLine, RollTable
from rules.core.refusal import Refusal
from rules.core.table import Table
from rules.core.text import NAME_LIMIT, folded, one_line, shortened, tidy
from rules.engine.commands import Access, Command, Turn
from rules.kit.content import WrittenTable
from rules.kit.declared import game_of
from rules.kit.house_rules import SetTable
from rules.kit.roll_tables.catalogue import plain
from rules.kit.roll_tables.editing import amend, write_own

if TYPE_CHECKING:
    from rules.engine.game import AnyGame

Tables = dict[str, WrittenTable[ContentLine]]


def packed(any_game: AnyGame, table: Table[Any]) -> Tables:
    """Every table that the group wrote or changed. Only a GM may be given them."""
    game: Any = any_game
    view = game.view(table.play, True)
    tables = {f"own-{number}": WrittenTable(one.lines, one.title) for number, one in table.roll_tables.items()}
    for rule in game.printed_tables:
        if (texts := getattr(game.rules_in_force(view), rule.key)) != rule.printed:
            tables[rule.key] = WrittenTable(plain(texts), rule.title, replaces=True)
    for family in game.families:
        tables |= {f"{family.noun}:{name}": WrittenTable(plain(texts)) for name, texts in family.read(view).items()}
    for name, content in game.content.items():
        if amendment := view.dealer.amendments.get(name):
            tables[name] = WrittenTable(amendment.lines, content.title, replaces=amendment.replaces)
    return tables


def add_tables(turn: Turn[Any], tables: Tables) -> None:
    """Adding the same tables again changes nothing, and no line that the GM wrote is lost."""
    for name, written in tables.items():
        title = shortened(_clean(written.title) or _clean(name), NAME_LIMIT - 4)
        lines = tuple(replace(line, text=_clean(line.text)) for line in written.lines)
        try:
            if not _add_to_game(turn, name, lines, written.replaces):
                _add_own(turn, title, lines)
        except Refusal as refusal:
            raise Refusal(f"The table “{title}” cannot be added. {refusal}") from refusal


def _clean(text: str) -> str:
    return tidy(one_line(text))


def _add_to_game(turn: Turn[Any], name: str, lines: tuple[ContentLine, ...], replaces: bool) -> bool:
    """Returns False, adding nothing, if the game has no such table or the group's version would be overwritten."""
    game = game_of(turn)
    view, texts = game.view(turn.state, True), tuple(line.text for line in lines)
    numbered = "\n".join(f"{place}. {text}" for place, text in enumerate(texts, 1))
    if table := game.content.get(name):
        before = view.dealer.amendments.get(name, Amendment(()))
        known = {line.text for line in before.lines}
        if both := (*before.lines, *(line for line in lines if line.text not in known)):
            amend(turn, table, Amendment(both, replaces or before.replaces))
        return True
    if rule := next((rule for rule in game.printed_tables if rule.key == name), None):
        now = getattr(game.rules_in_force(view), name)
        if now == rule.printed != texts:
            SetTable(name, numbered).decide(turn)
        return now in (rule.printed, texts)
    noun, _, member = name.partition(":")
    if family := next((family for family in game.families if family.noun == noun and member), None):
        member = shortened(_clean(member), NAME_LIMIT)
        now = next((own for other, own in family.read(view).items() if folded(other) == folded(member)), None)
        if now is None:
            family.write(turn, member, numbered)
        return now in (None, texts)
    return False


def _add_own(turn: Turn[Any], title: str, lines: tuple[ContentLine, ...]) -> None:
    taken = {folded(table.title): table.lines for table in turn.table.roll_tables.values()}
    titles = (title if copy == 1 else f"{title} {copy}" for copy in count(1))
    title = next(title for title in titles if taken.get(folded(title), lines) == lines)
    if folded(title) not in taken:
        write_own(turn, 0, RollTable(title, lines))


class AddTables(Command, frozen=True, tag="add_tables"):
    access = Access.GM
    while_paused = True
    tables: Tables

    def decide(self, turn: Turn[Any]) -> None:
        add_tables(turn, self.tables)
