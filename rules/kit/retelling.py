"""What the games' retellings share: threads, and conditions named as people like ("Shot", "a broken arm")."""

import re
from collections.abc import Iterable

from rules.core.text import isolated, listed, with_article
from rules.engine.retelling import Retelling
from rules.engine.scenes import Beat
from rules.shared.writing.threads import ThreadMoved, ThreadWritten

_NOUN_PHRASE = re.compile(r"(an?|the|no|one|two|some) ", re.IGNORECASE)
_ADJECTIVE = re.compile(
    r"""[a-z-]+(?<!ion)(?<!ache)(?<!ness)  # one word that is not plainly a noun
    | (in|out|on|off|under|half|badly)\ .+
    | \w+\ (with|by|on|to|of|your)\ .+  # "sick on bad blood"
    | .+\ \w+(ed|ing)""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTABLE = re.compile(
    r"""(\w+\ )?(arm|leg|hand|foot|knee|ankle|wrist|shoulder|back|neck|head|eye|nose|lip|jaw|rib|tooth|finger
    |wound|scar|limp|fever|cough|hangover|headache|tyre|engine|windscreen)""",
    re.IGNORECASE | re.VERBOSE,
)
_UNCOUNTED = re.compile(r"(\w+ )?(\w+(ion|ness|ache)|\w+[^\Wsu]s)|\w+ (in|on) the \w+", re.IGNORECASE)
_UNABLE = re.compile(r"can(?:['’]|no)t ", re.IGNORECASE)


class KitRetelling(Retelling):
    def tell(self, beat: Beat) -> None:
        match beat.event:
            case ThreadWritten(text=text):
                self.say((), "A loose end: {text}", text=text)
            case ThreadMoved():
                pass
            case _:
                super().tell(beat)


def uncapitalised(text: str) -> str:
    """Without its first capital, unless that could be a name's."""
    common = _NOUN_PHRASE.match(text) or _ADJECTIVE.fullmatch(text)
    return text[:1].lower() + text[1:] if common and not text.isupper() else text


def left_with(conditions: Iterable[str]) -> str:
    """What follows "it leaves her": "shot and with a broken arm"."""

    def words(condition: str) -> str:
        if _UNABLE.match(condition):
            return _UNABLE.sub("unable to ", condition, count=1)
        if _is_adjective(condition):
            return condition
        return f"with {noun}" if (noun := _as_noun(condition)) else f"living with “{isolated(condition)}”"

    phrases = sorted(map(words, _distinct(conditions)), key=lambda phrase: phrase.startswith("with "))
    first = next((phrase for phrase in phrases if phrase.startswith("with ")), "")
    return listed(phrase if phrase == first else phrase.removeprefix("with ") for phrase in phrases)


def rid_of(conditions: Iterable[str]) -> str:
    """What follows "she gets over": "being shot and a broken arm"."""
    every = _distinct(conditions)
    adjectives = [each for each in every if _is_adjective(each)]
    nouns = [_as_noun(each) or f"“{isolated(each)}”" for each in every if each not in adjectives]
    return listed(nouns + [f"being {listed(adjectives)}"] * bool(adjectives))


def _is_adjective(condition: str) -> bool:
    return bool(_ADJECTIVE.fullmatch(condition)) and not (
        _NOUN_PHRASE.match(condition) or _COUNTABLE.fullmatch(condition)
    )


def _as_noun(condition: str) -> str:
    """A condition as a noun, "a bad knee" for "Bad knee", or "" if no form is known to fit a sentence."""
    if _NOUN_PHRASE.match(condition):
        return isolated(condition)
    lowered = condition[:1].lower() + condition[1:]
    if _COUNTABLE.fullmatch(condition):
        return with_article(lowered)
    return lowered if _UNCOUNTED.fullmatch(condition) and lowered.islower() else ""


def _distinct(conditions: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(uncapitalised, conditions)))
