"""The people at the table."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import found, require
from rules.core.story import Kind, Line
from rules.core.table import Role, Seat, Table, at_table, players
from rules.core.text import Name, folded, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Choice

SEAT_LIMIT = 50
EVER_SEATED_LIMIT = 1_000


def seated(table: Table[Any], number: int) -> Seat:
    return found(at_table(table).get(number), "That seat is no longer at the table.")


def playing(table: Table[Any], number: int) -> Seat:
    return found(players(table).get(number), "That person is not playing at this table.")


def seat_choices(seats: dict[int, Seat]) -> tuple[Choice, ...]:
    return tuple(Choice(number, seat.name) for number, seat in seats.items())


def with_seat(table: Table[Any], number: int, **changes: object) -> Table[Any]:
    return replace(table, seats={**table.seats, number: replace(table.seats[number], **changes)})


def _names(table: Table[Any], but: int = 0) -> list[str]:
    return [folded(seat.name) for number, seat in at_table(table).items() if number != but]


class SeatTaken(Event, frozen=True, tag="seat_taken"):
    lasting = True
    seat: int
    name: str
    role: Role

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, seats={**table.seats, self.seat: Seat(self.name, self.role)})

    def tell(self) -> tuple[Line, ...]:
        does = "is watching" if self.role is Role.SPECTATOR else "takes a seat"
        return (Line(f"{isolated(self.name)} {does}.", Kind.TABLE),)


class TakeSeat(Command, frozen=True, tag="take_seat"):
    """Adds a seat after the last, so the caller finds it as the highest number."""

    access = Access.SERVER
    while_paused = True
    name: Name
    role: Role

    def decide(self, turn: Turn[Any]) -> None:
        names = _names(turn.table)
        require(folded(self.name), "A seat needs a name.")
        require(
            len(turn.table.seats) < EVER_SEATED_LIMIT, f"This campaign has given out all {EVER_SEATED_LIMIT:,} seats."
        )
        require(len(names) < SEAT_LIMIT, f"This table is full: it seats {SEAT_LIMIT}.")
        require(
            folded(self.name) not in names,
            f"{isolated(self.name)} already has a seat here. If that is you, press “That's me”, and the "
            f"{turn.game.gm_title} can let you back in. If not, add an initial to your name.",
        )
        turn.emit(SeatTaken(len(turn.table.seats) + 1, one_line(self.name), self.role))


class SeatRenamed(Event, frozen=True, tag="seat_renamed"):
    lasting = True
    seat: int
    before: str
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return with_seat(
            table, self.seat, name=self.name, former_names=(*table.seats[self.seat].former_names, self.before)
        )

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.before)} is now called {isolated(self.name)}.", Kind.TABLE),)


class RenameSeat(Command, frozen=True, tag="rename_seat"):
    access = Access.SEATED
    while_paused = True
    name: Name

    def decide(self, turn: Turn[Any]) -> None:
        name, actor = one_line(self.name), turn.actor
        require(folded(name), "A seat needs a name.")
        require(name != actor.name, "That is your name already.")
        require(folded(name) not in _names(turn.table, but=actor.seat), "Someone here has that name already.")
        turn.emit(SeatRenamed(actor.seat, actor.name, name))


class SeatReissued(Event, frozen=True, tag="seat_reissued"):
    lasting = True
    seat: int
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return with_seat(table, self.seat, reissues=table.seats[self.seat].reissues + 1)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.name)}'s seat has a new link.", Kind.TABLE),)


class ReissueSeat(Command, frozen=True, tag="reissue_seat"):
    access = Access.SERVER
    while_full = True
    while_paused = while_archived = True
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(SeatReissued(self.seat, seated(turn.table, self.seat).name))
