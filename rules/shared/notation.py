"""Reads dice as people type them: `2d6 + 1`, `d20 sneak past`, `(2W6+1)*3`, `2d6>=7`. What is in doubt is refused."""

import re
import unicodedata

from rules.core.refusal import Refusal, found, require
from rules.core.text import one_line, shortened
from rules.shared.formula import D66, Formula, Notation, Pool, Product, Sum, Target, largest

DICE_LIMIT = 100
SIDES_LIMIT = 1_000
PART_LIMIT = 20
BRACKET_LIMIT = 10
TOTAL_LIMIT = 1_000_000_000
NUMBER_LIMIT = 999_999
LABEL_LIMIT = 200

EXAMPLES = "Try 2d6 + 1, d20 sneak past, 4d6kh3, 2d6>=7, 3d6!, 4dF or d66."

# Direction marks and zero-width spaces. Joiners stay, since a label's letters and emoji may need them.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SIGNS = {
    typed: plain
    for plain, variants in {"-": "‐‑‒–—―−ー➖", "+": "➕", "*": "×✕✖∗⋅·", ",": "،、", ".": "。", "%": "٪"}.items()
    for typed in variants
}
# Dice are W in German, T in Swedish, K in Polish and д or к in Russian, whose keyboards have в on the D key.
_DICE = re.compile(
    r"""\ ?(?P<count>\d+)?\ ?(?:d\ ?|[wtkдкв])(?:(?P<sides>1,000\b|\d+|%)|(?P<fate>f))(?P<explodes>\ ?!)?
    (?:\ ?(?P<keep>kh|kl|k|dh|dl)\ ?(?P<kept>\d+)?(?![a-z]))?""",
    re.IGNORECASE | re.VERBOSE,
)
_MODE = re.compile(r"(?:(count)|total|sum) ?", re.IGNORECASE)
_NUMBER = re.compile(r" ?(\d+)")
_SIGN = re.compile(r" ?([+-])")
# An x counts only before a plain number, because 6x4d6 can mean six separate rolls. The second x is Cyrillic.
_TIMES = re.compile(r" ?(?:\*\ufe0f?|[xх](?= ?\d+\b(?! ?d ?\d)))", re.IGNORECASE)
_OPEN, _CLOSE = re.compile(r" ?[(\[]"), re.compile(r" ?[)\]]")
_TARGET = re.compile(
    r" ?(?:(?P<at_least>> ?=|=>|[≥≧⩾])|(?P<at_most>< ?=|=<|[≤≦⩽])|(?P<other>[<>=])) ?(?P<minus>-?)(?P<number>\d+)"
)
_BEFORE_LABEL = re.compile(r"\.?(?:[ ,:]+|$)")  # phones add a full stop for a double space
# Words after the dice that were probably meant to change the roll.
_ARITHMETIC = re.compile(
    r"""^[^\w"'“‘„«(\[]|^\(?\d(?!\d*(?:st|nd|rd|th)\b)|(?<![a-z])[+*<>=≤≥] ?\d|[+*] ?\d|(?<!\w)- ?\d"""
    r"|\b\d*[dд]\d|\b\d+[wtкв]\d|\b\d+df\b"
    r"|^(?:x|х|r|ro|rr|e|cs|vs|kh|kl|dh|dl) ?\d|^(?:keep|drop|reroll|best|highest|lowest) (?:\d|high|low|best|of \d)"
    r"|\b(?:plus|minus|times) \d|\b(?:dis)?adv(?:antage)?\b|^explod",
    re.IGNORECASE,
)


def read_notation(typed: str) -> Notation:
    """What `typed` asks for, or a `Refusal`. Whatever follows a # is a label, however it looks."""
    asked, _, comment = one_line(_INVISIBLE.sub("", typed)).replace("＃", "#").partition("#")
    require(asked, f"Say which dice to roll. {EXAMPLES}")
    reader = _Reader(asked.strip())
    mode = reader.take(_MODE)
    formula = reader.sum(depth=0)
    bracketed = reader.text[reader.place - 1] in ")]"  # (2d6)>=5 asks for the total
    target = reader.target()
    label = one_line(f"{reader.label()} {comment}")
    require(reader.pools, reader.unreadable)
    require(len(label) <= LABEL_LIMIT, f"A roll's label holds at most {LABEL_LIMIT} characters.")
    require(largest(formula) <= TOTAL_LIMIT, f"A roll's total can reach at most {TOTAL_LIMIT:,}.")
    if any(pool.sides == 66 for pool in reader.pools):
        require(formula == D66 and not target, "A d66 is two d6 read as tens and units. Roll it alone.")
    counts = bool(mode[1] if mode else target and not bracketed and target.suits_counting(formula))
    if counts:
        require(target, "Give a target to count the dice against: count 5d10>=8.")
        require(isinstance(formula, Pool), "To count die by die, add nothing to the dice: count 5d10>=8.")
    return Notation(formula, target, counts, label)


def _plain(letter: str) -> str:
    """The ASCII for a digit or sign from another keyboard. NFKC alone would read 2d6² as 2d62."""
    if letter.isdecimal():
        return str(int(letter))
    if unicodedata.decomposition(letter).startswith(("<wide>", "<small>")):
        letter = unicodedata.normalize("NFKC", letter)[0]
    return _SIGNS.get(letter, letter)


class _Reader:
    """A recursive-descent parser. It reads the ASCII form of the text, and gives the label as it was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = "".join(map(_plain, typed))
        self.place = 0
        self.parts = 0
        self.pools: list[Pool] = []
        self.unreadable = f"“{shortened(typed, 60)}” could not be read as dice, so nothing was rolled. {EXAMPLES}"

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.place):
            self.place = match.end()
        return match

    def sum(self, depth: int) -> Formula:
        terms: list[tuple[int, Formula]] = []
        while (sign := self.take(_SIGN)) or not terms:
            terms.append((-1 if sign and sign[1] == "-" else 1, self.product(depth)))
        return terms[0][1] if len(terms) == 1 and terms[0][0] > 0 else Sum(tuple(terms))

    def product(self, depth: int) -> Formula:
        factors: list[Formula] = []
        while not factors or self.take(_TIMES):
            factor = self.factor(depth)
            factors += factor.factors if isinstance(factor, Product) else (factor,)
        return factors[0] if len(factors) == 1 else Product(tuple(factors))

    def factor(self, depth: int) -> Formula:
        if self.take(_OPEN):
            require(depth < BRACKET_LIMIT, f"A roll has at most {BRACKET_LIMIT} levels of brackets.")
            inner = self.sum(depth + 1)
            require(self.take(_CLOSE), "A bracket is not closed, so nothing was rolled.")
            return inner
        self.parts += 1
        require(self.parts <= PART_LIMIT, f"A roll has at most {PART_LIMIT} parts.")
        if dice := self.take(_DICE):
            self.pools.append(_pool(dice))
            require(sum(pool.count for pool in self.pools) <= DICE_LIMIT, f"A roll has at most {DICE_LIMIT} dice.")
            return self.pools[-1]
        hint = " If the words are a label, put # before them." if self.pools else ""
        return _number(found(self.take(_NUMBER), self.unreadable + hint)[1])

    def target(self) -> Target | None:
        require(
            not self.text.startswith(("!<", "!>", "!="), self.place - 1),
            "Dice explode only on their highest face. To compare them with a target, leave a space: 5d10! >=8.",
        )
        if not (target := self.take(_TARGET)):
            return None
        comparison = ">=" if target["at_least"] else "<=" if target["at_most"] else target["other"]
        return Target(comparison, _number(target["number"]) * (-1 if target["minus"] else 1))

    def label(self) -> str:
        divides = self.text[self.place :].lstrip().startswith(("/", "÷"))
        require(not divides, "Games round a division differently, so roll without it and divide the result.")
        require(self.take(_BEFORE_LABEL), self.unreadable)
        if _ARITHMETIC.search(self.text[self.place :]):
            raise Refusal(
                f"“{shortened(self.typed[self.place :], 60)}” looks like part of the roll and could not be read, so "
                f"nothing was rolled. If it is a label, put # before it. {EXAMPLES}"
            )
        return self.typed[self.place :]


def _number(digits: str) -> int:
    require(len(digits) <= len(str(NUMBER_LIMIT)), f"A number in a roll can be at most {NUMBER_LIMIT:,}.")
    return int(digits)


def _pool(dice: re.Match[str]) -> Pool:
    count, fate, explodes = _number(dice["count"] or "1"), bool(dice["fate"]), bool(dice["explodes"])
    sides = 3 if fate else 100 if dice["sides"] == "%" else _number(dice["sides"].replace(",", ""))
    require(count, "A roll needs at least one die.")
    require(2 <= sides <= SIDES_LIMIT, f"A die has from 2 to {SIDES_LIMIT:,} sides.")
    require(sides != 666, "A d666 could be one die or three. Roll 3d6 and read them in order.")
    how, named = (dice["keep"] or "").lower(), _number(dice["kept"] or "1")
    require(not (explodes and fate), "Fate dice do not explode.")
    require(not (explodes and how), "Dice can explode, or some can be kept, but games differ on doing both.")
    keep = count - named if how.startswith("d") else named if how else count
    require(1 <= keep <= count, f"That would keep {max(keep, 0)} of {count} dice, so nothing was rolled.")
    return Pool(count, sides, keep, keep < count and how in ("kl", "dh"), explodes, fate)
