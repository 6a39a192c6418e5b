"""Editing, refiling and deleting words, and narrating a move afterwards."""

from typing import Any

from rules.core.refusal import found, require
from rules.core.story import Line, Who
from rules.core.table import Actor, actors
from rules.core.text import PROSE_LIMIT, Name, Prose
from rules.engine.commands import Access, Turn
from rules.engine.events import Event
from rules.engine.record import Record
from rules.engine.revising import Revision
from rules.shared.writing.edits import Edit
from rules.shared.writing.inline_dice import asked_for
from rules.shared.writing.prose import Wrote
from rules.shared.writing.talk import Said, Whispered
from rules.shared.writing.voices import NPC

GONE = "Those words have been deleted."
NARRATION_LIMIT = 20


def line_showing(record: Record, event: int, field: str, reader: Actor) -> Line | None:
    """The line that shows these words, if this reader may see it."""
    lines = record.told_to(reader)
    return next((one for one in lines if one.source and (one.source.event, one.source.field) == (event, field)), None)


class WordsRevision(Revision, frozen=True):
    access = Access.SEATED
    event: int
    field: Name

    def rewrite(self, turn: Turn[Any], record: Record) -> tuple[Event, ...]:
        found(line_showing(record, self.event, self.field, turn.actor), GONE)
        events = list(record.events)
        author = record.author(events[self.event])
        require(author == turn.actor.seat or turn.actor.is_gm, "Those words are someone else's.")
        events[self.event] = self.revise(turn, events[self.event], author)
        return tuple(events)

    def revise(self, turn: Turn[Any], event: Event, author: int) -> Event:
        raise NotImplementedError


class EditWords(WordsRevision, frozen=True, tag="edit_words"):
    """Changes the text, the voice or both. A GM may change the voice of anyone's."""

    text: Prose | None = None
    voice: Name = ""
    npc: Name = ""
    # What the form began from, so that a change made meanwhile on another device is kept.
    base: Prose | None = None
    base_voice: Name = ""

    def revise(self, turn: Turn[Any], event: Event, author: int) -> Event:
        saved = getattr(event, self.field)
        base = saved if self.base is None else self.base
        if self.text not in (None, saved, base):
            require(author == turn.actor.seat, "Only their writer can edit those words.")
            text = found(self.text or None, "Nothing would be left. To remove the words, use Delete.")
            if isinstance(event, Said | Whispered):
                require(
                    asked_for(text) in (asked_for(saved), [roll.notation for roll in event.rolls]),
                    "Dice cannot be added, changed or removed. Leave each [[roll]] as it was.",
                )
            event = event.reworded(self.field, Edit(base, text).onto(saved, PROSE_LIMIT))
        if not isinstance(event, Said) or not self.voice or self.voice == self.base_voice != NPC:
            return event
        if self.voice == event.chosen_voice and (self.voice != NPC or self.npc == event.npc):
            return event
        writer = actors(turn.table).get(author, Actor(author, event.name, turn.actor.role))
        return event.in_voice(turn, writer, self.voice, self.npc)


class DeleteWords(WordsRevision, frozen=True, tag="delete_words"):
    while_archived = while_full = True

    def revise(self, turn: Turn[Any], event: Event, author: int) -> Event:
        return event.reworded(self.field, event.written[self.field])


class Narrate(Revision, frozen=True, tag="narrate"):
    """The narration joins its move's own entry, so that the two are shown together everywhere."""

    access = Access.PLAYER
    text: Prose

    def rewrite(self, turn: Turn[Any], record: Record) -> tuple[Event, ...]:
        actor = turn.actor
        require(record.can_be_narrated, "That move cannot be narrated. It may have been undone.")
        require(
            record.seat == actor.seat or actor.is_gm, f"Only its player or the {turn.game.gm_title} can narrate it."
        )
        require(self.text, "Write what happened first.")
        require(not asked_for(self.text), "Dice cannot be added to an earlier move. Roll them in a new message.")
        written = sum(isinstance(event, Wrote) and bool(event.text) for event in record.events)
        require(written < NARRATION_LIMIT, f"A move holds {NARRATION_LIMIT} narrations. Edit one of them instead.")
        who = next((who for event in record.events if isinstance(who := getattr(event, "who", None), Who)), None)
        return *record.events, Wrote(who, self.text, narrated=True, seat=actor.seat, name=actor.name)
