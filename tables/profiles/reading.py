"""Finds what is written about characters. It is in the log alone, and not in the table's state."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

from rules.core.table import Actor
from rules.engine.codec import codec
from rules.engine.events import Event
from rules.engine.game import Question
from rules.shared.profiles import NOTES, Described, NotedPrivately
from rules.shared.seating.cast import CharacterClaimed
from tables.campaigns.models import Campaign
from tables.characters.models import Character
from tables.pictures.album import ACCEPT
from tables.play.index import labels
from tables.play.index.finding import Index
from tables.play.models import with_event

EVERYONE = 0  # in place of a seat, for what is not private


class Written(Struct):
    """A character's answers, or one seat's notes on it."""

    made: int = 0  # the entry that made the character
    seq: int = 0  # the entry that holds the texts; an earlier one belongs to a making that was undone
    texts: dict[str, str] = {}  # by key


class Shown(Struct, frozen=True):
    """A character's profile, as one reader sees it."""

    character: Character
    seat: int
    may_edit: bool
    questions: tuple[Question, ...]
    answers: dict[str, str]
    notes: str | None  # none for a reader who has no notes on it and cannot begin any
    accept: str = ACCEPT

    @property
    def answered(self) -> list[tuple[Question, str]]:
        return [(question, text) for question in self.questions if (text := self.answers.get(question.key))]


def written(
    campaign: Campaign, characters: Collection[int] | None = None, seat: int = EVERYONE
) -> dict[tuple[int, int], Written]:
    """By character and seat: everyone's answers, and this seat's notes.

    An undone character's number is given out again. Only the seat that had it before finds what was written then.
    """
    found: dict[tuple[int, int], Written] = defaultdict(Written)
    makers: dict[int, int] = {}
    for seq, event in logged(campaign, characters, Described, NotedPrivately, CharacterClaimed):
        if isinstance(event, CharacterClaimed):
            for reader in (EVERYONE, seat):
                kept = found[event.who.id, reader] if makers.get(event.who.id) == event.seat else Written()
                found[event.who.id, reader] = Written(seq, kept.seq, kept.texts)
            makers[event.who.id] = event.seat
        elif isinstance(event, Described) or (isinstance(event, NotedPrivately) and seat and event.seat == seat):
            each = found[event.who.id, EVERYONE if isinstance(event, Described) else seat]
            each.seq, each.texts = seq, (each.texts if each.seq == seq else {}) | {event.key: event.text}
    return found


def logged(campaign: Campaign, characters: Collection[int] | None, *kinds: type[Event]) -> Iterator[tuple[int, Event]]:
    """Events of these kinds about these characters or any, undone ones too, in order and each after its entry's seq."""
    keys = [labels.PROFILES] if characters is None else list(map(labels.profile, characters))
    for entries in reversed(list(Index(campaign).labelled(keys))):
        for seq, stored in entries.filter(with_event(*kinds)).order_by("seq").values_list("seq", "events"):
            events = (event for event in codec(campaign.rules).read_events(stored) if isinstance(event, kinds))
            yield from ((seq, event) for event in events if characters is None or event.about()[0] in characters)


def public(campaign: Campaign, characters: Collection[int] | None = None) -> dict[int, list[tuple[str, str]]]:
    """By character, the label and text of each answer."""
    questions = campaign.rules.questions
    return {
        character: [(question.label, text) for question in questions if (text := each.texts.get(question.key))]
        for (character, _), each in written(campaign, characters).items()
    }


def may_edit(character: Character, reader: Actor) -> bool:
    return reader.is_gm or reader.seat == character.owner


def shown(character: Character, reader: Actor) -> Shown:
    """Notes stay with the seat that wrote them, even when the character is given to another."""
    campaign, number = character.campaign, character.number
    found = written(campaign, [number], reader.seat)
    notes = found[number, reader.seat].texts.get(NOTES, "") if reader.seat else ""
    return Shown(
        character,
        reader.seat,
        may_edit(character, reader),
        campaign.rules.questions,
        found[number, EVERYONE].texts,
        notes if notes or reader.seat == character.owner else None,
    )
