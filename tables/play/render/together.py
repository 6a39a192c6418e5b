"""The panels that keep a group together: whom the table waits for, the next evening, and requests for a seat."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from rules.core.table import Actor, Reply, Table, at_table
from rules.engine.offers import Panel
from rules.shared.together.claims import standing
from rules.shared.together.waiting import may_nudge
from tables.play.log.load import Version
from tables.play.render.html import Screen


class Awaited(Struct, frozen=True):
    names: tuple[str, ...]
    since: int  # in minutes since 1970, so that most moves leave it as it is
    may_nudge: bool


class NextEvening(Struct, frozen=True):
    start: int
    replies: tuple[tuple[str, Reply], ...]
    mine: Reply | None
    may_set: bool


def awaited(head: Version, seats: Iterable[int], waited_for: tuple[int, ...]) -> dict[int, tuple[Panel, ...]]:
    """For each seat, the others whom the table waits for."""
    table = head.table
    # Until the first move, it has waited since the last person sat down; the page takes that from the log.
    since = head.undoable[table.last_move.seq].at // 60_000 if table.last_move else 0
    names = tuple([table.seats[seat].name for seat in waited_for])
    others = {seat: names[:place] + names[place + 1 :] for place, seat in enumerate(waited_for)}
    return {
        seat: (_panel("table-awaited", "awaited", Awaited(them, since, may_nudge(table, seat))),)
        if (them := others.get(seat, names))
        else ()
        for seat in seats
    }


def plans(table: Table[Any], actor: Actor) -> Screen:
    evening = table.evening
    seats = at_table(table) if evening.replies else {}
    replies = tuple((seats[seat].name, reply) for seat, reply in evening.replies.items() if seat in seats)
    planned = NextEvening(evening.start, replies, evening.replies.get(actor.seat), actor.is_gm)
    asides = [
        _panel(f"claim-{claim.code}", "claim", (id, table.seats[claim.seat].name, claim.code, claim.seat == actor.seat))
        for id, claim in (standing(table) if actor.is_gm else {}).items()
        if not claim.admitted
    ]
    if evening.start and not (planned.mine or actor.is_gm or table.archived):
        asides.append(_panel("table-asking", "asking", evening.start))
    return {
        "evening": () if table.archived else (_panel("table-evening", "evening", planned),),
        "asides": tuple(asides),
    }


def _panel(id: str, macro: str, data: object) -> Panel:
    return Panel(id, f"play/together.html:{macro}", data)
