"""What the content tables are told of a character and the moment, so that a suggestion fits both.

Tags: the character's type, district and conditions; "once shot" and so on, for a condition that was bought off;
"saving", "flush" and "broke"; and for a complication, one of "prepare", "connect", "road" and "scene".
Placeholders: {name} is any relationship that is not over, {friend} a good one, {sore} a bad one, {ex} one that is
over, and {thread} an open thread from an earlier night.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rules.core.table import Table, Thread
from rules.kit.dealing import Cue
from rules.nightcrawl.content import OBSTACLES, PEOPLE, PERSONAL, PRACTICAL, SEQUELS, TWISTS
from rules.nightcrawl.state import Character, City, Pole, Stage, Standing, State

FLUSH = 60  # cash
SIMMER = 2  # nights from a twist to its sequel, at the least
_WITH_SEQUELS = frozenset(TWISTS.texts)


def moment_of(city: City, character: Character) -> str:
    """Where a character is when a complication finds them."""
    if city.stage is Stage.SUNSET:
        doubles = character.complication
        return "connect" if doubles and doubles.target.pole is Pole.BEING else "prepare"
    job = city.driver_of(character).job
    return "scene" if (job.arrived if job else character.done and city.stage.is_night) else "road"


def open_threads(table: Table[State], character: Character) -> Iterator[tuple[int, str, Thread]]:
    """Each with its number, and its words without the character's name."""
    for number, thread in table.threads.items():
        if thread.who == character.id and thread.progress != "closed":
            yield number, thread.text.partition(": ")[2] or thread.text, thread


def _tags(character: Character) -> tuple[str, ...]:
    means = character.cash + character.pay
    facts = {"saving": character.goal, "flush": means >= FLUSH, "broke": not means}
    past = (f"once {name}" for name in character.shed if name not in character.conditions)
    return character.type, character.district or "", *character.conditions, *past, *filter(facts.get, facts)


def _people(character: Character) -> dict[str, list[str]]:
    def at(*standings: Standing) -> list[str]:
        return [one.name for one in character.relationships if one.standing in standings]

    return {
        "name": at(Standing.BAD, Standing.TENSE, Standing.GOOD),
        "friend": at(Standing.GOOD),
        "sore": at(Standing.BAD),
        "ex": at(Standing.OVER),
    }


def _complications(table: Table[State], character: Character) -> Iterator[Cue[Any]]:
    city = table.play
    threads = [(words, city.night - thread.night) for _, words, thread in open_threads(table, character)]
    fills = _people(character) | {"thread": [words for words, age in threads if age and words not in _WITH_SEQUELS]}
    tags = moment_of(city, character), *_tags(character)
    yield Cue(PRACTICAL, character.id, character.complications, tags, fills)
    yield Cue(PERSONAL, character.id, character.complications, tags, fills)
    if ripe := [words for words, age in threads if age >= SIMMER]:
        yield Cue(SEQUELS, character.id, character.complications, ripe)


def cues(table: Table[State]) -> Iterator[Cue[Any]]:
    city = table.play
    for character in city.crew:
        if character.complication:
            yield from _complications(table, character)
        if character.connections:
            yield Cue(PEOPLE, character.id, len(character.relationships))
        if character.job and (card := character.job.facing):
            moment = f"{character.job.call} {card}"
            if city.riders(character):  # any of them may face it, so it draws on nobody's past
                yield Cue(OBSTACLES[card.suit], character.id, moment, (character.district or "",), anyone=True)
            else:
                yield Cue(OBSTACLES[card.suit], character.id, moment, _tags(character), partial(_people, character))
