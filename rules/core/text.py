"""What people may type, and small helpers for writing sentences."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

NAME_LIMIT = 80
PHRASE_LIMIT = 500
PROSE_LIMIT = 4_000
DOCUMENT_LIMIT = 20_000

# For commands only. Events and state hold plain `str`, so that a limit can never make stored play unreadable.
Name = Annotated[str, Meta(max_length=NAME_LIMIT)]
Phrase = Annotated[str, Meta(max_length=PHRASE_LIMIT)]
Prose = Annotated[str, Meta(max_length=PROSE_LIMIT)]
Document = Annotated[str, Meta(max_length=DOCUMENT_LIMIT)]

_CONTROLS = dict.fromkeys(
    code for code in (*range(32), *range(127, 160), *range(0xD800, 0xE000)) if chr(code) not in "\n\t"
)
# Left in a name, these would reach past its end and turn the rest of the sentence around.
_DIRECTION_CONTROLS = dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A)))
_ENDINGS = tuple('.!?…”"。！？؟')


def tidy(text: str) -> str:
    """Typed text without control characters, lone surrogates or space at its ends. Empty if none of it shows."""
    if text.isprintable():
        return text.strip()
    text = text.translate(_CONTROLS).strip()
    return text if from_first_visible(text) else ""


def from_first_visible(text: str) -> str:
    """Keyboards for right-to-left scripts, and pastes, can put an invisible mark first."""
    shown = (place for place, letter in enumerate(text) if not letter.isspace() and not _invisible(letter))
    return text[next(shown, len(text)) :]


def _invisible(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf"


def printable(text: str) -> str:
    """For a terminal: one line, with nothing that moves the cursor or turns the line around."""
    return tidy(one_line(text)).translate(_DIRECTION_CONTROLS)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def folded(text: str) -> str:
    """The form in which two spellings are compared: letter case, spacing and invisible marks make no difference."""
    return _fold_name(text) if len(text) <= NAME_LIMIT else _fold(text)


def _fold(text: str) -> str:
    if not text.isprintable():
        text = "".join(letter for letter in text if not _invisible(letter))
    return one_line(unicodedata.normalize("NFKC", text).casefold())


# A move compares the same names many times, and a long campaign has hundreds.
_fold_name = lru_cache(maxsize=8_192)(_fold)


def isolated(name: str) -> str:
    """A name that is safe inside an English sentence: right-to-left letters would pull nearby digits with them."""
    if name.isascii():
        return name
    name = name.translate(_DIRECTION_CONTROLS)
    if not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return name
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"


def sentence(text: str) -> str:
    """With a full stop, unless it has an ending already, even one inside an `isolated` phrase."""
    return text if text.rstrip("\N{POP DIRECTIONAL ISOLATE}").endswith(_ENDINGS) else f"{text}."


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def with_article(noun: str) -> str:
    return f"{'an' if noun.lower().startswith(tuple('aeiou')) else 'a'} {noun}"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[object], joiner: str = "and") -> str:
    *first, last = [str(item) for item in items] or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def percent(ways: int, out_of: int) -> str:
    return f"{round(100 * ways / out_of)}%"
