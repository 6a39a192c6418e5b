"""Dice as people type them: `2d6 + 1`, `d20 sneak past`, `4d6kh3`, `2d6<=3`, `d66`. What is in doubt is refused."""

import operator
import re
from collections.abc import Callable
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.refusal import Refusal, found, require
from rules.engine.story import Die
from rules.engine.text import one_line, shortened

DICE_LIMIT = 100
SIDES_LIMIT = 1_000
TERM_LIMIT = 20
LABEL_LIMIT = 200

EXAMPLES = "Try 2d6, 2d6 + 1, d20 sneak past, 4d6kh3, 2d6<=3 or d66."

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "≤": "<=", "≥": ">="})
_NUMBER = "[0-9]{1,6}"
_TERM = re.compile(
    rf"""\ ?(?P<sign>[+-]?)\ ?(?:
        (?P<count>{_NUMBER})?\ ?d\ ?(?P<sides>{_NUMBER}|%)
        (?:\ ?(?P<keep>kh|kl|k|dh|dl)\ ?(?P<kept>{_NUMBER})?(?![a-z]))?
        |(?P<number>{_NUMBER}))""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_TARGET = re.compile(rf" ?(<=|>=|<|>|=) ?({_NUMBER})")
# Words after the dice that were probably meant to change the roll.
_ARITHMETIC = re.compile(
    r"""^[^\w"'“‘(\[]|^\(?\d(?!\d*(?:st|nd|rd|th)\b)|(?<![a-z])[+*<>=] ?\d|\+ ?\d|(?<!\w)- ?\d|\b\d*d\d"""
    r"|^(?:x|r|ro|rr|e|cs|vs|kh|kl|dh|dl) ?\d|^(?:keep|drop|reroll|best|highest|lowest) (?:\d|high|low|best|of \d)"
    r"|\b(?:plus|minus|times) \d|\b(?:dis)?adv(?:antage)?\b|^explod",
    re.IGNORECASE,
)


class Pool(Struct, frozen=True):
    """Like dice, of which the highest or lowest few may be kept."""

    count: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1

    def __str__(self) -> str:
        kept = "" if self.keep == self.count else f"{'kl' if self.lowest else 'kh'}{self.keep}"
        return f"{self.count if self.count > 1 else ''}d{self.sides}{kept}"

    def roll(self, chance: Random) -> list[Die]:
        faces = [chance.randint(1, self.sides) for _ in range(self.count)]
        kept = sorted(range(self.count), key=faces.__getitem__, reverse=not self.lowest)[: self.keep]
        return [Die(face, self.sides, "" if place in kept else "dropped") for place, face in enumerate(faces)]


class Notation(Struct, frozen=True):
    pools: tuple[Pool, ...]
    bonus: int = 0
    target: tuple[str, int] | None = None  # counts the dice that meet it, rather than adding them up
    label: str = ""

    def __str__(self) -> str:
        terms = [f"{'-' if pool.sign < 0 else '+'} {pool}" for pool in self.pools]
        if self.bonus:
            terms.append(f"{'-' if self.bonus < 0 else '+'} {abs(self.bonus)}")
        target = f"{self.target[0]}{self.target[1]}" if self.target else ""
        return " ".join(terms).removeprefix("+ ") + target

    def roll(self, chance: Random) -> tuple[tuple[Die, ...], int]:
        """The dice, and their total or the number of successes."""
        if self.pools == (_D66,):
            tens, units = Pool(2, 6, 2).roll(chance)
            return (tens, units), 10 * tens.face + units.face
        signed = [(pool.sign, die) for pool in self.pools for die in pool.roll(chance)]
        if self.target is None:
            total = sum(sign * die.face for sign, die in signed if not die.mark)
            return tuple(die for _, die in signed), total + self.bonus
        meets, target = _COMPARISONS[self.target[0]], self.target[1]
        dice = tuple(
            die if die.mark else replace(die, mark="success" if meets(die.face, target) else "miss")
            for _, die in signed
        )
        return dice, sum(die.mark == "success" for die in dice)


_D66 = Pool(1, 66, 1)


def read_notation(typed: str) -> Notation:
    """What `typed` asks for, or a `Refusal`. Whatever follows a # is a label, however it looks."""
    asked, _, comment = one_line(typed).partition("#")
    text = asked.translate(_TYPOGRAPHY).strip()
    require(text, f"Say which dice to roll. {EXAMPLES}")
    unreadable = f"“{shortened(text, 60)}” could not be read as dice, so nothing was rolled. {EXAMPLES}"
    terms = [found(_TERM.match(text), unreadable)]
    while (term := _TERM.match(text, terms[-1].end())) and term["sign"]:
        terms.append(term)
        require(len(terms) <= TERM_LIMIT, f"A roll adds up at most {TERM_LIMIT} parts.")
    target = _TARGET.match(text, terms[-1].end())
    rest = text[(target or terms[-1]).end() :]
    pools = tuple(_pool(term) for term in terms if term["sides"])
    require(pools and rest[:1] in ("", " ", ",", ":"), unreadable)
    require(sum(pool.count for pool in pools) <= DICE_LIMIT, f"A roll has at most {DICE_LIMIT} dice.")
    alone = len(terms) == 1 and pools[0].sign > 0
    require(alone or not target, "Successes are counted die by die, so add nothing to the dice: 2d6<=3.")
    if any(pool.sides == 66 for pool in pools):
        require(alone and pools == (_D66,) and not target, "A d66 is two d6 read as tens and units. Roll it alone.")
    bonus = sum(int(term["sign"] + term["number"]) for term in terms if term["number"])
    return Notation(pools, bonus, (target[1], int(target[2])) if target else None, _label(rest, comment))


def _pool(term: re.Match[str]) -> Pool:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    require(count, "A roll needs at least one die.")
    require(2 <= sides <= SIDES_LIMIT, f"A die has from 2 to {SIDES_LIMIT:,} sides.")
    require(sides != 666, "A d666 could be one die or three. Roll 3d6 and read them in order.")
    how, named = (term["keep"] or "").lower(), int(term["kept"] or 1)
    keep = count - named if how.startswith("d") else named if how else count
    require(1 <= keep <= count, f"That would keep {max(keep, 0)} of {count} dice, so nothing was rolled.")
    return Pool(count, sides, keep, keep < count and how in ("kl", "dh"), -1 if term["sign"] == "-" else 1)


def _label(rest: str, comment: str) -> str:
    words = rest.lstrip(" ,:")
    if _ARITHMETIC.search(words):
        raise Refusal(
            f"“{shortened(words, 60)}” looks like part of the roll and could not be read, so nothing was rolled. "
            f"If it is a label, put # before it. {EXAMPLES}"
        )
    label = one_line(f"{words} {comment}")
    require(len(label) <= LABEL_LIMIT, f"A roll's label holds at most {LABEL_LIMIT} characters.")
    return label
