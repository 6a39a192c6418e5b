"""People's writing as HTML, Markdown or plain text. It has paragraphs, breaks, emphasis, links, dice and mentions.

Each form is made from one parse, so whatever else looks like markup is text in all of them.
"""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from msgspec import Struct

from rules.core.story import INLINE_DICE, InlineRoll, Line

# Each sign costs the parser time, and a page shows hundreds of messages.
EMPHASIS_SIGN_LIMIT = 200

_EMPHASIS = MarkdownIt("zero").enable(["emphasis"])
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# A link shows its own address, so it cannot pass for another. Punctuation after it is the sentence's.
_LINK = r"(?<![A-Za-z0-9])https?://(?:[^\s<>\"()\[\]*\u202a-\u202e\u2066-\u2069]|\([^\s<>\"()]*\))+(?<![.,;:!?'’”…_])"
# "@Agnes" or "@[Agnes Vell]". An address such as a@b.org is not one.
MENTION = re.compile(r"@\[(?P<name>[^\[\]\n]{1,120})\]|(?<![\w@/])@(?P<word>[^\W_]{1,60}(?:-[^\W_]{1,60})?)(?!\w)")
_ATOM = re.compile(f"{INLINE_DICE.pattern}|(?P<link>{_LINK})|{MENTION.pattern}")
_PLACEHOLDER = "\x01"  # holds an atom's place while emphasis is parsed; typed text has no control characters
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|(?<!\w)#|[=%](?=[=%])|@(?=\w)")
_MARKDOWN_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", re.MULTILINE)


class Link(Struct, frozen=True):
    address: str


class Emphasis(Struct, frozen=True):
    tag: str  # "em" or "strong"
    opens: bool


class Mention(Struct, frozen=True):
    """A name, which `tables.world.mentions` links to whatever its reader knows by it."""

    name: str
    shown: str  # if the reader knows of no such page or character

    @classmethod
    def of(cls, match: re.Match[str]) -> "Mention":
        return cls(match["name"] or match["word"], match["name"] or match[0])

    def html(self, mark: Callable[[str], Markup] = escape) -> Markup:
        return Markup('<span data-mention="{}">{}</span>').format(self.name, mark(self.shown))


Piece = str | Link | InlineRoll | Emphasis | Mention


def as_html(written: Line | str, mark: Callable[[str], Markup] = escape) -> Markup:
    """A <p> for each paragraph. `mark` turns each run of plain text into safe HTML, to show a search's matches."""

    def html(piece: Piece) -> str:
        match piece:
            case Link(address):
                return Markup('<a href="{}" target="_blank" rel="noreferrer nofollow">{}</a>').format(
                    address, mark(address)
                )
            case InlineRoll():
                return Markup('<span class="rolled" title="{}"><small>{}</small> {}</span>').format(
                    piece.outcome, piece.notation, piece.result
                )
            case Emphasis(tag, opens):
                return f"<{tag}>" if opens else f"</{tag}>"
            case Mention():
                return piece.html(mark)
        return "<br>".join(map(mark, piece.split("\n")))

    return Markup("".join(f'<p dir="auto">{"".join(map(html, pieces))}</p>' for pieces in _parsed(written)))


def as_markdown(written: Line | str, link: Callable[[Mention], str] = lambda _: "") -> str:
    """Escapes only what CommonMark or Obsidian would read as markup. `link` may give a mention's Markdown."""

    def markdown(piece: Piece) -> str:
        match piece:
            case Link(address):
                return f"<{quote(address, safe='%/:?#&=@+,;!$()~')}>"
            case InlineRoll():
                return f"`{piece.notation}: {piece.result}`"
            case Emphasis(tag):
                return "*" if tag == "em" else "**"
            case Mention():
                return link(piece) or markdown(piece.shown)
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", piece)

    paragraphs = ("".join(map(markdown, pieces)) for pieces in _parsed(written))
    return "\n\n".join(_MARKDOWN_BLOCK.sub(r"\1\\", each).replace("\n", "  \n") for each in paragraphs)


def as_text(written: Line | str) -> str:
    """Without the signs of emphasis, and with each roll's result."""

    def text(piece: Piece) -> str:
        match piece:
            case Link(address):
                return address
            case InlineRoll():
                return f"[{piece.notation}: {piece.result}]"
            case Emphasis():
                return ""
            case Mention():
                return piece.shown
        return piece

    return "\n\n".join("".join(map(text, pieces)) for pieces in _parsed(written))


def _parsed(written: Line | str) -> tuple[tuple[Piece, ...], ...]:
    if isinstance(written, str):
        return _paragraphs(written, ())
    return _paragraphs(written.text, written.writing.rolls) if written.writing else ((written.text,),)


def _paragraphs(text: str, rolls: tuple[InlineRoll, ...]) -> tuple[tuple[Piece, ...], ...]:
    unplaced = list(rolls)
    atoms: list[Piece] = []

    def set_aside(match: re.Match[str]) -> str:
        if match["link"]:
            atoms.append(Link(match["link"]))
        elif match["name"] or match["word"]:
            atoms.append(Mention.of(match))
        elif unplaced and unplaced[0].notation == match[1]:
            atoms.append(unplaced.pop(0))
        else:
            return match[0]
        return _PLACEHOLDER

    text = _ATOM.sub(set_aside, text.replace(_PLACEHOLDER, ""))
    # No wording can hide a roll.
    text += f" {_PLACEHOLDER}" * len(unplaced)
    waiting = iter((*atoms, *unplaced))
    emphasis = 0 < text.count("*") + text.count("_") <= EMPHASIS_SIGN_LIMIT
    paragraphs = ("\n".join(map(str.strip, each.strip().splitlines())) for each in _PARAGRAPH_BREAK.split(text))
    return tuple(tuple(_pieces(paragraph, waiting, emphasis)) for paragraph in paragraphs if paragraph)


def _pieces(paragraph: str, atoms: Iterator[Piece], emphasis: bool) -> Iterator[Piece]:
    for piece in _emphasised(paragraph) if emphasis else (paragraph,):
        if isinstance(piece, Emphasis):
            yield piece
            continue
        first, *rest = piece.split(_PLACEHOLDER)
        yield first
        for run in rest:
            yield from (next(atoms), run)


def _emphasised(paragraph: str) -> Iterator[str | Emphasis]:
    for token in _EMPHASIS.parseInline(paragraph)[0].children or ():
        yield Emphasis(token.tag, token.nesting > 0) if token.nesting else token.content
