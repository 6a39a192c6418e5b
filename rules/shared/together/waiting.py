"""Whom the table waits for, and nudging them."""

from collections.abc import Mapping
from typing import Any, cast

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Kind, Line
from rules.core.table import Table, actors
from rules.core.text import isolated, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.offers import Prompt


def waited_for(game: AnyGame, table: Table[Any], prompts: Mapping[int, Prompt] | None = None) -> tuple[int, ...]:
    """The seats that have something in "Your move". A caller who has every seat's prompt may pass them."""
    if table.paused or table.archived:
        return ()
    if prompts is None:
        views = {gm: game.view(table.play, gm) for gm in (False, True)}
        prompts = {seat: game.prompt(views[actor.is_gm], actor) for seat, actor in actors(table).items()}
    return tuple(seat for seat, prompt in prompts.items() if prompt.offers)


def may_nudge(table: Table[Any], seat: int) -> bool:
    """Each seat may nudge once, until play moves on."""
    return table.nudges.get(seat) != _last_move(table)


def _last_move(table: Table[Any]) -> int:
    return table.last_move.seq if table.last_move else 0


class Nudged(Event, frozen=True, tag="nudged"):
    lasting = True
    seat: int
    name: str
    to_seats: tuple[int, ...]
    to_names: tuple[str, ...]

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, nudges={**table.nudges, self.seat: _last_move(table)})

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.name)} nudges {listed(map(isolated, self.to_names))}.", Kind.TABLE),)


class Nudge(Command, frozen=True, tag="nudge"):
    access = Access.SEATED

    def decide(self, turn: Turn[Any]) -> None:
        table, actor = turn.table, turn.actor
        seats = tuple(seat for seat in waited_for(cast(AnyGame, turn.game), table) if seat != actor.seat)
        require(seats, "The table is waiting for nobody else.")
        require(may_nudge(table, actor.seat), "You have nudged them already. You can again once play has moved on.")
        turn.emit(Nudged(actor.seat, actor.name, seats, tuple(table.seats[seat].name for seat in seats)))
