"""The titles, summaries, premise and epilogues that stand in a campaign's log."""

from collections.abc import Collection

from msgspec import Struct

from rules.core.story import Kind, Line
from rules.core.table import STRANGER
from rules.shared.writing.captions import Captioned, Part
from tables.campaigns.models import Campaign
from tables.chronicle.reading import Reading
from tables.play.index import labels
from tables.prose import as_text

BATCH = 500


class Captions(Struct):
    """Two people can write one at once. Both then stand, except that the later title is the one shown."""

    titles: dict[int, Line] = {}  # by night
    summaries: dict[int, list[Line]] = {}
    premise: list[Line] = []
    epilogues: dict[int, list[Line]] = {}  # by character; the campaign's own are under 0

    def title(self, night: int) -> str:
        return as_text(self.titles[night]) if night in self.titles else ""

    def heading(self, night: int) -> str:
        return f"Night {night}: {title}" if (title := self.title(night)) else f"Night {night}"


def premise(campaign: Campaign) -> list[Line]:
    return read(Reading(campaign, STRANGER, "")).premise


def read(reading: Reading, nights: Collection[int] = ()) -> Captions:
    """The premise, the epilogues, and the titles and summaries of these nights."""
    found, candidates = Captions(), reading.index.labelled([labels.captions(night) for night in (0, *nights)])
    captioned = [entries.filter(kinds__contains=f",{Kind.CAPTION},") for entries in candidates]
    for passage in (passage for entries in reversed(captioned) for passage in reading.passages(entries, BATCH)):
        for event, line in zip(passage.record.events, passage.lines, strict=False):
            match event:
                case Captioned(part=Part.TITLE) if event.night in nights:
                    found.titles[event.night] = line
                case Captioned(part=Part.SUMMARY) if event.night in nights:
                    found.summaries.setdefault(event.night, []).append(line)
                case Captioned(part=Part.PREMISE):
                    found.premise.append(line)
                case Captioned(part=Part.EPILOGUE):
                    found.epilogues.setdefault(event.who.id if event.who else 0, []).append(line)
    return found
