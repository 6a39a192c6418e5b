"""The entries that are meant for one seat: whispers, mentions, nudges and the like."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from rules.core.table import Actor, Role, Table, at_table, played_by
from rules.core.text import one_line
from rules.core.words import searchable
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.shared.together.claims import ClaimAnswered, SeatClaimed
from rules.shared.together.evening import EveningSet
from rules.shared.together.waiting import Nudged
from rules.shared.writing.talk import Whispered

How = Literal["whisper", "mention", "nudge", "evening", "claim", "admission"]


class Address(Struct, frozen=True):
    seq: int
    how: How
    by: str


def addressed_to(reader: Actor, game: AnyGame, table: Table[Any], records: Iterable[Record]) -> Iterator[Address]:
    names = _seats_by_name(game, table)
    # The longest name wins, so "@Jo Lee" is not for Jo. Brackets hold a whole name, so nor is "@[Jo Street]".
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    mention = re.compile(rf"(?<![\w@/])@(?:\[({any_name})\]|({any_name})(?!\w))")
    for record in records:
        if record.seat == reader.seat:
            continue
        for event in record.events:
            match event:
                case Whispered() | Nudged() if reader.seat in event.to_seats:
                    yield Address(record.seq, "nudge" if isinstance(event, Nudged) else "whisper", event.name)
                case EveningSet():
                    yield Address(record.seq, "evening", event.by)
                case SeatClaimed() if reader.is_gm:
                    yield Address(record.seq, "claim", event.name)
                case ClaimAnswered(admitted=True) if event.seat == reader.seat:
                    yield Address(record.seq, "admission", event.by)
        for line in record.lines:
            if not (line.writing and line.audience is None and "@" in line.text):
                continue
            mentioned = (bracketed or bare for bracketed, bare in mention.findall(_spelling(line.text)))
            if any(reader.seat in names[name] for name in mentioned):
                yield Address(record.seq, "mention", line.writing.by or line.speaker)


def _spelling(text: str) -> str:
    """Ignores accents, as the links of mentions do. Apostrophes stay, so that "@Jo's" is still for Jo."""
    return one_line("'".join(map(searchable, re.split("['’]", text))))


def _seats_by_name(game: AnyGame, table: Table[Any]) -> dict[str, set[int]]:
    """A seat answers to its name and its characters', and to a first word of one that is nobody's whole name."""
    seats, players = at_table(table), played_by(table)
    named = [(_spelling(seat.name), number) for number, seat in seats.items()]
    named += [(_spelling(one.name), players[one.id]) for one in game.characters(table.play).values() if one.present]
    whole: dict[str, set[int]] = {}
    short = {
        _spelling(title): {number for number, seat in seats.items() if seat.role is Role.GM}
        for title in ("gm", game.gm_title)
    }
    for name, seat in named:
        whole.setdefault(name, set()).add(seat)
        short.setdefault(name.partition(" ")[0], set()).add(seat)
    return short | whole
