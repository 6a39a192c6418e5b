"""Editing and deleting words. The entry that holds them is overwritten, and a new one says only that it was."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from msgspec import DecodeError, Meta, json
from msgspec.structs import replace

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
    return not event.lasting or type(event).apply_to is not Event.apply_to


def replaced_words(before: Record, after: Record) -> Iterator[tuple[int, str, str]]:
    """The event's index, the field and the old text, for each that may have been copied."""
    for index, (old, new) in enumerate(zip(before.events, after.events, strict=False)):
        if bears_on_play(old):
            for field, text in old.own_words().items():
                if getattr(new, field) != text:
                    yield index, field, text


def with_copies_reworded(records: Sequence[Record], origin: Place, field: str, old: str) -> list[Record]:
    """These entries, in order, with the words now at `origin` in place of each copy of the old ones."""
    events = {(record.seq, index): event for record in records for index, event in enumerate(record.events)}
    voided = {record.seq for record in records if record.voided}
    first = events[origin]
    new = getattr(first, field)
    deleted = new == first.written[field]
    met = set() if origin[0] in voided else {type(first)}
    reached = {origin[0]}

    def follow(places: Iterable[Place], forwards: bool) -> None:
        for place in places:
            event = events[place]
            if event.about() and first.about() and event.about()[0] != first.about()[0]:
                continue
            if bears_on_play(event) and event.own_words().get(field) == old:
                if type(event) in met:  # the same words, typed another time
                    return
                met.update(() if place[0] in voided else (type(event),))
                events[place] = event.reworded(field, event.written[field] if deleted else new)
            elif (requoted := _requoted(event, old, new, forwards)) != event:
                events[place] = requoted
            else:
                continue
            reached.add(place[0])

    follow([place for place in reversed(events) if place < origin], forwards=False)
    follow([place for place in events if place > origin], forwards=True)
    for place, event in events.items():
        if isinstance(event, DiceThrown) and place[0] in reached:
            events[place] = replace(event, command=reworded_command(event.command, {old: new}))
    return [
        replace(record, events=tuple(events[record.seq, index] for index in range(len(record.events))))
        for record in records
    ]


def _requoted(event: Event, old: str, new: str, later: bool) -> Event:
    """A list, such as what is at stake, may hold the words before they come to pass."""
    for name in event.quoted:
        held = getattr(event, name)
        if isinstance(held, tuple):
            items = tuple(replace(item, text=new) if item.text == old else item for item in held)
            event = replace(event, **{name: items})
        elif later and held == old:
            event = replace(event, **{name: new})
    return event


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
