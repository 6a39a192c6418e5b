"""Notes in Markdown, shared with the table or kept by the GMs."""

from typing import Any
from zlib import crc32

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import found, require
from rules.engine.story import Audience, Kind, Line
from rules.engine.table import Actor, Note, Role, Table
from rules.engine.text import DOCUMENT_LIMIT, NAME_LIMIT, Document, Name, isolated, one_line, shortened
from rules.shared.writing.merging import merge

# Both hold for shared and private notes apart, so that a refusal says nothing of the private ones.
NOTE_LIMIT = 100
NOTEBOOK_LIMIT = 400_000

GONE = "That note has been deleted."
_TITLE = Field("title", "Title")
_TEXT = Field("text", "Text", "prose", hint="Markdown works: **bold**, - lists, # headings.")
_EDITED = replace(_TITLE, base="base_title"), replace(_TEXT, base="base")


def _notice(by: str, did: str, note: int, title: str) -> tuple[Line, ...]:
    if note < 0:
        # GMs share their screens, so even their own log leaves out the title.
        return (Line(f"{isolated(by)} {did} a private note.", Kind.TABLE, audience=Audience(gms=True)),)
    return (Line(f"{isolated(by)} {did} the note “{isolated(title)}”.", Kind.TABLE),)


class NoteSaved(Event, frozen=True, tag="note_saved"):
    lasting = True
    note: int
    title: str
    text: str
    by: str
    merged: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(
            table,
            notes={**table.notes, self.note: Note(self.title, self.text)},
            last_shared_note=max(table.last_shared_note, self.note),
            last_private_note=min(table.last_private_note, self.note),
        )

    def tell(self) -> tuple[Line, ...]:
        did = "saved changes alongside someone else's in" if self.merged else "saved"
        return _notice(self.by, did, self.note, self.title)


class NoteDeleted(Event, frozen=True, tag="note_deleted"):
    lasting = True
    note: int
    title: str
    by: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, notes={number: note for number, note in table.notes.items() if number != self.note})

    def tell(self) -> tuple[Line, ...]:
        return _notice(self.by, "deleted", self.note, self.title)


def _checksum(note: Note) -> int:
    return crc32(note.text.encode())


def _notes(table: Table[Any], gm_only: bool) -> dict[int, Note]:
    return {number: note for number, note in table.notes.items() if (number < 0) == gm_only}


def _notebook(turn: Turn[Any], gm_only: bool) -> dict[int, Note]:
    require(turn.actor.is_gm or not gm_only, f"Only the {turn.game.gm_title} keeps private notes.")
    return _notes(turn.table, gm_only)


def _save(turn: Turn[Any], number: int, title: str, text: str, merged: bool = False) -> None:
    others = [note for other, note in _notebook(turn, number < 0).items() if other != number]
    require(title or text, "Write something first.")
    require(len(others) < NOTE_LIMIT, f"There is room for {NOTE_LIMIT} notes. Delete one first.")
    require(
        len(text) <= DOCUMENT_LIMIT,
        f"With what someone else has saved meanwhile, this note would pass {DOCUMENT_LIMIT:,} characters. "
        "Put your part in a new note.",
    )
    require(
        len(text) + sum(len(note.text) for note in others) <= NOTEBOOK_LIMIT,
        f"The notes hold {NOTEBOOK_LIMIT:,} characters in all. Shorten or delete one first.",
    )
    title = one_line(title) or shortened(one_line(text.partition("\n")[0].lstrip("#")), 40) or "Note"
    turn.emit(NoteSaved(number, title, text, turn.actor.name, merged))


class AddNote(Command, frozen=True, tag="add_note"):
    access = Access.PLAYER
    while_paused = True
    title: Name
    text: Document
    gm_only: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        number = turn.table.last_private_note - 1 if self.gm_only else turn.table.last_shared_note + 1
        _save(turn, number, self.title, self.text)


class EditNote(Command, frozen=True, tag="edit_note"):
    """Carries what the editor began from, so that whatever was saved since is kept."""

    access = Access.PLAYER
    while_paused = True
    note: int
    title: Name
    text: Document
    base_title: Name
    base: Document

    def decide(self, turn: Turn[Any]) -> None:
        saved = _notebook(turn, self.note < 0).get(self.note)
        if saved is None:
            AddNote(self.title, self.text, gm_only=self.note < 0).decide(turn)
            return
        titles = merge(one_line(self.base_title), saved.title, one_line(self.title)).splitlines()
        title, text = " / ".join(titles), merge(self.base, saved.text, self.text)
        if len(title) > NAME_LIMIT:  # Two people retitled it, and there is no room for both.
            title, text = titles[-1], f"{titles[0]}\n\n{text}".strip()
        require((title, text) != (saved.title, saved.text), "The note says that already.")
        _save(turn, self.note, title, text, merged=text != self.text or len(titles) > 1)


class DeleteNote(Command, frozen=True, tag="delete_note"):
    access = Access.PLAYER
    while_paused = True
    note: int
    checksum: int  # of the text that was on screen

    def decide(self, turn: Turn[Any]) -> None:
        note = found(_notebook(turn, self.note < 0).get(self.note), GONE)
        require(_checksum(note) == self.checksum, "Someone has just changed that note. Read it first.")
        turn.emit(NoteDeleted(self.note, note.title, turn.actor.name))


class ShareNote(Command, frozen=True, tag="share_note"):
    access = Access.GM
    while_paused = True
    note: int
    checksum: int  # of the text that was on screen

    def decide(self, turn: Turn[Any]) -> None:
        note = found(_notebook(turn, gm_only=True).get(self.note), GONE)
        DeleteNote(self.note, self.checksum).decide(turn)
        AddNote(note.title, note.text).decide(turn)


def sections(table: Table[Any], actor: Actor, gm_only: bool) -> tuple[Section, ...]:
    if gm_only and not actor.is_gm:
        return ()
    writes = actor.role is not Role.SPECTATOR
    key, title = ("private-notes", "Private notes") if gm_only else ("shared-notes", "Shared notes")
    add = Button("Add the note", AddNote("", "", gm_only))
    new = Offer(f"new-{key}", (add,), f"Write a {title[:-1].lower()}", fields=(_TITLE, _TEXT), folded=True)
    notes = _notes(table, gm_only)
    text = "Players never see these." if gm_only else "" if notes else "None yet."
    return (
        Section(key, title, (new,) if writes else (), text),
        *(
            Section(f"{key}-{abs(n)}", note.title, _offers(n, note) if writes else (), markdown=note.text, folded=True)
            for n, note in notes.items()
        ),
    )


def _offers(number: int, note: Note) -> tuple[Offer, ...]:
    save = Button("Save the note", EditNote(number, note.title, note.text, note.title, note.text))
    checksum = _checksum(note)
    buttons = [Button("Delete", DeleteNote(number, checksum), tone="quiet", confirm="Delete this note for good?")]
    if number < 0:
        share = ShareNote(number, checksum)
        buttons.insert(0, Button("Share with the table", share, tone="quiet", confirm="Let everyone read this note?"))
    return (
        Offer(f"edit-note-{number}", (save,), "Edit", fields=_EDITED, folded=True),
        Offer(f"note-{number}-tools", tuple(buttons)),
    )
