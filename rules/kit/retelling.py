"""What the games' retellings share: threads, and conditions named as people like ("Shot", "a broken arm")."""

import re
from collections.abc import Iterable

from rules.engine.retelling import Retelling
from rules.engine.scenes import Beat
from rules.engine.text import isolated, listed
from rules.shared.writing.threads import ThreadMoved, ThreadWritten

_NOUN_PHRASE = re.compile(r"(an?|the|no|one|two|some) ", re.IGNORECASE)
_ADJECTIVE = re.compile(
    r"""[a-z-]+(?<!ion)(?<!ache)(?<!ness)  # one word that is not plainly a noun
    | (in|out|on|off|under|half|badly)\ .+
    | \w+\ (with|by|on|to|of|your)\ .+  # "sick on bad blood"
    | .+\ \w+(ed|ing)""",
    re.IGNORECASE | re.VERBOSE,
)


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
        if _NOUN_PHRASE.match(condition):
            return f"with {condition}"
        return condition if _ADJECTIVE.fullmatch(condition) else f"with a new trouble ({isolated(condition)})"

    phrases = sorted(map(words, _distinct(conditions)), key=lambda phrase: phrase.startswith("with "))
    return listed(phrases)


def rid_of(conditions: Iterable[str]) -> str:
    """What follows "she gets over": "being shot and a broken arm"."""
    every = _distinct(conditions)
    adjectives = [each for each in every if _ADJECTIVE.fullmatch(each) and not _NOUN_PHRASE.match(each)]
    nouns = [isolated(each) for each in every if each not in adjectives]
    return listed(nouns + [f"being {listed(adjectives)}"] * bool(adjectives))


def _distinct(conditions: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(uncapitalised, conditions)))
