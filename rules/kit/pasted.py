"""Lists as people paste them: bare, bulleted, numbered in any order, under a title, or out of a spreadsheet."""

import csv
import io
import re
from itertools import dropwhile, pairwise, product

from rules.engine.cards import DECK, Suit
from rules.engine.refusal import Refusal, require
from rules.engine.text import count, folded, listed, one_line, shortened, tidy

Labels = tuple[tuple[str, ...], ...]  # for each place in a list, the ways to write its label

_RANKS: Labels = tuple((card.index, str(card).split()[0], str(card.rank)) for card in DECK[:13])
_SUITS: Labels = tuple((suit.value, suit.symbol, f"{suit.symbol} {suit}", f"{suit} {suit.symbol}") for suit in Suit)
_D66: Labels = tuple(
    tuple(f"{tens}{between}{units}" for between in ("", "-", ",", ".", "/", " "))
    for tens, units in product("123456", repeat=2)
)
_LETTERS: Labels = tuple((f"{letter}.", f"{letter})") for letter in "abcd")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))
_BULLET = re.compile(r"(?:[-*+–—>]\s|[•◦▪‣·●○■]|\d+[.)]\s)\s*(?:\[[ x]\]\s)?")
_AFTER_LABEL = r"\ufe0f?(?:[.):\]]*\s+(?:[-–—:=]\s+)?|[.):,;\]]+(?!\d)\s*|[,;]\s*)"
_COLUMN = "\t"


def pasted_list(text: str, expected: int, what: str) -> tuple[str, ...]:
    """Exactly `expected` items, in the order of their labels if they have any, or a `Refusal`.

    `what` names them in the plural: "events".
    """
    rows = _rows(text)
    lines = list(dropwhile(lambda line: _is_title(line, what), filter(None, rows)))
    lines = _unfolded(lines, expected)
    label_first = [re.sub(r"^(.+)[\t,;](\w+)$", r"\2\t\1", line) for line in lines]
    items = (
        _by_label(lines, expected, what) or _by_label(label_first, expected, what) or _in_order(lines, rows, expected)
    )
    surplus = f" If “{shortened(items[0], 40)}” is a title, take it out." if len(items) == expected + 1 else ""
    require(len(items) == expected, f"{_wrong_count(len(items), expected, what)}{surplus}")
    return tuple(items)


def _wrong_count(got: int, expected: int, what: str) -> str:
    return f"That is {count(got, what.removesuffix('s'), what)}, and {expected} are needed, one a line."


def _rows(text: str) -> list[str]:
    """Each row with its filled cells joined by tabs. An empty row, or a rule, is an empty string."""
    text = "\n".join(text.translate(_INVISIBLE).splitlines())
    try:
        # Spreadsheets quote a cell that holds a line break. Other text has quotation marks of its own.
        table = list(csv.reader(io.StringIO(text), csv.excel_tab, strict=True))
    except csv.Error:
        table = [line.split(_COLUMN) for line in text.splitlines()]
    rows = []
    for cells in table:
        if len(cells) == 1 and cells[0].lstrip().startswith("|"):
            cells = cells[0].split("|")
        elif len(cells) == 1 and (quoted := re.match(r'"[^"]*"([,;])"', cells[0])):
            cells = next(csv.reader(cells, delimiter=quoted[1]))
        row = _COLUMN.join(filter(None, (tidy(one_line(cell)) for cell in cells))).strip(",; ")
        rows.append(row if row.strip("-=_*`:,;\t ") else "")
    return rows


def _is_title(line: str, what: str) -> bool:
    headings = (folded(what), folded(what).removesuffix("s"))
    return bool(re.match(r"#+ \D|sep=?$", line)) or line.endswith(":") or folded(line).strip("*_") in headings


def _unfolded(lines: list[str], expected: int) -> list[str]:
    """One item a line, where the paste had them side by side."""
    if len(lines) == 1:
        separator = next((mark for mark in (_COLUMN, ";") if mark in lines[0]), ",")
        return [item.strip() for item in lines[0].split(separator) if item.strip()]
    grid = [line.split(_COLUMN) for line in lines]
    if expected == len(_D66) and grid and grid[0][-6:] == list("123456"):
        grid = [cells[1:] for cells in grid[1:]]
    if expected == len(_D66) and [len(cells) for cells in grid] == [6] * 6 and not grid[0][0].isdigit():
        return [cell for cells in grid for cell in cells]
    if len(lines) >= expected:
        return lines
    return [part for line in lines for part in re.split(r"(?<=[^\d\t])\t(?=\d+\W)", line)]


def _by_label(lines: list[str], expected: int, what: str) -> list[str]:
    """Empty unless most lines have labels of one kind: "10 Downing Street" alone is not a numbered line."""
    numbers: Labels = tuple((str(place), f"{place:02}", f"{place}.0") for place in range(1, expected + 1))
    kinds = [labels for labels in (numbers, _RANKS, _D66, _SUITS, _LETTERS) if len(labels) == expected]
    labels = max(kinds, key=lambda labels: len({place for place, _ in _labelled(lines, labels)} - {None}))
    read = list(dropwhile(lambda pair: pair[0] is None, _labelled(lines, labels)))
    places = [place for place, _ in read if place is not None]
    if len(set(places)) <= max(1, len(read) / 2) or len(read) < len(lines) - 3:
        return []
    if twice := [labels[place][0] for place in sorted(set(places)) if places.count(place) > 1]:
        raise Refusal(f"More than one line is labelled {listed(twice)}. Each of the {expected} {what} needs its own.")
    if missing := [names[0] for place, names in enumerate(labels) if place not in places]:
        raise Refusal(f"{_wrong_count(len(places), expected, what)} Nothing is labelled {listed(missing)}.")
    # A line above the labelled ones is a title, unless it has a number too.
    strays = [line for line in lines[: len(lines) - len(read)] if _BULLET.match(line) and line[0].isdigit()]
    if strays := strays + [text for place, text in read if place is None]:
        raise Refusal(f"“{shortened(_item(strays[0]), 60)}” is not one of the {expected} {what}. Take that line out.")
    return [_item(text) for _, text in sorted(read)]


def _labelled(lines: list[str], labels: Labels) -> list[tuple[int | None, str]]:
    """For each line, the place that its label names and the text after it, or None and the whole line."""
    places = {name.lower(): place for place, names in enumerate(labels) for name in names}
    names = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    pattern = re.compile(rf"(?:[-*•] )?[(\[#]?((?a:{names})){_AFTER_LABEL}(?=\S)", re.IGNORECASE)
    matches = ((pattern.match(line), line) for line in lines)
    return [(places[match[1].lower()], line[match.end() :]) if match else (None, line) for match, line in matches]


def _in_order(lines: list[str], rows: list[str], expected: int) -> list[str]:
    if 2 * sum(bool(_BULLET.match(line)) for line in lines) > len(lines):
        lines = list(dropwhile(lambda line: not _BULLET.match(line), lines))
    elif len(lines) == expected + 1 and _stands_apart(lines, rows):
        lines = lines[1:]
    items = (_item(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line) for line in lines)
    return list(filter(None, items))


def _stands_apart(lines: list[str], rows: list[str]) -> bool:
    """Whether the first line alone is in capitals, in bold, or followed by a gap."""
    before_gaps = [row for row, following in pairwise(rows) if row and not following]
    marked = ([line for line in lines if line.isupper()], [line for line in lines if line.startswith("**")])
    return lines[:1] in (*marked, [row for row in before_gaps if row != lines[-1]])


def _item(text: str) -> str:
    if re.fullmatch(r'"(?:[^"]|"")*"', text):
        text = text[1:-1].replace('""', '"')
    return text.replace(_COLUMN, ": ").strip()
