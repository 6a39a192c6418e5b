"""The people at the table."""

from typing import Any

from msgspec.structs import replace

from rules.moves import Access, Command, Event, Turn
from rules.refusal import found, require
from rules.story import Kind, Line
from rules.table.state import Role, Seat, Table
from rules.text import Name, folded, isolated

SEAT_LIMIT = 50


def seated(table: Table[Any], number: int) -> Seat:
    seat = table.seats.get(number)
    return found(seat if seat and not seat.removed else None, "That seat is no longer at the table.")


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
    """The new seat has the highest number."""

    access = Access.SERVER
    while_paused = True
    name: Name
    role: Role

    def decide(self, turn: Turn[Any]) -> None:
        names = [folded(seat.name) for seat in turn.table.seats.values() if not seat.removed]
        require(len(names) < SEAT_LIMIT, f"This table is full: it seats {SEAT_LIMIT}.")
        require(
            folded(self.name) not in names,
            f"{isolated(self.name)} already has a seat here. If that is you, open your seat link or ask the "
            f"{turn.game.gm_title} for a new one. If not, add an initial to your name.",
        )
        turn.emit(SeatTaken(len(turn.table.seats) + 1, self.name, self.role))


class SeatReissued(Event, frozen=True, tag="seat_reissued"):
    lasting = True
    seat: int
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        seat = table.seats[self.seat]
        return replace(table, seats={**table.seats, self.seat: replace(seat, reissues=seat.reissues + 1)})

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.name)}'s seat has a new link.", Kind.TABLE),)


class ReissueSeat(Command, frozen=True, tag="reissue_seat"):
    access = Access.SERVER
    while_paused = while_archived = True
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(SeatReissued(self.seat, seated(turn.table, self.seat).name))
