"""“That's me”: a browser with no seat asks for one back, and a GM checks by a code that it is its owner."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import found, require
from rules.core.story import Audience, Kind, Line
from rules.core.table import Claim, Table, at_table
from rules.core.text import Name, folded, isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event

CLAIMS_KEPT = 10


def standing(table: Table[Any]) -> dict[str, Claim]:
    """A claim lapses when its seat is removed or given a new link."""
    seats = at_table(table)
    return {
        id: one for id, one in table.claims.items() if one.seat in seats and seats[one.seat].reissues == one.reissues
    }


class SeatClaimed(Event, frozen=True, tag="seat_claimed"):
    lasting = True
    id: str  # admits only the browser whose session holds it
    seat: int
    name: str
    code: int

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        claims = {**table.claims, self.id: Claim(self.seat, table.seats[self.seat].reissues, self.code)}
        return replace(table, claims=dict(list(claims.items())[-CLAIMS_KEPT:]))

    def tell(self) -> tuple[Line, ...]:
        return (
            Line(f"Someone asks to be let back in as {isolated(self.name)}.", Kind.TABLE, audience=Audience(gms=True)),
        )


class ClaimSeat(Command, frozen=True, tag="claim_seat"):
    access = Access.SERVER
    while_paused = True
    id: str
    name: Name

    def decide(self, turn: Turn[Any]) -> None:
        seats = {folded(seat.name): number for number, seat in at_table(turn.table).items()}
        seat = found(
            seats.get(folded(self.name)), "Nobody at this table has that name. Type the one that you sat down with."
        )
        # Otherwise anyone with the invitation could push a real request out of those that are kept.
        oldest = standing(turn.table).get(next(iter(turn.table.claims), ""))
        require(
            len(turn.table.claims) < CLAIMS_KEPT or not oldest or oldest.admitted,
            f"Earlier requests are still waiting. Ask your {turn.game.gm_title} to answer them, then try again.",
        )
        taken = {claim.code for claim in turn.table.claims.values()}
        code = turn.dice.pick([code for code in range(1_000, 10_000) if code not in taken])
        turn.emit(SeatClaimed(self.id, seat, turn.table.seats[seat].name, code))


class ClaimAnswered(Event, frozen=True, tag="claim_answered"):
    lasting = True
    id: str
    name: str
    by: str
    admitted: bool
    seat: int = 0

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        claims = dict(table.claims)
        if (claim := claims.pop(self.id, None)) and self.admitted:
            claims[self.id] = replace(claim, admitted=True)
        return replace(table, claims=claims)

    def tell(self) -> tuple[Line, ...]:
        by, name = isolated(self.by), isolated(self.name)
        if self.admitted:  # Everyone is told, so that no GM can slip into a player's seat and read their whispers.
            return (Line(f"{by} lets {name} back in, on another device.", Kind.TABLE),)
        return (
            Line(f"{by} turns away someone who asked for the seat of {name}.", Kind.TABLE, audience=Audience(gms=True)),
        )


class AnswerClaim(Command, frozen=True, tag="answer_claim"):
    access = Access.GM
    while_paused = while_archived = True
    id: Name
    admit: bool

    def decide(self, turn: Turn[Any]) -> None:
        waiting = {id: claim for id, claim in standing(turn.table).items() if not claim.admitted}
        claim = found(waiting.get(self.id), "That request has been answered already.")
        turn.emit(ClaimAnswered(self.id, turn.table.seats[claim.seat].name, turn.actor.name, self.admit, claim.seat))
