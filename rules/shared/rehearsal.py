"""A table in memory, with no server: for the demo, for building long campaigns, and for tests."""

from collections.abc import Iterable
from random import Random
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from rules.engine.commands import Command
from rules.engine.events import Event
from rules.engine.game import Game
from rules.engine.offers import Field, Offer, Prompt
from rules.engine.record import Record, marked, replay
from rules.engine.referee import decide, finish_undo
from rules.engine.refusal import Refusal
from rules.engine.story import Line
from rules.engine.table import STRANGER, Actor, Role, Table, actors
from rules.engine.undo import Undo, undoable, undone_by
from rules.shared.drawers import contents, drawers
from rules.shared.seating.campaign import StartCampaign
from rules.shared.seating.seats import TakeSeat

S = TypeVar("S")

GM_SEAT = 1
_WORDS = ("Marlowe", "the night nurse", "Odile", "a borrowed coat", "Rain on the ring road", "Dr Okafor")


class Rehearsal(Generic[S]):
    """The GM has seat 1, and `players` the seats after it. The same seed and moves give the same log."""

    def __init__(
        self,
        game: Game[S, Any, Any],
        players: Iterable[str] = (),
        *,
        gm: str = "Gwen",
        name: str = "Rehearsal",
        seed: int = 0,
    ) -> None:
        self.game = game
        self.chance = Random(seed)
        self.whim = Random(f"choices {seed}")  # apart from the dice, so that forcing one leaves the other alone
        self.table = Table(game.start())
        self.log: list[Record] = []
        self.move(None, StartCampaign(name, gm))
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

    def undo(self, seat: int = GM_SEAT) -> None:
        last = undoable(self.table, self.actor(seat))
        self.move(seat, Undo(last.seq if last else 0))

    def prompt(self, seat: int) -> Prompt:
        actor = self.actor(seat)
        return self.game.prompt(self.game.view(self.state, actor.is_gm), actor)

    def drawer_offers(self, seat: int) -> tuple[Offer, ...]:
        actor = self.actor(seat)
        return tuple(
            offer
            for drawer, _ in drawers(actor.role)
            for section in contents(self.game, self.table, actor, drawer)
            for offer in section.offers
        )

    def offers(self, seat: int, *, in_drawers: bool = False) -> tuple[Offer, ...]:
        prompt = self.prompt(seat)
        return prompt.offers + prompt.extras + (self.drawer_offers(seat) if in_drawers else ())

    def story(self, seat: int) -> list[Line]:
        """The log as one seat reads it."""
        actor = self.actor(seat)
        return [line for record in self.log for line in record.told_to(actor)]

    def press_first(self, seat: int | None = None) -> bool:
        """Press the first button in "Your move": this seat's, or that of any seat with one. False if there is none."""
        waited_for = [number for number in ([seat] if seat else self.seats) if self.prompt(number).offers]
        if waited_for:
            mover = self.whim.choice(waited_for)
            self.move(mover, self.prompt(mover).offers[0].buttons[0].command)
        return bool(waited_for)

    def random_move(self, *, in_drawers: bool = False) -> tuple[int, Command] | None:
        """A seat, and any of its buttons with the fields filled at random. The rules may still refuse it."""
        for seat in self.whim.sample(self.seats, len(self.seats)):
            if offers := self.offers(seat, in_drawers=in_drawers):
                offer = self.whim.choice(offers)
                command = self.whim.choice(offer.buttons).command
                edited = [field for field in offer.fields if hasattr(command, field.name) and self.whim.random() < 0.6]
                values = {field.name: self._value(field, getattr(command, field.name)) for field in edited}
                return seat, replace(command, **values)
        return None

    def play_randomly(self, attempts: int, *, in_drawers: bool = False) -> None:
        for _ in range(attempts):
            if chosen := self.random_move(in_drawers=in_drawers):
                self.attempt(*chosen)

    def _value(self, field: Field, prefilled: Any) -> Any:
        values = [choice.value for choice in field.choices]
        match field.kind:
            case "switch":
                return not prefilled
            case "number":
                return self.whim.randint(0, 6)
            case "checks":
                return tuple(value for value in values if self.whim.random() < 0.5)
            case "radio" | "select":
                chosen = self.whim.choice(values)
                # A browser sends the bare value, which the codec turns back into an enum.
                return type(prefilled)(chosen) if isinstance(prefilled, type(chosen)) else chosen
            case _:
                return self.whim.choice([*values, *_WORDS])
