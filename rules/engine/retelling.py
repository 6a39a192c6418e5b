"""Turns one night's events into scenes. A game subclasses this to group them its own way and to find better words."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec import Struct

from rules.core.naming import TOGETHER, filled, short_name
from rules.core.pronouns import Pronouns, pronouns
from rules.core.story import Kind, Line, Who
from rules.core.text import isolated, listed, sentence
from rules.engine.events import Event
from rules.engine.scenes import Beat, Highlight, Paragraph, Scene, Span

ACT_LIMIT = 5_000  # events held at a time; a longer act is told in pieces
LONG_ENOUGH = 520  # characters, past which a paragraph takes no further move
WRITING_WEIGHT = 3

# The games' lines call a player "you". The first in a scene asks the reader to stand in that character's place.
_SECOND_PERSON = re.compile(r"\byou(rs?|rself)?\b", re.IGNORECASE)
VIEWPOINTS = (
    "Put yourself in {their} place:",
    "From where {they:stands}:",
    "See it as {they:does}:",
    "Through {their} eyes:",
)

E = TypeVar("E", bound=Event)
Party = Who | Sequence[Who]


class Member(Struct, frozen=True):
    """A character, as far as a sentence needs to know."""

    name: str
    pronouns: str = ""  # as typed


class Retelling:
    """Retells one night. `opens` cuts its events into acts, and `divide` cuts each act into scenes."""

    def __init__(self, night: int, cast: Mapping[int, Member]) -> None:
        self.night = night
        self.cast = cast
        self.hour = ""
        self.scene = Scene()
        self._seq = 0  # of the entry being told
        self._told = (0, tuple[int, ...]())  # the last sentence's entry, and whom it was about
        self._paragraph: Paragraph | None = None
        self._topic: tuple[int, ...] = ()  # whom a pronoun would mean
        self._subject: tuple[int, ...] = ()  # who was last spoken of, even if a pronoun would now be unclear
        self._names: dict[Who, str] = {}  # those who have been given in full tonight
        self._addressed = False  # whether this scene has said who "you" is
        self._used: Counter[Sequence[str]] = Counter()

    @staticmethod
    def closes(event: Event) -> bool:
        """Whether it ends a night before the next begins."""
        return False

    def opens(self, beat: Beat) -> bool:
        return any(line.kind is Kind.CHAPTER for line in beat.lines)

    def divide(self, act: list[Beat]) -> list[Scene]:
        """The scenes of an act, each with its beats in the order in which to tell them."""
        self.hour = next((line.text for line in act[0].lines if line.kind is Kind.CHAPTER), self.hour)
        return [Scene(self.hour, beats=gathered(act))]

    def tell(self, beat: Beat) -> None:
        """Adds the generated sentences for one event. What people wrote in it is added afterwards by the caller."""
        for line in beat.lines:
            if line.kind is Kind.STORY and line not in beat.written:
                self._turn_to(beat.about)
                self._add(Span(line.text))
                self.scene.highlights.append(Highlight(1 + bool(line.tone), line, beat.about))
                self._topic = ()

    def finish(self) -> None:
        """Called at the end of each scene, to add any sentence that was held back."""

    def scenes(self, beats: Iterable[Beat], character: int | None = None) -> Iterator[Scene]:
        """The scenes of the whole night, or of one character's part in it."""
        for act in self._acts(beats):
            for scene in self.divide(act):
                self.scene = scene
                if character is None or self._narrow(character):
                    self._tell_scene()
                    if self.scene.paragraphs or self.scene.dice:
                        yield self.scene

    def say(self, party: Party, *templates: str, weight: float = 0, **values: object) -> None:
        """Adds a sentence, taking the templates in turn. One with a weight can stand alone, as a highlight."""
        people, template = _people(party), self.vary(*templates)
        if weight:
            self.highlight(weight, people, template, **values)
        ids = tuple(who.id for who in people)
        self._turn_to(ids)
        mentioned, known = re.search(r"\{the(y|m|ir)\b", template), self._topic == ids
        name = listed(map(self.name, people)) if mentioned and not known else ""
        self._add(Span(filled(template, name, self._pronouns(people), known, values)))
        if mentioned:
            self._topic = self._subject = ids
        if "name" in values:  # somebody else, whom the next pronoun could mean
            self._topic = ()

    def quote(self, party: Party, text: str, *leads: str) -> None:
        """Adds a suggestion as it was shown, or what a player typed in its place, after one of the `leads`."""
        self._turn_to(tuple(who.id for who in _people(party)))
        if leads and not self._addressed and _SECOND_PERSON.search(text):
            leads, self._addressed = VIEWPOINTS, True
        if leads:
            self.say(party, *leads)
        self._add(Span(sentence(text), quoted=True))
        own = self._pronouns(_people(party))
        if {own.they, own.them, own.their} & set(re.findall(r"\w+", text.lower())):
            self._topic = ()

    def highlight(self, weight: float, party: Party, template: str, **values: object) -> None:
        people = _people(party)
        text = filled(template, listed(people), self._pronouns(people), False, values)
        self.scene.highlights.append(Highlight(weight, Line(text), tuple(who.id for who in people)))

    def vary(self, *choices: str) -> str:
        """The next of these choices in rotation, starting from a different one each night."""
        self._used[choices] += 1
        return choices[(self.night + self._used[choices] - 2) % len(choices)]

    def name(self, who: Who) -> str:
        """A character's name: in full the first time tonight, and then shortened."""
        if who in self._names:
            return self._names[who]
        others = (member.name for number, member in self.cast.items() if number != who.id)
        self._names[who] = isolated(short_name(who.name, others))
        return str(who)

    def is_telling(self, who: Who) -> bool:
        """Whether the last sentence was about this character alone, so that the next need not say whose it is."""
        return self._subject == (who.id,)

    def events(self, kind: type[E]) -> list[E]:
        """All of one kind in the scene being told, for a sentence that sums them up."""
        return [beat.event for beat in self.scene.beats if isinstance(beat.event, kind)]

    def new_paragraph(self) -> None:
        self._paragraph, self._topic, self._subject = None, (), ()

    def _pronouns(self, people: Sequence[Who]) -> Pronouns:
        return self._of(people[0].id) if len(people) == 1 else TOGETHER

    def _of(self, character: int) -> Pronouns:
        member = self.cast.get(character, Member(""))
        return pronouns(member.pronouns, member.name)

    def _acts(self, beats: Iterable[Beat]) -> Iterator[list[Beat]]:
        act: list[Beat] = []
        for beat in beats:
            if act and (self.opens(beat) or (len(act) >= ACT_LIMIT and beat.seq != act[-1].seq)):
                yield act
                act = []
            act.append(beat)
        if act:
            yield act

    def _narrow(self, character: int) -> bool:
        """Leaves in the scene what belongs to one character's story. False if they were not in it."""
        scene = self.scene
        if not any(character in beat.about and beat.lines for beat in scene.beats):
            return False
        if not scene.together:
            scene.beats = [beat for beat in scene.beats if character in beat.about or not beat.about]
        return True

    def _tell_scene(self) -> None:
        self.new_paragraph()
        self._addressed = False
        for beat in self.scene.beats:
            self._seq = beat.seq
            self.tell(beat)
            for line in beat.written:
                self._set_apart(Paragraph(beat.seq, line=line))
                self.scene.highlights.append(Highlight(WRITING_WEIGHT, line, beat.about))
            if beat.written and beat.written[-1].speaker and beat.about:  # The words stand under their name.
                self._subject, self._told = beat.about, (beat.seq, beat.about)
                self._topic = () if self._of(beat.about[0]).plural else beat.about
            for line in beat.lines:
                if line.kind is Kind.CORRECTION:
                    self._set_apart(Paragraph(beat.seq, [Span(line.text)], aside=True))
        self.finish()

    def _turn_to(self, about: tuple[int, ...]) -> None:
        """Starts a paragraph when the story turns to other characters, or to a new move after a long paragraph."""
        seq, before = self._told
        long = seq != self._seq and self._paragraph and _length(self._paragraph) > LONG_ENOUGH
        if long or set(about).isdisjoint(before):
            self.new_paragraph()
        self._told = self._seq, about

    def _set_apart(self, paragraph: Paragraph) -> None:
        self.scene.paragraphs.append(paragraph)
        self.new_paragraph()

    def _add(self, span: Span) -> None:
        if self._paragraph is None:
            self._paragraph = Paragraph(self._seq)
            self.scene.paragraphs.append(self._paragraph)
        spans = self._paragraph.spans
        if span.quoted and spans and spans[-1].quoted:
            span = Span(f"{spans.pop().text} {span.text}", quoted=True)
        spans.append(span)


def gathered(beats: list[Beat], strand: Callable[[Beat], Hashable] = lambda beat: beat.about[:1]) -> list[Beat]:
    """Players act at once, so this brings each one's beats together.

    Nothing moves past words that were written on their own, since people answer one another.
    """
    ordered: list[Beat] = []
    for _, run in groupby(beats, _stands_alone):
        strands: dict[Hashable, list[Beat]] = {}
        for beat in run:
            strands.setdefault(None if _stands_alone(beat) else strand(beat), []).append(beat)
        ordered += [beat for each in strands.values() for beat in each]
    return ordered


def _stands_alone(beat: Beat) -> bool:
    told = any(line.kind is Kind.STORY for line in beat.lines)
    return told and (not beat.about or (bool(beat.written) and len(beat.move) == 1))


def _people(party: Party) -> Sequence[Who]:
    return (party,) if isinstance(party, Who) else party


def _length(paragraph: Paragraph) -> int:
    return sum(len(span.text) for span in paragraph.spans)
