"""A table in memory, with no server: the demo campaigns are played on one."""

from collections.abc import Iterable
from random import Random
from typing import Any, Generic, TypeVar

from rules.core.refusal import Refusal
from rules.core.table import STRANGER, Actor, Role, Table, actors
from rules.engine.commands import Command
from rules.engine.events import Event
from rules.engine.game import Game
from rules.engine.offers import Prompt
from rules.engine.record import Record, marked, replay
from rules.engine.referee import decide, finish_undo
from rules.engine.undo import undone_by
from rules.shared.seating.campaign import StartCampaign
from rules.shared.seating.seats import TakeSeat

S = TypeVar("S")

GM_SEAT = 1


class Rehearsal(Generic[S]):
    """The GM has seat 1, and `players` the seats after it. The same seed and moves give the same log."""

    def __init__(
        self,
        game: Game[S, Any, Any],
        players: Iterable[str] = (),
        *,
        name: str = "Rehearsal",
        seed: int = 0,
    ) -> None:
        self.game = game
        self.chance = Random(seed)
        self.table = Table(game.start())
        self.log: list[Record] = []
        self.move(None, StartCampaign(name, "Gwen"))
        for player in players:
            self.join(player)

    @property
    def state(self) -> S:
        return self.table.play

    @property
    def seats(self) -> list[int]:
        return list(actors(self.table))

    def actor(self, seat: int | None) -> Actor:
        return STRANGER if seat is None else actors(self.table)[seat]

    def join(self, name: str, role: Role = Role.PLAYER) -> int:
        self.move(None, TakeSeat(name, role))
        return max(self.table.seats)

    def attempt(self, seat: int | None, command: Command) -> tuple[Event, ...] | Refusal:
        events = decide(self.game, self.table, self.actor(seat), command, self.chance)
        if isinstance(events, Refusal):
            return events
        table = self.table
        if undone := undone_by(events):
            table = replay(Table(self.game.start()), marked([*self.log, Record(0, None, events)]))
            events = finish_undo(self.game, table, self.log[undone[0] - 1], command, events, self.chance)
            if isinstance(events, Refusal):
                return events
        self.log.append(Record(len(self.log) + 1, None if command.anonymous else seat, events))
        self.table = replay(table, self.log[-1:])
        return events

    def move(self, seat: int | None, command: Command) -> tuple[Event, ...]:
        """Like `attempt`, but a refusal is raised."""
        events = self.attempt(seat, command)
        if isinstance(events, Refusal):
            raise events
        return events

    def prompt(self, seat: int) -> Prompt:
        actor = self.actor(seat)
        return self.game.prompt(self.game.view(self.state, actor.is_gm), actor)
