"""Searching the log. The database finds candidates, and each is checked against the lines that its reader may see."""

from collections.abc import Iterable
from itertools import islice

from django.db.models import Q, QuerySet
from markupsafe import Markup
from msgspec import Struct

from rules.core.story import Kind
from rules.core.table import Actor
from rules.core.words import occurrences, search_words, searchable
from tables.chronicle.reading import Passage, Reading
from tables.play.index import labels
from tables.play.index.finding import Index
from tables.play.models import Entry

PAGE = 50
AROUND = 10  # entries on each side of one that is opened
QUERY_LIMIT = 200
# Room for a page and for the entries among them that the reader cannot see, so that one query is nearly always enough.
BATCH = 4 * PAGE

KINDS = {
    Kind.STORY: "Story",
    Kind.ROLL: "Dice and cards",
    Kind.TALK: "Talk",
    Kind.CAPTION: "Titles and summaries",
    Kind.CORRECTION: "Corrections",
    Kind.CHAPTER: "Nights and phases",
    Kind.DETAIL: "Details",
    Kind.TABLE: "Seats and house rules",
}


class Search(Struct, frozen=True):
    text: str = ""
    character: int | None = None
    kind: Kind | None = None

    @property
    def words(self) -> list[str]:
        return search_words(self.text)


def find(reading: Reading, search: Search, before: int | None) -> tuple[list[Passage], bool]:
    """A page of matches, and whether there is an earlier one."""
    words, wanted = search.words, Q() if before is None else Q(seq__lt=before)
    if search.character is not None:
        wanted &= Q(about__contains=f",{search.character},")
    if search.kind:
        wanted &= Q(kinds__contains=f",{search.kind},")
    wanted &= Q(*(Q(words__contains=word) for word in words))
    sets = _likely(reading, search, before)
    candidates = (one for entries in sets for one in reading.passages(entries.filter(wanted), BATCH, backwards=True))
    found = list(islice((one for one in candidates if _matches(one, search, words, reading.reader)), PAGE + 1))
    return found[:PAGE], len(found) > PAGE


def around(reading: Reading, seq: int) -> list[Passage]:
    """An entry among those that came just before and after it, in the order in which they happened."""

    def nearest(entries: QuerySet[Entry], count: int, backwards: bool) -> list[Passage]:
        seen = (one for one in reading.passages(entries, 4 * count, backwards) if one.lines or one.changes)
        return list(islice(seen, count))

    earlier = nearest(reading.entries.filter(seq__lte=seq), AROUND + 1, backwards=True)
    return earlier[::-1] + nearest(reading.entries.filter(seq__gt=seq), AROUND, backwards=False)


def _likely(reading: Reading, search: Search, before: int | None) -> Iterable[QuerySet[Entry]]:
    """Sets of entries, the latest first, found by whichever part of the search is likely to leave the fewest."""
    index = Index(reading.campaign, up_to=before)
    if search.words:
        return index.holding(search.words)
    if search.character is not None:
        return index.labelled([labels.about(search.character)])
    return index.labelled([labels.kind(search.kind)]) if search.kind else [reading.entries]


def _matches(passage: Passage, search: Search, words: list[str], reader: Actor) -> bool:
    if not passage.lines and not passage.changes:
        return False
    if search.kind and not any(line.kind is search.kind for line in passage.lines):
        return False
    if search.character is not None and not _seen_to_concern(passage, search.character, reader):
        return False
    told = searchable(" ".join(f"{line.speaker} {line.text}" for line in passage.lines)) if words else ""
    return all(word in told for word in words)


def _seen_to_concern(passage: Passage, character: int, reader: Actor) -> bool:
    return any(change.character == character for change in passage.changes) or any(
        character in about for _, about in passage.by_event(reader)
    )


def marked(text: str, words: list[str]) -> Markup:
    """As HTML, in which the words that were searched for are picked out."""
    html, done = [], 0
    for start, end in occurrences(text, words):
        html += [text[done:start], Markup("<mark>%s</mark>") % text[start:end]]
        done = end
    return Markup().join([*html, text[done:]])
