"""Erasing a name from the whole log: a former name, a lifted line or veil, or something that a sheet once listed.

A former name gives way to the present one, and anything else to "…". What people wrote as writing is left alone.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Literal, get_origin

from msgspec import DecodeError, Struct, json
from msgspec.structs import fields, replace

from rules.core.refusal import Refusal, require
from rules.core.story import Who
from rules.core.table import Table, at_table
from rules.core.text import Phrase, folded, one_line
from rules.engine.commands import Access, Turn
from rules.engine.events import Event, GameEvent
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.engine.revising import Revision, bears_on_play
from rules.shared.safety import BoundaryLifted, BoundarySet
from rules.shared.themes import veil_mark

ERASED = "…"
# Fields whose text the rules look up, and which could happen to read as a name.
_KEYS = frozenset(("key", "kind", "moment", "move", "portrait", "pronouns", "purpose", "source", "standing", "type"))
# In an event that is about no character, the only fields, besides people's words, that can quote a sheet.
_QUOTING = ("by", "command", "held")


class Erase(Revision, frozen=True, tag="erase"):
    """Overwrites every entry from `seq` that holds the name.

    With `up_to`, it only changes whom a run of entries names. A long log has that done first, in short steps.
    """

    access = Access.SERVER
    while_archived = while_full = True
    seat: int  # who asks
    text: Phrase
    up_to: int = 0


class Erasure:
    """All that one name stands for, of what this actor may erase."""

    def __init__(
        self, turn: Turn[Any], text: str, subjects: Iterable[str], items: Collection[str], phrases: Iterable[str]
    ) -> None:
        """The log has had these `subjects` as lines or veils, and these `items` on sheets. `phrases` are the game's."""
        game, table, actor = turn.game, turn.table, turn.actor
        self.name = folded(text)
        require(self.name.strip(ERASED + "."), "Type the name to erase.")
        everyone = game.characters(table.play).values()
        cast = everyone if actor.is_gm else ()
        values = (value for one in cast for value in game.sheet(one).values.values())
        held = [item for value in values if isinstance(value, tuple) for item in value]
        self.present = [*held, *(one.name for one in (*cast, *table.people.values()))]
        self.longer = [text for text in (*items, *phrases) if folded(text) != self.name]
        self.of_a_character = any(self._spelt((one.name, *one.former_names)) for one in everyone)

        # By seat and by character, the name that takes its place.
        self.seats, self.characters = dict[int, str](), dict[int, str]()
        self.spellings = set[str]()
        self.seated = self._spelt(seat.name for seat in at_table(table).values())
        if not self.seated:
            for number, seat in table.seats.items():
                if spelt := self._spelt((seat.name, *seat.former_names)):
                    self.seats[number] = f"Guest {number}" if seat.name in spelt else seat.name
                    self.spellings |= spelt
        if not actor.is_gm and actor.seat not in self.seats:
            self.seats, self.spellings = {}, set()
        require(actor.is_gm or len(self.seats) < 2, f"Someone else has had that name too. Ask the {game.gm_title}.")
        self.on_sheets = set[str]()
        for one in cast:
            if folded(one.name) != self.name and (spelt := self._spelt(one.former_names)):
                self.characters[one.id] = one.name
                self.on_sheets |= spelt
        in_force, in_play = self._spelt(table.lines + table.veils), self._spelt(self.present)
        self.subjects = set() if in_force else self._spelt(subjects)
        former_items = set() if in_play else self._spelt(items)
        # Where the words alone cannot say which of several things they mean, none lends its name.
        meanings = [*self.characters.values(), *[ERASED] * bool(former_items)]
        self.instead = meanings[0] if len(meanings) == 1 else ERASED
        for item in former_items:
            self.on_sheets |= {item, item[0].lower() + item[1:]}  # as a sentence holds it
        self.spellings |= self.on_sheets | self.subjects
        if not self.spellings:
            require(not (self.seated or in_force or in_play), "That is in use. Change it or take it off first.")
            require(actor.is_gm, f"That is no former name of yours. The {game.gm_title} can erase others.")
            raise Refusal("Nothing here was called that. Check its spelling in History.")

    @property
    def bears_on_play(self) -> bool:
        return bool(self.on_sheets or self.subjects)

    def _spelt(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if folded(name) == self.name}

    def relabelled(self, record: Record) -> Record:
        """The entry with the present names of the seats and characters that it names."""
        return replace(record, events=tuple(self._relabelled(record, event) for event in record.events))

    def _relabelled(self, record: Record, event: Event) -> Event:
        def seat_name(field: str, text: str) -> str:
            if folded(text) != self.name or (field == "names" and self.of_a_character):
                return text
            if field == "before":
                return ERASED
            whose = {"by": record.seat, "name": getattr(event, "seat", 0) or record.seat}.get(field)
            return self.seats.get(whose or 0, ERASED) if len(self.seats) > 1 else next(iter(self.seats.values()))

        def character(who: Who) -> Who:
            return Who(who.id, self.characters.get(who.id, who.name)) if folded(who.name) == self.name else who

        event = _rewritten(event, event.seat_names(), seat_name) if self.seats else event
        return _rewritten(event, event.__struct_fields__, lambda _, text: text, character)

    def erased(self, records: Sequence[Record]) -> Iterator[Record]:
        """These entries with no copy of the name, but in people's writing."""
        reword = self._rewording(records)
        marks = {veil_mark(subject) for subject in self.subjects}
        for record in map(self.relabelled, records):
            events = []
            for event in record.events:
                if isinstance(event, BoundarySet | BoundaryLifted):
                    event = replace(event, text=ERASED) if event.text in self.subjects else event
                elif getattr(event, "veil", "") in marks:
                    event = replace(event, veil=veil_mark(ERASED))
                elif self.on_sheets:
                    event = _rewritten(event, _quoting(event), reword)
                events.append(event)
            yield replace(record, events=tuple(events))

    def _rewording(self, records: Sequence[Record]) -> Callable[[str, str], str]:
        """Replaces the name as a whole word, but not within another name, people's words or the game's phrases."""
        moves = (record for record in records if any(map(bears_on_play, record.events)))
        writing = (text for move in moves for event in move.events for text in event.own_words().values())
        longer = (*self.longer, *(text for text in writing if folded(text) != self.name))
        holding = (form for text in longer if self.name in folded(text) for form in (text, one_line(text)))
        kept = {first + text[1:] for text in holding for first in (text[0].lower(), text[0].upper())}
        kept.update(text for text in self.present if self.name in folded(text))
        longest_first = sorted(kept | self.on_sheets, key=len, reverse=True)
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

        def reword(field: str, text: str) -> str:
            if field == "by" and text in self.seated:
                return text
            if field == "command":
                with suppress(DecodeError):
                    return json.encode(_walk(json.decode(text), "", reword, lambda who: who)).decode()
            instead = ERASED if field == "before" and folded(text) == self.name else self.instead
            return pattern.sub(lambda match: match[0] if match[0] in kept else instead, text)

        return reword


def require_same_play(game: AnyGame, before: Table[Any], after: Table[Any]) -> None:
    """The rules tell some things apart by name, so two that are given the same one would become one."""

    def in_play(table: Table[Any]) -> object:
        sheets = map(game.sheet, game.characters(table.play).values())
        crew = [(one.name, one.kind, one.status, one.values, len(one.ties)) for one in sheets]
        return crew, set(table.people), table.lines, table.veils

    require(in_play(before) == in_play(after), "That cannot be erased without changing something that is in play.")


def _quoting(event: Event) -> Iterable[str]:
    """The fields in which play may have put a character's name, or an item from a sheet."""
    if not bears_on_play(event):
        return {"question"}.difference(event.written)
    if event.about():
        return set(event.__struct_fields__).difference(() if isinstance(event, GameEvent) else event.seat_names())
    return *event.written, *event.quoted, *_QUOTING, *(event.seat_names() if isinstance(event, GameEvent) else ())


def _rewritten(
    event: Event, names: Iterable[str], text: Callable[[str, str], str], who: Callable[[Who], Who] = lambda who: who
) -> Event:
    wanted = set(names).intersection(_open_fields(type(event)))
    return replace(event, **{name: _walk(getattr(event, name), name, text, who) for name in wanted})


def _walk(value: Any, field: str, text: Callable[[str, str], str], who: Callable[[Who], Who]) -> Any:
    """The value with each text in it, and each character that it names, passed through these functions."""
    if type(value) is str:  # and not an enum
        return value if field in _KEYS else text(field, value)
    if isinstance(value, Who):
        return who(value)
    if isinstance(value, Struct):
        names = _open_fields(type(value))
        return replace(value, **{name: _walk(getattr(value, name), name, text, who) for name in names})
    if isinstance(value, dict):
        return {key: _walk(item, str(key), text, who) for key, item in value.items()}
    return type(value)(_walk(item, field, text, who) for item in value) if isinstance(value, tuple | list) else value


@cache
def _open_fields(kind: type[Struct]) -> tuple[str, ...]:
    """Those that can hold any text."""
    return tuple(field.name for field in fields(kind) if get_origin(field.type) is not Literal)
