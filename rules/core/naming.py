"""Sentences that name a character once, and then use a pronoun whose verbs agree."""

import re
from collections.abc import Iterable, Mapping

from rules.core.pronouns import Pronouns
from rules.core.text import capitalised, folded, isolated, sentence

TOGETHER = Pronouns("they", "them", "their", plural=True)  # of several people

_FIELD = re.compile(r"\{(\w+)(?::([^}]+))?\}")
_TWO_NAMES = re.compile(r"([^\W\d_]{3,}) [^\W\d_][\w'’-]+")
# First words that are not what anyone is called.
_TITLES = frozenset(
    """the old young big little fat mad black white red poor saint sir dame lady lord count countess baron baroness duke
    duchess king queen prince princess mister miss mrs madam madame master doctor professor nurse father mother brother
    sister aunt uncle cousin widow captain sergeant officer detective judge reverend don van von""".split()  # noqa: SIM905
)


def short_name(name: str, others: Iterable[str]) -> str:
    """The first of two names. Any other form of name, or a first name that two share, stays whole."""
    match = _TWO_NAMES.fullmatch(name)
    if not match or not name.istitle() or folded(match[1]) in _TITLES:
        return name
    return name if any(folded(match[1]) in folded(other).split() for other in others) else match[1]


def filled(template: str, name: str, pronouns: Pronouns, known: bool, values: Mapping[str, object]) -> str:
    """A sentence from a template such as "{they:spends} {price} on {their} car, and {v:has} nothing".

    The first of `they`, `them` and `their` is the name, unless it is already `known` who is meant.
    Verbs are written in the singular, and `v` is one more with the same subject.
    """
    plural = pronouns.plural

    def fill(field: re.Match[str]) -> str:
        nonlocal known, plural
        key, verb = field[1], field[2] or ""
        if key == "v":
            return pronouns.verb(verb) if plural else verb
        if key not in ("they", "them", "their"):
            return isolated(str(values[key]))
        word = getattr(pronouns, key) if known else f"{name}'s" if key == "their" else name
        if key == "they":
            plural = pronouns is TOGETHER or (known and pronouns.plural)
        known = True
        return f"{word} {pronouns.verb(verb) if plural else verb}" if verb else word

    text = _FIELD.sub(fill, template)
    if not (name and text.startswith(name)):
        text = capitalised(text)
    return text if template.endswith(":") else sentence(text)
