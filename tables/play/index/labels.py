"""The keys under which the index lists entries. A list may name more than it should, so its reader checks each."""

from collections.abc import Iterator
from zlib import crc32

from rules.core.words import search_words
from rules.engine.record import Record
from rules.shared.profiles import Described, NotedPrivately, Presented
from rules.shared.seating.cast import CharacterClaimed
from rules.shared.writing.captions import Captioned
from rules.shared.writing.notes import NoteSaved
from rules.shared.writing.people import PersonMet, PersonNoted
from rules.shared.writing.threads import ThreadOpened
from tables.prose import MENTION, Mention

BUCKETS = 4_096
PROFILES, NOTES = "profiles", "notes"


def bucket(name: str) -> int:
    """Names share these numbers, so that no key holds anyone's words and no amount of writing makes more keys."""
    return crc32("".join(search_words(name))[:60].encode()) % BUCKETS


def mentioned(text: str) -> list[str]:
    return [Mention.of(match).name for match in MENTION.finditer(text)]


def kind(kind: str) -> str:
    return f"kind {kind}"


def about(character: int | str) -> str:
    return f"about {character}"


def captions(night: int) -> str:
    """The premise and the epilogues are those of night 0."""
    return f"captions {night}"


def profile(character: int) -> str:
    return f"profile {character}"


def named(name: str) -> str:
    """Where a name is mentioned, or someone of that name is met."""
    return f"named {bucket(name)}"


def thread(number: int) -> str:
    return f"thread {number % BUCKETS}"


def of(record: Record, mentions: bool) -> Iterator[str]:
    """Those that follow from its events. Lines are costly to tell, so they are read only if they may hold mentions."""
    for event in record.events:
        match event:
            case Captioned():
                yield captions(event.night)
            case Described() | NotedPrivately() | Presented() | CharacterClaimed():
                yield from (PROFILES, profile(event.who.id))
            case NoteSaved() | PersonNoted():
                yield NOTES
            case PersonMet():
                yield named(event.name)
            case ThreadOpened():
                yield thread(event.number)
    for line in record.lines if mentions else ():
        yield from map(named, mentioned(line.text))
