"""Makes pages of the notes in a log from before the World, and erases a note's words there when its page goes."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import blake2b

from django.db.models import QuerySet
from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.text import folded, shortened
from rules.engine.codec import codec, write
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.record import Record
from rules.shared.writing.notes import NoteDeleted, NoteSaved
from rules.shared.writing.people import PersonNoted, PersonRemoved
from tables.campaigns.models import Campaign
from tables.limits import long_work
from tables.play.index import labels, stretches
from tables.play.index.finding import Index
from tables.play.log import commit, load
from tables.play.models import Entry, with_event
from tables.world.models import BATCH, PAGE_NAME_LIMIT, Origin, Page, PageKind, PageVersion

NOTE_LIMIT = 4_000  # Earlier releases kept 200 notes, and a note on each of about 2,000 NPCs.


def person_key(name: str) -> str:
    return f"person:{blake2b(folded(name).encode(), digest_size=12).hexdigest()}"


def adopt(head: load.Version) -> None:
    """Each save becomes a version. A page that exists already, or did, is left alone."""
    saves: dict[str, list[tuple[Record, NoteSaved | PersonNoted]]] = defaultdict(list)
    for record, _ in _records(Entry.objects.filter(campaign=head.campaign), head.game):
        for event in record.events:
            if isinstance(event, NoteSaved | PersonNoted):
                saves[_key(event)].append((record, event))
            else:
                saves.pop(_key(event), None)
    require(len(saves) <= NOTE_LIMIT, f"This log holds more than {NOTE_LIMIT:,} notes, which no release allowed.")
    for key, history in saves.items():
        _adopt(head.campaign, key, history)


@long_work.short_transaction()
def _adopt(campaign: int, key: str, history: list[tuple[Record, NoteSaved | PersonNoted]]) -> None:
    """All at once, or a rebuild that resumes would take an origin with no page for a note that was deleted."""
    origin, new = Origin.objects.get_or_create(campaign_id=campaign, key=key)
    first, event = history[0]
    if isinstance(event, NoteSaved) and new:
        page = Page(campaign_id=campaign, kind=PageKind.NOTE, hidden=event.note < 0, author=first.seat or 0)
    elif origin.page and origin.page.untouched:
        page = origin.page
    else:
        return
    versions = [_version(page, *save) for save in history]
    page.name, page.text, page.untouched = versions[-1].name, versions[-1].text, False
    page.indexed().save()
    PageVersion.objects.bulk_create(versions, BATCH)
    origin.page = page
    origin.save()


def erase(campaign: Campaign, keys: list[str]) -> None:
    sets = Index(campaign).labelled([labels.NOTES]) if keys else ()
    for record, changes in [each for entries in sets for each in _records(entries, campaign.rules)]:
        events = tuple(_erased(event) if _key(event) in keys else event for event in record.events)
        if events != record.events:
            told = commit.told_columns(replace(record, events=events), changes)
            Entry.objects.filter(campaign=campaign, seq=record.seq).update(events=write(events), **told)
            stretches.forget(campaign.pk, [record.seq], load.latest_seq(campaign.pk))


def _records(entries: QuerySet[Entry], game: AnyGame) -> Iterator[tuple[Record, str]]:
    """The entries that saved or deleted a note, each with its stored changes."""
    noting = with_event(NoteSaved, NoteDeleted, PersonNoted, PersonRemoved)
    rows = entries.filter(noting).order_by("seq").values_list("seq", "seat", "events", "voided", "at", "changes")
    for seq, seat, events, voided, at, changes in rows:
        yield Record(seq, seat, codec(game).read_events(events), voided, load.milliseconds(at)), changes


def _key(event: Event) -> str:
    if isinstance(event, PersonNoted | PersonRemoved):
        return person_key(event.name)
    return f"note:{event.note}" if isinstance(event, NoteSaved | NoteDeleted) else ""


def _erased(event: Event) -> Event:
    return replace(event, **dict.fromkeys(_WORDS.get(type(event), ()), ""))


_WORDS: dict[type[Event], tuple[str, ...]] = {NoteSaved: ("title", "text"), PersonNoted: ("note",)}


def _version(page: Page, record: Record, event: NoteSaved | PersonNoted) -> PageVersion:
    if isinstance(event, NoteSaved):
        name, text = shortened(event.title, PAGE_NAME_LIMIT) or "Note", event.text
    else:
        name, text = page.name, f"{page.text}\n\n{event.note}".strip()
    at = datetime.fromtimestamp(record.at / 1000, UTC)
    return PageVersion(page=page, at=at, by=event.by, public=not page.hidden, name=name, text=text, secret="")
