"""A character's pronouns, read from whatever its player typed, for sentences whose verbs agree."""

import re

from msgspec import Struct
from msgspec.structs import replace

from rules.core.text import folded, isolated

_PLURALS = {"is": "are", "was": "were", "has": "have", "isn't": "aren't", "hasn't": "haven't", "doesn't": "don't"}


class Pronouns(Struct, frozen=True):
    """Each form is named for its counterpart among they, them, their, theirs and themself."""

    they: str
    them: str
    their: str
    theirs: str
    themself: str
    plural: bool = False  # takes "are" rather than "is"
    given: bool = True  # false when the player has not said

    def verb(self, singular: str, plural: str = "") -> str:
        """The form that follows `they`. Without `plural`, the first word of `singular` must be a present tense."""
        if not self.plural:
            return singular
        first, space, rest = singular.partition(" ")
        return plural or _without_s(first) + space + rest

    def do(self, singular: str, plural: str = "") -> str:
        """A subject and its verb: "she drives home", "they drive home"."""
        return f"{self.they} {self.verb(singular, plural)}"


THEY = Pronouns("they", "them", "their", "theirs", "themself", plural=True)
_KNOWN = (
    Pronouns("she", "her", "her", "hers", "herself"),
    Pronouns("he", "him", "his", "his", "himself"),
    THEY,
    Pronouns("it", "it", "its", "its", "itself"),
    Pronouns("xe", "xem", "xyr", "xyrs", "xemself"),
    Pronouns("ze", "zir", "zir", "zirs", "zirself"),
    Pronouns("ze", "hir", "hir", "hirs", "hirself"),
    Pronouns("fae", "faer", "faer", "faers", "faerself"),
    Pronouns("ey", "em", "eir", "eirs", "emself"),
)
_ANY = {"any", "all", "whatever", "either"}
_FILLERS = {"or", "and", "pronouns", "please"}


def pronouns(typed: str, name: str) -> Pronouns:
    """Of "he/they", the first. Where what was typed gives no usable set, the name stands in, which is never wrong."""
    words = [word for word in re.findall(r"[^\W\d_]+", folded(typed)) if word not in _FILLERS]
    if not words:
        return replace(THEY, given=False)
    if words[0] in _ANY:
        return THEY
    matches = [known for known in _KNOWN if words[0] in (known.they, known.them)]
    listed = len(words) > 2 and re.fullmatch(r"[a-z]+( ?[/,] ?[a-z]+){2,4}", folded(typed).strip("(). "))
    mixed = any(word == known.they for word in words[1:] for known in _KNOWN)
    if matches and (not listed or mixed or matches[0] in _KNOWN[:4]):
        return next((known for known in matches if known.them in words), matches[0])
    if listed and not mixed:
        they, them, their, *rest = words
        theirs = next((word for word in rest if not word.endswith("self")), their.removesuffix("s") + "s")
        return Pronouns(
            they, them, their, theirs, next((word for word in rest if word.endswith("self")), f"{them}self")
        )
    name = isolated(name)
    return Pronouns(name, name, f"{name}'s", f"{name}'s", name)


def _without_s(verb: str) -> str:
    if verb in _PLURALS:
        return _PLURALS[verb]
    if re.search(r"\w\wies$", verb) and verb != "unties":
        return verb[:-3] + "y"
    return (
        verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes", "zzes", "does", "goes")) else verb.removesuffix("s")
    )
