"""Lists as people paste them: bare, bulleted, numbered, under a title, or out of a spreadsheet or a PDF."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from itertools import dropwhile, pairwise

from msgspec import Struct

from rules.core.refusal import require
from rules.core.text import folded, one_line, shortened, tidy
from rules.kit.pasted_labels import D66, NARROWEST, by_label, unwrapped, wraps, wrong_count

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_DIE = re.compile(r"(?i)\(?\b\d?d(?:\d+\b|%)\)?")
_BULLET = re.compile(r"(?:[-*+–—>]\s|[•◦▪‣·●○■]|\d+[.)]\s)\s*(?:\[[ x]\]\s)?")
_NUMBERED = re.compile(r"\d+(?: ?[-–] ?\d+)?[.)\t]")
# A table of one line, with a range for its weight. "1-4 rats" is only text.
_LONE_RANGE = re.compile(r"1 ?[-–] ?([1-9]\d{0,3})(?:[.):] +| +(?=[A-Z]))(.+)")
_SEPARATOR = re.compile("sep=?$")  # what `_rows` leaves of the "sep=;" that opens a CSV for Excel
_COLUMN = "\t"


class Pasted(Struct, frozen=True):
    title: str
    lines: tuple[tuple[str, int], ...]  # each text, and its weight


def pasted_list(text: str, expected: int, what: str) -> tuple[str, ...]:
    """Exactly `expected` items, in the order of their labels if they have any, or a `Refusal`.

    An item with a range of labels is repeated. `what` names the items in the plural: "events".
    """
    items = [item for item, times in _read(text, expected, what).lines for _ in range(times)]
    surplus = f" If “{shortened(items[0], 40)}” is a title, take it out." if len(items) == expected + 1 else ""
    require(len(items) == expected, f"{wrong_count(len(items), expected, what)}{surplus}")
    return tuple(items)


def pasted_table(text: str, what: str = "lines") -> Pasted:
    """A table of any length. A line's weight is the number of rolls that give it."""
    if lone := _LONE_RANGE.fullmatch(text.strip()):
        return Pasted("", ((one_line(lone[2]), int(lone[1])),))
    return _read(text, 0, what)


def _read(text: str, expected: int, what: str) -> Pasted:
    """An `expected` of 0 is any length."""
    rows = _rows(text)
    filled = list(filter(None, rows))
    lines = list(dropwhile(lambda line: _is_title(line, what), filled))
    above = filled[: len(filled) - len(lines)]
    lines = _unfolded(_with_labels_rejoined(lines), expected)
    label_first = [re.sub(r"^(.+)[\t,;](\w+(?: ?[-–] ?\w+)?)$", r"\2\t\1", line) for line in lines]
    if labelled := by_label(lines, expected, what) or by_label(label_first, expected, what):
        title, weighted = labelled
        return Pasted(_title(above + title), tuple((_item(item), weight) for item, weight in weighted if _item(item)))
    title, items = _in_order(lines, rows, expected)
    return Pasted(_title(above + title), tuple((item, 1) for item in items))


def _title(lines: list[str]) -> str:
    titles = (_DIE.sub("", line).strip("#*_:,;\t -") for line in lines if not _SEPARATOR.match(line))
    return next((title for title in titles if title), "").replace(_COLUMN, " ")


def _with_labels_rejoined(lines: list[str]) -> list[str]:
    """A PDF's table can come out with each label on a line of its own, above its text."""
    alone = [bool(re.fullmatch(r"\d+(?: ?[-–—] ?\d+)?[.)]?", line)) for line in lines]
    if sum(alone) < 2 or alone[-1] or any(map(all, pairwise(alone))):
        return lines
    return "".join(line + (_COLUMN if label else "\n") for line, label in zip(lines, alone, strict=True)).splitlines()


def _rows(text: str) -> list[str]:
    """Each row with its filled cells joined by tabs. An empty row, or a rule, is an empty string."""
    text = "\n".join(text.translate(_INVISIBLE | _LIGATURES).splitlines())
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
        row = _COLUMN.join(filter(None, (tidy(one_line(cell)) for cell in cells)))
        rows.append(row if row.strip("-=_*`:,;\t ") else "")
    listing = all(row[-1] in ",;" for row in [row for row in rows if row][:-1])
    # A comma at the end is an empty cell, unless the sentence goes on in the next row.
    return [
        row.lstrip(",; ")
        if re.search(r"\w[,;]$", row) and following[:1].islower() and not listing
        else row.strip(",; ")
        for row, following in pairwise([*rows, ""])
    ]


def _is_title(line: str, what: str) -> bool:
    headings = (folded(what), folded(what).removesuffix("s"))
    introduces = line.endswith(":") and not _NUMBERED.match(line)
    marked = bool(re.match(r"#+ \D", line) or _SEPARATOR.match(line))
    return marked or introduces or folded(line).strip("*_") in headings


def _unfolded(lines: list[str], expected: int) -> list[str]:
    """One item a line, where the paste had them side by side."""
    if len(lines) == 1 and (expected or _COLUMN in lines[0]):
        separator = next((mark for mark in (_COLUMN, ";") if mark in lines[0]), ",")
        return [item.strip() for item in lines[0].split(separator) if item.strip()]
    grid = [line.split(_COLUMN) for line in lines]
    if expected in (0, len(D66)) and grid and grid[0][-6:] == list("123456"):
        grid = [cells[1:] for cells in grid[1:]]
    if expected in (0, len(D66)) and [len(cells) for cells in grid] == [6] * 6 and not grid[0][0].isdigit():
        return [cell for cells in grid for cell in cells]
    if 0 < expected <= len(lines):
        return lines
    return [part for line in lines for part in re.split(r"(?<=[^\d\t])\t(?=\d[^\t]*\t|\d\S* +[^\d\s–-])", line)]


def _in_order(lines: list[str], rows: list[str], expected: int) -> tuple[list[str], list[str]]:
    """The title, if any, and the items of a list that has no labels."""
    bullets = [line for line in lines if _BULLET.match(line)]
    title: list[str] = []
    if 2 * len(bullets) > len(lines) or (len(bullets) > 2 and lines[:3].count(bullets[0])):
        title = lines[: lines.index(bullets[0])]
        lines = _rejoined(lines[len(title) :], lambda before, line: not _BULLET.match(line))
    elif len(lines) != expected:
        if 2 * sum(line[:1].isupper() for line in lines) > len(lines) or any(line[-1:] == "." for line in lines):
            lines = _rejoined(lines, lambda before, line: line[:1].islower() and len(before) >= NARROWEST)
        if (len(lines) == expected + 1 if expected else len(lines) > 2) and _stands_apart(lines, rows):
            title, lines = lines[:1], lines[1:]
    items = (_item(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line) for line in lines)
    return title, list(filter(None, items))


def _rejoined(lines: list[str], continues: Callable[[str, str], bool]) -> list[str]:
    items, longest = lines[:1], max(map(len, lines), default=0)
    for before, line in pairwise(lines):
        if continues(before, line) and wraps(before, line, longest):
            items[-1] = unwrapped(items[-1], line)
        else:
            items.append(line)
    return items


def _stands_apart(lines: list[str], rows: list[str]) -> bool:
    """Whether the first line alone names a die, is in capitals or bold, or is followed by a gap."""
    before_gaps = [row for row, following in pairwise(rows) if row and not following]
    marked = ([line for line in lines if line.isupper()], [line for line in lines if line.startswith("**")])
    if not any(map(_DIE.search, lines[1:])) and re.search(r"(?i)^d\d|\(\d?d\d+\)$", lines[0]):
        return True
    return lines[:1] in (*marked, [row for row in before_gaps if row != lines[-1]])


def _item(text: str) -> str:
    if re.fullmatch(r'"(?:[^"]|"")*"', text):
        text = text[1:-1].replace('""', '"')
    return text.replace(_COLUMN, ": ").replace("\N{SOFT HYPHEN}", "").strip()
