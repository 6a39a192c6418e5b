"""A recap as Markdown that both Discord and Obsidian read, with what people typed escaped."""

import re
from collections.abc import Iterator, Mapping

from rules.engine.text import one_line
from tables.campaigns.models import Campaign
from tables.chronicle import wording
from tables.chronicle.recaps import Recap

DISCORD_MESSAGE = 2_000

# Marks that act anywhere; a colon that could begin an emoji or a link; and what acts at the start of a line.
_MARKS = re.compile(r"[\\`*_~|\[\]<>#$=%^&]|:(?=\S)|^[-+]")
_NUMBERED = re.compile(r"^(\d+)([.)])")


def plain(text: str) -> str:
    """One line that neither app reads as formatting, a link, a tag or a mention."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKS.sub(r"\\\g<0>", one_line(text)))
    # A backslash is not trusted to stop a mention, so the word itself is broken, invisibly.
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}")


def recap_markdown(campaign: Campaign, recap: Recap, names: Mapping[int, str]) -> str:
    return "\n\n".join(_blocks(campaign, recap, names)) + "\n"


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


def _blocks(campaign: Campaign, recap: Recap, names: Mapping[int, str]) -> Iterator[str]:
    yield f"# {plain(campaign.name)}: night {recap.night}"
    for paragraph in recap.paragraphs:
        text, speaker = plain(" ".join(line.text for line in paragraph.lines)), paragraph.lines[0].speaker
        yield f"### {text}" if paragraph.heading else f"> **{plain(speaker)}:** {text}" if speaker else text
    if changed := wording.by_character(campaign.rules, recap.changes):
        yield "### What changed"
        yield "\n".join(
            f"- **{plain(names.get(character, ''))}:** {plain('; '.join(f'{f.label} {f.value}' for f in facts))}"
            for character, facts in changed.items()
        )
