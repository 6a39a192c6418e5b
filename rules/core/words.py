"""Text as search compares it, so that a word is found however it was typed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# Apostrophes, accents, Hebrew and Arabic vowel points, and emoji's variation selectors.
# The marks of Indic scripts, Thai and kana stay, because they spell different words.
_IGNORED = re.compile(
    "[\0'`\u00b4\u02bb\u02bc\u2018\u2019\u05f3"
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]"
)
# The rest of ASCII is searched as it is.
_NOT_PLAIN = re.compile("[^\\x01-\\x7f]|[A-Z'`]")
# Letters that Unicode does not take apart, as someone without the key types them. Katakana is read as hiragana.
_RESPELT = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h", "\u0131": "i"}
    | {chr(code + 0x60): chr(code) for code in range(0x3041, 0x3097)}
)


def searchable(text: str) -> str:
    """Without letter case, accents, apostrophes or invisible marks. `Entry.words` stores text in this form."""
    return _NOT_PLAIN.sub(lambda letter: _plain(letter[0]), text)


def search_words(query: str) -> list[str]:
    """Punctuation only separates words, unless the query has nothing else."""
    plain = searchable(query)
    spaced = "".join(" " if unicodedata.category(letter)[0] == "P" else letter for letter in plain)
    return list(dict.fromkeys(spaced.split() or plain.split()))


def occurrences(text: str, words: list[str]) -> Iterator[tuple[int, int]]:
    """The start and end, in the text as it was typed, of each place where one of `search_words` is found."""
    places = [place for place, letter in enumerate(text) for _ in _plain(letter)]
    sought = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    end = 0
    for match in re.finditer(sought, searchable(text)) if words else ():
        start, end = max(places[match.start()], end), max(places[match.end() - 1] + 1, end)
        while end < len(text) and unicodedata.category(text[end])[0] == "M":  # An accent stays with its letter.
            end += 1
        if start < end:
            yield start, end


@lru_cache(8192)
def _plain(letter: str) -> str:
    if _IGNORED.match(letter) or unicodedata.category(letter) == "Cf":
        return ""
    if letter.isdecimal():
        return str(int(letter))
    return _IGNORED.sub("", unicodedata.normalize("NFKD", letter).casefold()).translate(_RESPELT)
