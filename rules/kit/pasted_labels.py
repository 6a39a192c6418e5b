"""Reading the labels of a pasted table: numbers, d66 rolls, ranks or suits, singly or as ranges, in any order."""

import re
from collections import Counter
from functools import cache
from itertools import dropwhile, product

from msgspec import Struct

from rules.core.cards import DECK, Suit
from rules.core.dealer import WEIGHT_LIMIT
from rules.core.refusal import Refusal, require
from rules.core.text import count, listed, shortened

Labels = tuple[tuple[str, ...], ...]  # for each place in a list, the ways to write its label

_RANKS: Labels = tuple((card.index, str(card).split()[0], str(card.rank)) for card in DECK[:13])
_SUITS: Labels = tuple((suit.value, suit.symbol, f"{suit.symbol} {suit}", f"{suit} {suit.symbol}") for suit in Suit)
D66: Labels = tuple(
    tuple(f"{tens}{between}{units}" for between in ("", "-", ",", ".", "/", " "))
    for tens, units in product("123456", repeat=2)
)
_LETTERS: Labels = tuple((f"{letter}.", f"{letter})") for letter in "abcd")
_PERCENTILE = 100
HEADINGS = 3  # the most lines above a table that are taken for its title

_TO = r"\s*(?:[-–—−‑]|\.\.|to\b)\s*"
_DASH = re.compile("[-–—]")
_AFTER_LABEL = r"\ufe0f?(?:[.):\]]*\s+(?:[-–—:=]\s+)?|[.):,;\]]+(?!\d)\s*|[,;]\s*)"
# Characters. No page is set in a narrower column, so a shorter line was not wrapped.
NARROWEST = 20
_WORD_ENDING = re.compile(r"(?:\w?ings?|\w?ed|[ts]ions?|ly|ments?|ness|\w?ers?|ous|[ai]ble|[ae]nce|ity|tures?)\b")


class _Row(Struct, frozen=True):
    whole: str
    places: range = range(0)  # those that its label names
    text: str = ""  # after the label
    doubtful: bool = False  # could as well be running text, like "2 widows"


def wrong_count(got: int, expected: int, what: str) -> str:
    return f"That is {count(got, what.removesuffix('s'), what)}, and {expected} are needed, one a line."


def wraps(before: str, line: str, longest: int) -> bool:
    """Whether a line could be the rest of the one before it."""
    return line[:1].islower() or len(before) + len(line.partition(" ")[0]) >= max(NARROWEST * 1.5, longest * 0.7)


def unwrapped(start: str, rest: str) -> str:
    if start.endswith("\N{SOFT HYPHEN}") or (re.search(r"\w-$", start) and _WORD_ENDING.match(rest)):
        return start[:-1] + rest
    return start + rest if re.search(r"\w-$", start) else f"{start} {rest}"


@cache
def _numbers(last: int) -> Labels:
    return tuple(
        (str(place), f"{place:02}", f"{place:03}", f"{place}.0", *(("00",) if place == _PERCENTILE else ()))
        for place in range(1, last + 1)
    )


@cache
def _reader(labels: Labels) -> tuple[dict[str, int], re.Pattern[str]]:
    places = {name.lower(): place for place, names in enumerate(labels) for name in names}
    words = sorted((name for name in places if not re.fullmatch(r"\d+(\.0)?", name)), key=len, reverse=True)
    name = "(?a:" + "|".join([*(re.escape(word) for word in words), r"\d+(?:\.0)?"]) + ")"
    pattern = rf"(?:[-*•] )?[(\[#]?({name})(?:{_TO}({name}))?({_AFTER_LABEL})(?=\S)"
    return places, re.compile(pattern, re.IGNORECASE)


def _rows(lines: list[str], labels: Labels) -> list[_Row]:
    places, pattern = _reader(labels)
    matches = [pattern.match(line) for line in lines]
    # Where a dash follows the labels, "3 - 2 cars collide" has no range.
    dashed = any(match and not match[2] and _DASH.search(match[3]) for match in matches)
    rows = []
    for line, match in zip(lines, matches, strict=True):
        first, last = (places.get((name or match[1]).lower(), -1) for name in match.group(1, 2)) if match else (-1, -1)
        if not match or first < 0:
            rows.append(_Row(line))
        elif last < first or (dashed and match[2] and not _DASH.search(match[3]) and line[match.end(1)] == " "):
            rows.append(_Row(line, range(first, first + 1), line[match.start(2) :]))
        else:
            text = line[match.end() :]
            rows.append(_Row(line, range(first, last + 1), text, match[3] == " " and text[0].islower()))
    return _without_false_labels(rows)


def _without_false_labels(rows: list[_Row]) -> list[_Row]:
    """The rest of a wrapped line can begin with a number. It is out of sequence, which a real label is not."""
    labelled = [row for row in rows if row.places]
    starts = Counter(row.places.start for row in labelled)
    ends = {row.places.stop for row in labelled}
    sure = {place for row in labelled if not row.doubtful for place in row.places}
    kept, following = [], -1
    for row in rows:
        start = row.places.start
        astray = start != following and (starts[start] > 1 or (start > 0 and start not in ends))
        if row.doubtful and following >= 0 and (astray or start in sure):
            row = _Row(row.whole)
        following = row.places.stop if row.places else following
        kept.append(row)
    return kept


def _span(rows: list[_Row]) -> range:
    """The places that a table of any length should fill. One for 2d6 starts at 2, and one for 3d6 at 3."""
    places = [place for row in rows for place in row.places] or [0]
    dice, last = min(places) + 1, max(places) + 1
    return range(dice - 1 if dice in (2, 3) and last in [dice * sides for sides in (4, 6, 8, 10, 12)] else 0, last)


def _fit(rows: list[_Row], expected: int) -> tuple[int, int]:
    """How well one kind of label explains the lines: how many it labels, and how few places it leaves empty."""
    filled = {place for row in rows for place in row.places}
    return len({row.places.start for row in rows if row.places}), len(filled) - (expected or len(_span(rows)))


def by_label(lines: list[str], expected: int, what: str) -> tuple[list[str], list[tuple[str, int]]] | None:
    """The lines above the table, and each text with its weight. An `expected` of 0 is any length.

    Nothing, unless the lines have labels of one kind: "10 Downing Street" alone is not a numbered line.
    """
    kinds = (_numbers(expected or WEIGHT_LIMIT), _RANKS, D66, _SUITS, _LETTERS)
    readings = [(labels, _rows(lines, labels)) for labels in kinds if expected in (0, len(labels))]
    labels, every = max(readings, key=lambda reading: _fit(reading[1], expected))
    rows = list(dropwhile(lambda row: not row.places, every))
    above, (labelled, gaps) = lines[: len(lines) - len(rows)], _fit(rows, expected)
    whole = not gaps and labelled > 2
    if labelled < 2 or len(above) > max(HEADINGS, labelled) or not (whole or 2 * labelled > len(rows)):
        return None
    span = range(expected) if expected else _span(rows)
    if not expected and -gaps > len(span) / 2 and len(span) > 2 * len(rows):
        return None  # "12 Elm Street", "40 Mill Lane"
    require(len(above) <= HEADINGS, f"{len(above)} lines come before the first label. Label them, or take them out.")
    filled = Counter(place for row in rows for place in row.places)
    if twice := [labels[place][0] for place in sorted(filled) if filled[place] > 1]:
        raise Refusal(f"More than one line is labelled {_some(twice)}. Each needs a label of its own.")
    if missing := [labels[place][0] for place in span if place not in filled]:
        short = f"{wrong_count(len(filled), expected, what)} " if expected else ""
        raise Refusal(f"{short}Nothing is labelled {_some(missing)}.")
    texts = _texts(above, rows, f"the {expected} {what}" if expected else f"the labelled {what}")
    ways = _ways(span)
    return above, [(texts[places], sum(ways[place] for place in places)) for places in sorted(texts, key=min)]


def _texts(above: list[str], rows: list[_Row], table: str) -> dict[range, str]:
    """Each label's text, with the lines that it was wrapped onto."""
    numbered = re.compile(r"\d+[.)]\s")
    # A line above the labelled ones is a title, unless it has a number too.
    strays = list(filter(numbered.match, above))
    texts: dict[range, str] = {}
    longest, places, before = max(len(row.whole) for row in rows), range(0), ""
    for row in rows:
        if row.places:
            places, texts[row.places] = row.places, row.text
        elif wraps(before, row.whole, longest) and not numbered.match(row.whole):
            texts[places] = unwrapped(texts[places], row.whole)
        else:
            strays.append(row.whole)
        before = row.whole
    stray = shortened("".join(strays[:1]).replace("\t", " "), 60)
    require(not strays, f"“{stray}” is not one of {table}. Label it, join it to the line above, or take it out.")
    return texts


def _ways(span: range) -> Counter[int]:
    """For each place, how many throws of the table's dice give it."""
    dice = span.start + 1
    return Counter(sum(faces) - 1 for faces in product(range(1, span.stop // dice + 1), repeat=dice))


def _some(labels: list[str]) -> str:
    return listed(labels if len(labels) <= 8 else [*labels[:6], f"{len(labels) - 6} more"])
