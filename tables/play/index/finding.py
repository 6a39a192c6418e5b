"""What pages ask of a log: the index answers for its whole stretches, and the entries themselves for the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import TypeVar

from django.db.models import Q, QuerySet
from msgspec import json

from tables.campaigns.models import Campaign
from tables.play.index import indexing, lives, stretches
from tables.play.index.indexing import FACES, PLACES, TERMS
from tables.play.index.lives import DatedChange, Life
from tables.play.log import load
from tables.play.models import Entry, IndexRow

T = TypeVar("T")

ENTRIES_A_QUERY = 200
STRETCHES_A_QUERY = 10
FEW = 4  # entries of a stretch, which cost less to read than another word does to look up

_read_places = json.Decoder(list[int]).decode
_read_turns = json.Decoder(dict[str, int]).decode


class Index:
    """It knows nothing of who may read what, so check each entry that it finds."""

    def __init__(self, campaign: Campaign, up_to: int | None = None) -> None:
        self._campaign, self._up_to = campaign, up_to
        self._entries = Entry.objects.filter(campaign=campaign)

    def labelled(self, keys: Collection[str]) -> Iterator[QuerySet[Entry]]:
        """Sets of entries, the latest set first, that between them have all with any of these `labels`."""
        yield self._recent
        seqs = {seq for stretch, _, value in self._rows(keys) for seq in _seqs(stretch, _read_places(value))}
        yield from self._in_batches(sorted(seqs, reverse=True))

    def holding(self, words: Sequence[str]) -> Iterator[QuerySet[Entry]]:
        """The same, for the entries whose `words` hold every one of these."""
        yield self._recent
        if self._indexed:
            yield from self._in_batches(self._holders(words))

    def faces(self) -> Counter[str]:
        """How often each came up, of the six-sided dice rolled in the open."""
        counts = indexing.faces(self._recent)
        for each in self._values([FACES], dict[str, int]):
            counts.update(each)
        return counts

    def life(self, character: int) -> Life:
        nights = self._recent.filter(about__contains=f",{character},").values_list("night", flat=True).distinct()
        recent = lives.life(self._campaign.rules, nights, lives.history(self._recent, character))
        whole = Life()
        for part in (*self._values([indexing.life_key(character)], Life), recent):
            whole.extend(part)
        whole.nights = sorted(set(whole.nights))
        return whole

    def last_turns(self, characters: Iterable[int]) -> dict[int, dict[str, int]]:
        """The entry that last changed each of their ties, by character and then by name."""
        turns: dict[int, dict[str, int]] = defaultdict(dict)
        keys = {indexing.turns_key(character): character for character in characters}
        for _, key, value in self._rows(keys):
            turns[keys[key]] |= _read_turns(value)
        for dated in self._recent_turns:
            turns[dated.change.character][dated.change.key] = dated.seq
        return turns

    def trails(self, ties: Iterable[tuple[int, str]]) -> dict[tuple[int, str], list[DatedChange]]:
        """Every change to each of these ties, oldest first. A tie goes by its character and its name."""
        trails, keys = defaultdict(list), {indexing.trail_key(*tie) for tie in ties}
        for turns in (*self._values(keys, list[DatedChange]), self._recent_turns):
            for dated in turns:
                trails[dated.change.character, dated.change.key].append(dated)
        return trails

    @cached_property
    def _indexed(self) -> int:
        """The last entry that the index answers for."""
        head = load.latest_seq(self._campaign.pk)
        return stretches.last_whole(head if self._up_to is None else min(head, self._up_to))

    @property
    def _recent(self) -> QuerySet[Entry]:
        recent = self._entries.filter(seq__gt=self._indexed)
        return recent if self._up_to is None else recent.filter(seq__lte=self._up_to)

    @cached_property
    def _recent_turns(self) -> list[DatedChange]:
        return lives.turns(lives.history(self._recent.filter(changes__contains=',"tie",')))

    def _rows(self, keys: Collection[str], **which: object) -> list[tuple[int, str, str]]:
        if not self._indexed:
            return []
        return stretches.read(self._campaign.pk, self._campaign.rules, keys, stretch__lte=self._indexed, **which)

    def _values(self, keys: Collection[str], kind: type[T]) -> list[T]:
        decode = json.Decoder(kind).decode
        return [decode(value) for _, _, value in self._rows(keys)]

    def _holders(self, words: Sequence[str]) -> Iterator[int]:
        """The latest first."""
        held = Q(*(Q(value__contains=word) for word in words)) | Q(key=stretches.PENDING)
        likely = IndexRow.objects.filter(held, campaign=self._campaign, key__in=(TERMS, stretches.PENDING))
        waiting = iter(sorted(likely.values_list("stretch", flat=True), reverse=True))
        while some := list(islice(waiting, STRETCHES_A_QUERY)):
            rows = {(stretch, key): value for stretch, key, value in self._rows((TERMS, PLACES), stretch__in=some)}
            for stretch in (each for each in some if (each, TERMS) in rows):
                places = _places_of(words, rows[stretch, TERMS], rows[stretch, PLACES].split("\n"))
                yield from _seqs(stretch, sorted(places, reverse=True))

    def _in_batches(self, seqs: Iterable[int]) -> Iterator[QuerySet[Entry]]:
        waiting = iter(seqs)
        while batch := list(islice(waiting, ENTRIES_A_QUERY)):
            yield self._entries.filter(seq__in=batch)


def _seqs(stretch: int, places: list[int]) -> list[int]:
    return [stretch - stretches.LENGTH + place for place in places]


def _places_of(words: Sequence[str], terms: str, places: list[str]) -> set[int]:
    """The longest word is looked up first, as likely to be the rarest."""
    found = None
    for word in sorted(words, key=len, reverse=True):
        lines = set(accumulate(before.count("\n") for before in terms.split(word)[:-1]))
        holders = set[int]().union(*(_read_places(places[line]) for line in lines))
        if len(found := holders if found is None else found & holders) <= FEW:
            break
    return found or set()
