"""The common themes that a table can line out or veil, and finding them in what people type."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from rules.core.text import isolated
from rules.core.words import searchable


class Theme(Struct, frozen=True):
    label: str
    shown_by: str  # a pattern for the words that put it in any text
    named_by: str  # and for those that mean it only when they are a line or a veil


THEMES = {
    "children": Theme(
        "Harm to children",
        "child(s|ren|rens)?|bab(y|ys|ies)|toddlers?|infants?|school(girl|boy)s?",
        "kids?|minors?|teen(ager)?s?",
    ),
    "animals": Theme("Harm to animals", "animals?|dogs?|cats?|pupp(y|ies)|kittens?", "pets?|horses?"),
    "sex": Theme("Sex and sexual violence", r"sex(ual\w*)?|rap(e|ed|es|ist)|molest\w*", "sa|incest|non ?con(sent)?"),
    "suicide": Theme("Suicide and self-harm", r"suicid\w+|self ?harm\w*", "self injury|cutting"),
    "abuse": Theme("Abuse and stalking", "abus(e|ed|er|ive)|stalk(er|ers|ing)|domestic violence", "domestic|dv"),
    "torture": Theme("Torture and captivity", r"tortur\w+|kidnap\w*|hostages?", r"captiv\w+|abduct\w+"),
    "gore": Theme(
        "Gore",
        r"gor[ey]|dismember\w*|mutilat\w+|entrails|severed|decapitat\w+",
        "body horror|graphic (violence|injury|injuries)",
    ),
    "drugs": Theme(
        "Drugs and addiction", r"drugs?|overdos\w+|addict\w*|heroin|cocaine", r"alcohol\w*|substances?|drinking|od"
    ),
    "police": Theme("Police violence", "police (violence|brutality)", "police|cops?"),
    "fire": Theme(
        "Fire and burns", r"(house|industrial|on|in a) fire|arson\w*|ablaze|burn(ed|t) alive", r"fires?|burn\w*"
    ),
    "crashes": Theme(
        "Road crashes",
        "collisions?|crashed|car crash(es)?|hit (and )?run|hit by (a )?car|run over",
        "crash(es)?|(car|road|traffic) (accidents?|wrecks?|deaths?)",
    ),
    "illness": Theme(
        "Illness and hospitals", "cancer|hospices?|hospitals?|dementia", "illness(es)?|diseases?|sickness|medical"
    ),
    "control": Theme("Mind control", r"mind control|brainwash\w*", r"hypno\w+|possession|loss of (control|agency)"),
    "bigotry": Theme(
        "Bigotry", r"racis[mt]s?|(homo|trans|xeno)phobi\w+|bigot\w*", "sexism|slurs?|hate crimes?|misogyny"
    ),
}
_LABELLED = {theme.label: key for key, theme in THEMES.items()}
_SHOWN = {key: re.compile(rf"\b({theme.shown_by})\b") for key, theme in THEMES.items()}
_NAMED = {key: re.compile(rf"\b({theme.shown_by}|{theme.named_by})\b") for key, theme in THEMES.items()}
_FILLER = re.compile(
    r"\b(no|not|nothing|never|any|anything|please|the|a|an|of|to|with|about|involving|on|in|i|dont|want|harm|scenes?)\b"
)
# Applied in order: "witches" and "witch" become "witch", "bodies" becomes "body", and "knives" and "knife" "knif".
_PLURAL_ENDINGS = [
    (re.compile(rf"{ending}\b"), stem)
    for ending, stem in ((r"(?<=[^\Ws])s", ""), ("(?<=ch|sh|ss|.x)e", ""), ("ie", "y"), ("[fv]e", "f"))
]


class Subject(Struct, frozen=True):
    """What a text is about, as far as lines and veils can tell."""

    themes: frozenset[str]
    words: frozenset[str]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", searchable(text)))


def _stems(words: str) -> frozenset[str]:
    """Each word in a form that its singular and its regular plural share."""
    for ending, stem in _PLURAL_ENDINGS:
        words = ending.sub(stem, words)
    return frozenset(words.split())


@lru_cache(8192)  # The games have some 3,300 lines between them.
def subject(text: str, themes: tuple[str, ...] = ()) -> Subject:
    plain = _plain(text)
    return Subject(frozenset(themes).union(key for key in THEMES if _SHOWN[key].search(plain)), _stems(plain))


@lru_cache(1024)
def _reach(boundary: str) -> tuple[frozenset[str], tuple[frozenset[str], ...]]:
    """The themes that a line or veil names, and the words of each thing that it lists, such as "spiders"."""
    if boundary in _LABELLED:
        return frozenset({_LABELLED[boundary]}), ()
    parts = [_plain(part) for part in re.split(r"(?i)[,;/]|\b(?:and|or)\b", boundary)]
    plain = _plain(boundary)
    things = (_stems(_FILLER.sub("", part)) for part in parts)
    return frozenset(key for key in THEMES if _NAMED[key].search(plain)), tuple(filter(None, things))


def veil_mark(veil: str) -> str:
    """What is shown beside content that this veil, if any, covers."""
    return veil and f"Veiled: {isolated(veil.rstrip('.'))}. Keep it off screen."


def crossed(boundaries: Iterable[str], about: Subject) -> str:
    """The first of these lines or veils that covers a subject, or ""."""
    for boundary in boundaries:
        themes, things = _reach(boundary)
        if themes & about.themes or any(words <= about.words for words in things):
            return boundary
    return ""
