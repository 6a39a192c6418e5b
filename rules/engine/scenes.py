"""What a retelling makes of a night: scenes, of people's own writing and of generated paragraphs."""

from msgspec import Struct

from rules.core.story import Kind, Line
from rules.engine.events import Event


class Beat(Struct, frozen=True):
    """An event to retell: one that was not undone, and has no secret line."""

    seq: int
    event: Event
    move: tuple[Event, ...]  # all the events of its entry, which show its cause; a silent one may hold a secret
    lines: tuple[Line, ...]

    @property
    def about(self) -> tuple[int, ...]:
        return self.event.about()

    @property
    def written(self) -> list[Line]:
        return [line for line in self.lines if line.kind is Kind.STORY and line.writing]

    @property
    def beside_writing(self) -> bool:
        """Whether someone wrote about the same move, so that less need be generated."""
        return any(line.writing for event in self.move for line in event.tell())

    def beside(self, *kinds: type[Event]) -> bool:
        """Whether the same move made an event of one of these kinds."""
        return any(isinstance(event, kinds) for event in self.move)


class Span(Struct, frozen=True):
    text: str
    quoted: bool = False  # a suggestion, word for word; it may call the player "you"


class Paragraph(Struct):
    """Someone's own words if it has a `line`, and otherwise generated `spans`."""

    seq: int
    spans: list[Span] = []
    line: Line | None = None
    aside: bool = False  # about the record rather than the story


class Highlight(Struct, frozen=True):
    """A sentence that can stand alone in a night's teaser."""

    weight: float
    line: Line
    about: tuple[int, ...]


class Scene(Struct):
    hour: str = ""  # the part of the night, which several scenes may share
    title: str = ""
    together: bool = False  # each character's own story needs all of it
    beats: list[Beat] = []
    paragraphs: list[Paragraph] = []
    highlights: list[Highlight] = []

    @property
    def dice(self) -> list[Line]:
        return [line for beat in self.beats for line in beat.lines if line.kind is Kind.ROLL or line.dice]
