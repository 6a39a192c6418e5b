"""Notes, as logs from before the World hold them. `tables.world` makes pages of these events."""

from rules.core.story import Audience, Kind, Line
from rules.core.text import isolated
from rules.engine.events import Event


def _notice(by: str, did: str, note: int, title: str) -> tuple[Line, ...]:
    if note < 0:
        # GMs share their screens, so even their own log leaves out the title.
        return (Line(f"{isolated(by)} {did} a private note.", Kind.TABLE, audience=Audience(gms=True)),)
    which = f"the note “{isolated(title)}”" if title else "a note"
    return (Line(f"{isolated(by)} {did} {which}.", Kind.TABLE),)


class NoteSaved(Event, frozen=True, tag="note_saved"):
    lasting = True
    note: int  # negative for a note that only GMs read
    title: str
    text: str
    by: str
    merged: bool = False

    def tell(self) -> tuple[Line, ...]:
        did = "saved changes alongside someone else's in" if self.merged else "saved"
        return _notice(self.by, did, self.note, self.title)


class NoteDeleted(Event, frozen=True, tag="note_deleted"):
    lasting = True
    note: int
    title: str
    by: str

    def tell(self) -> tuple[Line, ...]:
        return _notice(self.by, "deleted", self.note, self.title)
