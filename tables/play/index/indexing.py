"""Makes the index's rows for one stretch of a log, from its entries alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from rules.engine.codec import codec, write
from rules.engine.game import AnyGame
from rules.engine.record import Record
from tables.play.index import labels, lives
from tables.play.index.lives import DatedChange
from tables.play.models import Entry

FACES = "faces"
# Line for line, each word of the stretch and the entries that hold it. Apart, so that a search scans only the words.
TERMS, PLACES = "terms", "places"


def life_key(character: int) -> str:
    return f"life {character}"


def turns_key(character: int) -> str:
    """For the entry that last changed each of a character's ties."""
    return f"turns {character}"


def trail_key(character: int, name: str) -> str:
    """For every change to one tie."""
    return f"trail {labels.bucket(f'{character} {name}')}"


def faces(entries: QuerySet[Entry]) -> Counter[str]:
    return Counter(sorted("".join(entries.exclude(faces="").values_list("faces", flat=True))))


def rows_for(game: AnyGame, entries: QuerySet[Entry], after: int) -> dict[str, str]:
    """By key. Entries are listed by how far they come `after` the stretch before."""
    listed: dict[str, list[int]] = defaultdict(list)
    places: dict[str, list[int]] = defaultdict(list)
    nights: dict[int, list[int]] = defaultdict(list)
    rows = entries.order_by("seq").values_list("seq", "night", "events", "kinds", "about", "words")
    for seq, night, events, kinds, about, words in rows:
        record = Record(seq, None, codec(game).read_events(events))
        keys = (*labels.of(record, "@" in words), *map(labels.kind, _split(kinds)), *map(labels.about, _split(about)))
        for key in dict.fromkeys(keys):
            listed[key].append(seq - after)
        for term in dict.fromkeys(words.split()):
            places[term].append(seq - after)
        for character in _split(about):
            nights[int(character)].append(night)
    values = listed | _of_sheets(game, nights, lives.history(entries)) | {FACES: faces(entries)}
    searched = {TERMS: "\n".join(places), PLACES: "\n".join(map(write, places.values()))}
    return {key: write(value) for key, value in values.items()} | searched


def _of_sheets(game: AnyGame, nights: dict[int, list[int]], history: list[DatedChange]) -> dict[str, Any]:
    changes: dict[int, list[DatedChange]] = defaultdict(list)
    trails: dict[str, list[DatedChange]] = defaultdict(list)
    last_turns: dict[str, dict[str, int]] = defaultdict(dict)
    for dated in history:
        changes[dated.change.character].append(dated)
    for dated in lives.turns(history):
        character, name = dated.change.character, dated.change.key
        trails[trail_key(character, name)].append(dated)
        last_turns[turns_key(character)][name] = dated.seq
    lived = {life_key(number): lives.life(game, nights[number], changes[number]) for number in nights}
    return lived | trails | last_turns


def _split(tags: str) -> Iterable[str]:
    return filter(None, tags.split(","))
