"""Lines of story gathered into paragraphs.

Players act at once, so their lines interleave. Between one heading or scene and the next, each has a paragraph.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from rules.engine.story import Kind, Line
from rules.engine.table import Actor
from tables.chronicle.reading import Passage
from tables.play.log.changes import Change

STORY_KINDS = (Kind.STORY, Kind.CHAPTER)
# Characters of text, past which a paragraph takes no further entry.
LONG_ENOUGH = 200


class StoryLine(Struct, frozen=True):
    seq: int
    line: Line
    about: tuple[int, ...]


class Paragraph(Struct):
    """One character's consecutive lines, or a single heading, scene or quotation."""

    lines: list[Line]
    seq: int  # of its last line
    scene: bool  # about nobody in particular
    changes: list[tuple[int, Change]] = []  # with the entry that made each

    @property
    def heading(self) -> bool:
        return self.lines[0].kind is Kind.CHAPTER


def story(passage: Passage, reader: Actor) -> Iterator[StoryLine]:
    for line, about in passage.by_event(reader):
        if line.kind in STORY_KINDS:
            yield StoryLine(passage.seq, line, about)


def gathered(lines: Iterable[StoryLine]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    unfinished: dict[int, Paragraph] = {}  # by the character who leads it
    for told in lines:
        current = unfinished.get(told.about[0]) if told.about else None
        if current and not told.line.speaker and (told.seq == current.seq or _length(current) < LONG_ENOUGH):
            current.lines.append(told.line)
            current.seq = told.seq
            continue
        paragraphs.append(Paragraph([told.line], told.seq, not told.about))
        if not told.about:
            unfinished.clear()
        elif told.line.speaker:
            unfinished.pop(told.about[0], None)
        else:
            unfinished[told.about[0]] = paragraphs[-1]
    return paragraphs


def _length(paragraph: Paragraph) -> int:
    return sum(len(line.text) for line in paragraph.lines)
