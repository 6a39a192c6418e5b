"""Editing and deleting words. The entry that holds them is overwritten, and a new one says only that it was."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from msgspec import DecodeError, Meta, json
from msgspec.structs import replace

from rules.core.text import one_line, sentence
from rules.engine.codec import write
from rules.engine.commands import Command, Turn
from rules.engine.events import Event
from rules.engine.record import Record, Revised
from rules.engine.rolls import DiceThrown

Place = tuple[int, int]  # an entry's seq, and an event's index in it


class Revision(Command, frozen=True):
    """A command that overwrites an entry. It must leave every event in its place, and every die as it fell."""

    while_paused = True
    seq: Annotated[int, Meta(ge=1, le=2**31 - 1)]

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(Revised((self.seq,)))

    def rewrite(self, turn: Turn[Any], record: Record) -> tuple[Event, ...]:
        """The entry's events from now on, or a `Refusal`."""
        raise NotImplementedError


def bears_on_play(event: Event) -> bool:
    """Whether its words can have reached the state, or another event."""
    return not event.lasting or event.changes_state


class Rewording:
    """Someone's words, and what takes their place."""

    def __init__(self, old: str, new: str, deleted: bool = False, field: str = "") -> None:
        self.old, self.new, self.deleted, self.field = old, new, deleted, field
        first, rest = re.escape(one_line(old)[:1]), re.escape(one_line(old)[1:])
        # Only as a whole sentence that ends a text or a quotation, so that a short one is not found inside others.
        opens, closes = r"(?:^|(?<=[“\u2068])|(?<=[:.!?] ))", r"(?=[”\u2069]|\Z)"
        self._quotation = re.compile(rf"{opens}(?i:{first}){rest}\.?{closes}")

    def endings(self) -> list[str]:
        """One of these is in the JSON of every event that holds or quotes the old words."""
        words = write(one_line(self.old)[1:] or self.old)[1:-1]
        return [write(self.old), *(words + stop + close for stop in ("", ".") for close in '"”\u2069')]

    def stem(self) -> str:
        """This is in each of the `endings`."""
        longest = max(one_line(self.old)[1:].split(), key=len, default="")
        return write(one_line(self.old)[1:] if one_line(self.old) == self.old else longest)[1:-1]

    def requote(self, text: str) -> str:
        if text == self.old:
            return self.new
        return self._quotation.sub(lambda _: "…" if self.deleted else sentence(one_line(self.new)), text)


def replaced_words(before: Record, after: Record) -> Iterator[tuple[int, Rewording]]:
    """Each change to words that may have been copied, after the index of its event."""
    for index, (old, new) in enumerate(zip(before.events, after.events, strict=False)):
        for field, text in old.own_words().items():
            if (now := getattr(new, field)) != text:
                change = Rewording(text, now, now == old.written[field], field)
                if bears_on_play(old) or any(event.requoted(change.requote) != event for event in before.events):
                    yield index, change


def with_copies_reworded(records: Sequence[Record], origin: Place, change: Rewording) -> list[Record]:
    """These entries, in order, with each copy of the words that were at `origin` changed as they have been."""
    events = {(record.seq, index): event for record in records for index, event in enumerate(record.events)}
    voided = {record.seq for record in records if record.voided}
    seats = {record.seq: record.seat for record in records}
    first = events[origin]
    blank = first.written[change.field]
    met = set() if origin[0] in voided else {type(first)}
    reached = {origin[0]}

    def holding(event: Event) -> list[str]:
        return [field for field, text in event.own_words().items() if text == change.old]

    # What such an entry quotes is its own words, which only happen to be the same.
    retyped = {seq for (seq, _), event in events.items() if not bears_on_play(event) and holding(event)} - reached

    def copies(place: Place) -> list[str]:
        """Another seat's move can carry on the same words about a character, as when a GM settles their roll."""
        event = events[place]
        if not (bears_on_play(first) and bears_on_play(event)):
            return []
        if seats[place[0]] == seats[origin[0]]:
            return holding(event)
        alike = [one for one in holding(event) if one == change.field or event.written[one] == "…" == blank]
        return alike if event.about() and first.about() else []

    def follow(places: Iterable[Place], forwards: bool) -> None:
        for place in places:
            event = events[place]
            if place[0] in retyped or (event.about() and first.about() and event.about()[0] != first.about()[0]):
                continue
            if fields := copies(place):
                if type(event) in met:  # the same words, typed another time
                    return
                met.update(() if place[0] in voided else (type(event),))
                events[place] = event.reworded(fields[0], event.written[fields[0]] if change.deleted else change.new)
            elif forwards:
                events[place] = event.requoted(change.requote)
            if events[place] != event:
                reached.add(place[0])

    follow([place for place in reversed(events) if place < origin], forwards=False)
    follow([place for place in events if place > origin], forwards=True)
    for place, event in events.items():
        if isinstance(event, DiceThrown) and place[0] in reached:
            events[place] = replace(event, command=reworded_command(event.command, {change.old: change.new}))
    return [
        replace(record, events=tuple(events[record.seq, index] for index in range(len(record.events))))
        for record in records
    ]


def reworded_command(stored: str, words: dict[str, str]) -> str:
    """A stored command, with each field that holds one of these texts given the other."""
    if not words:
        return stored
    try:
        fields = json.decode(stored, type=dict[str, Any])
    except DecodeError:  # from a campaign file; nothing can use it
        return ""
    texts = {name: words.get(value, value) for name, value in fields.items() if isinstance(value, str)}
    return json.encode(fields | texts | {"move": fields.get("move")}).decode()
