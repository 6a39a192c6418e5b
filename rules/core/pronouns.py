"""A character's pronouns, read from whatever its player typed, for sentences whose verbs agree."""

import re

from msgspec import Struct

from rules.core.text import folded, isolated

_PLURALS = {"is": "are", "was": "were", "has": "have", "isn't": "aren't", "hasn't": "haven't", "doesn't": "don't"}


class Pronouns(Struct, frozen=True):
    """Each form is named for its counterpart among they, them and their."""

    they: str
    them: str
    their: str
    plural: bool = False  # takes "are" rather than "is"

    def verb(self, singular: str) -> str:
        """The form of a verb in the present tense that follows `they`: "drives" or "drive"."""
        return _without_s(singular) if self.plural else singular


THEY = Pronouns("they", "them", "their", plural=True)
_COMMON = (Pronouns("she", "her", "her"), Pronouns("he", "him", "his"), THEY, Pronouns("it", "it", "its"))
_KNOWN = (
    *_COMMON,
    Pronouns("xe", "xem", "xyr"),
    Pronouns("ze", "zir", "zir"),
    Pronouns("ze", "hir", "hir"),
    Pronouns("fae", "faer", "faer"),
    Pronouns("ey", "em", "eir"),
)
_ANY = {"any", "all", "whatever", "either"}
_FILLERS = {"or", "and", "pronouns", "please"}


def pronouns(typed: str, name: str) -> Pronouns:
    """Of "he/they", the first. Where what was typed gives no usable set, the name stands in, which is never wrong."""
    words = [word for word in re.findall(r"[^\W\d_]+", folded(typed)) if word not in _FILLERS]
    if not words or words[0] in _ANY:
        return THEY
    matches = [known for known in _KNOWN if words[0] in (known.they, known.them)]
    listed = len(words) > 2 and re.fullmatch(r"[a-z]+( ?[/,] ?[a-z]+){2,4}", folded(typed).strip("(). "))
    mixed = any(word == known.they for word in words[1:] for known in _KNOWN)
    if listed and not mixed and not any(known in _COMMON or _is_listed_as(known, words) for known in matches):
        return Pronouns(words[0], words[1], words[2])
    if matches:
        return next((known for known in matches if known.them in words), matches[0])
    name = isolated(name)
    return Pronouns(name, name, f"{name}'s")


def _is_listed_as(known: Pronouns, words: list[str]) -> bool:
    """A list's third word is often the counterpart of "theirs" or "themself", as in "xe/xem/xyrs"."""
    return words[1] == known.them and words[2] in (f"{known.their}s", f"{known.them}self")


def _without_s(verb: str) -> str:
    if verb in _PLURALS:
        return _PLURALS[verb]
    if re.search(r"\w\wies$", verb) and verb != "unties":
        return verb[:-3] + "y"
    return (
        verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes", "zzes", "does", "goes")) else verb.removesuffix("s")
    )
