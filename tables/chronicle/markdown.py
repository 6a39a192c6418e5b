"""A night as Markdown, for Discord or Obsidian. What people typed stays text."""

import re
from collections.abc import Callable, Iterator

from rules.core.story import Line
from rules.core.text import one_line
from rules.engine.scenes import Paragraph, Span
from tables.campaigns.models import Campaign
from tables.chronicle import captions, recaps, wording
from tables.chronicle.captions import Captions
from tables.chronicle.reading import Reading
from tables.chronicle.recaps import Cast, Recap
from tables.prose import as_markdown
from tables.world import mentions

DISCORD_MESSAGE = 2_000

# A backslash is not trusted to stop these, so they are broken invisibly: a mention of everyone, and an emoji's name.
_LIVE_IN_DISCORD = re.compile(r"(?<=@)(?=everyone|here)|(?<=:)(?=[a-z_][\w+-]*:)")


def plain(text: str) -> str:
    """One line that is read as neither formatting, a link nor a tag."""
    return as_markdown(Line(one_line(text)))


def speaker(line: Line) -> str:
    """The name that stands before someone's words. An action, as after /me, goes on from it with no colon."""
    return f"**{plain(line.speaker)}{'' if line.writing and line.writing.action else ':'}**"


def for_discord(markdown: str) -> str:
    return _LIVE_IN_DISCORD.sub("\N{ZERO WIDTH SPACE}", markdown)


def night_markdown(reading: Reading, night: int) -> str:
    cast = recaps.cast(reading)
    return recap_markdown(reading, cast, captions.read(reading, (night,)), recaps.whole(reading, cast, night))


def recap_markdown(reading: Reading, cast: Cast, captions: Captions, recap: Recap) -> str:
    campaign, follow = reading.campaign, mentions.follower(reading.world)
    blocks = night_blocks(campaign, cast, captions, recap, lambda line: as_markdown(follow(line)))
    heading = f"# {plain(campaign.name)}, {plain('n' + captions.heading(recap.night)[1:])}"
    return for_discord("\n\n".join([heading, *blocks]) + "\n")


def night_blocks(
    campaign: Campaign, cast: Cast, captions: Captions, recap: Recap, prose: Callable[[Line], str]
) -> Iterator[str]:
    yield from map(prose, captions.summaries.get(recap.night, ()))
    hour, first = "", True
    for scene in recap.scenes:
        if not scene.paragraphs:
            continue
        if new_hour := scene.hour not in ("", hour):
            yield f"## {plain(scene.hour)}"
        if scene.title:
            yield f"### {plain(scene.title)}"
        elif not (first or new_hour):
            yield "⁂"  # Discord has no horizontal rule.
        yield from (_paragraph(paragraph, prose) for paragraph in scene.paragraphs)
        hour, first = scene.hour, False
    changed = wording.by_character(campaign.rules, recap.changes)
    if rows := [f"- **{plain(cast[n].name)}:** {plain(wording.in_a_line(changed[n]))}" for n in changed if n in cast]:
        yield "## What changed"
        yield "\n".join(rows)


def messages(markdown: str) -> list[str]:
    """The same text in pieces that each fit one Discord message, broken between lines or else between words."""
    pieces = []
    rest = markdown.strip()
    while _units(rest[: DISCORD_MESSAGE + 1]) > DISCORD_MESSAGE:
        room = rest[:DISCORD_MESSAGE].encode("utf-16-le")[: 2 * DISCORD_MESSAGE].decode("utf-16-le", "ignore")
        piece = room.rpartition("\n")[0] or room.rpartition(" ")[0] or room.rstrip("\\") or room
        pieces.append(piece.strip())
        rest = rest[len(piece) :].strip()
    return [*pieces, rest]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _paragraph(paragraph: Paragraph, prose: Callable[[Line], str]) -> str:
    if not (line := paragraph.line):
        text = " ".join(map(_span, paragraph.spans))
        return f"({text})" if paragraph.aside else text
    words = prose(line)
    if not line.speaker:
        return words
    return "\n".join(f"> {row}" for row in f"{speaker(line)} {words}".split("\n"))


def _span(span: Span) -> str:
    return f"*{plain(span.text)}*" if span.quoted else plain(span.text)
