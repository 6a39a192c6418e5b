"""Doubles on any test bring one complication, which becomes a thread if its player keeps it."""

from typing import Any

from rules.core.story import Line
from rules.core.text import Name, Phrase, isolated, one_line, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer
from rules.kit.dealing import Dealt, another, held
from rules.nightcrawl.content import PERSONAL, PRACTICAL, SEQUELS, Complication, mid_sentence
from rules.nightcrawl.cues import moment_of, open_threads
from rules.nightcrawl.decisions import Decision, Suggestible
from rules.nightcrawl.play import conditions, relationships
from rules.nightcrawl.play.fallout import severity
from rules.nightcrawl.play.poles import dice_of
from rules.nightcrawl.state import Character, City, Effect, Fallout, Roll, State
from rules.shared.writing.prose import record_answer
from rules.shared.writing.threads import ThreadMoved, open_thread

QUESTION = "What goes wrong?"
KEEP = Field("keep", "Keep it as an open thread", "switch")


class ComplicationArose(Suggestible, frozen=True, tag="complication_arose"):
    written = {"text": ""}
    text: str  # "" when it was left to talk, or told in a `Wrote`
    suggested: bool = False
    moment: str = ""  # "prepare", "connect", "road" or "scene"
    count: int = 0  # of this character's complications so far

    def changes(self, character: Character) -> dict[str, Any]:
        return {"complication": None, "complications": self.count}

    def tell(self) -> tuple[Line, ...]:
        told = f"A complication for {self.who}: {self.text}" if self.text else f"Things get complicated for {self.who}"
        return (Line(sentence(told), tone="bad"),)


def _dealt(city: City, character: Character) -> list[Dealt[Complication]]:
    lines = (held(city, table, character.id) for table in (SEQUELS, PRACTICAL, PERSONAL))
    return [line for line in lines if line.key]


class Complicate(Decision, frozen=True, tag="complicate"):
    text: Phrase = ""
    condition: Name = ""
    relationship: Name = ""
    keep: bool = False

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return character.complication is not None

    def answer(self, turn: Turn[State], character: Character) -> None:
        who, city = character.who, turn.state
        taken = next((line for line in _dealt(city, character) if line.text == self.text), None)
        text = taken.text if taken else ""
        turn.emit(ComplicationArose(who, text, bool(taken), moment_of(city, character), character.complications + 1))
        written = not taken and record_answer(turn, who, QUESTION, self.text, narrated=True)
        for number, words, thread in list(open_threads(turn.table, character)):
            if taken and words in taken.line.when:
                turn.emit(ThreadMoved(number, thread.text, "closed", who.name))
        if self.keep:
            words = one_line(self.text) or "a complication, talked through at the table"
            open_thread(turn, sentence(f"{who}: {words}"), "complication", who, lasting=written)
        if self.condition:
            conditions.gain(turn, character, self.condition)
        if self.relationship:
            relationships.damage(turn, character, relationships.living_named(character, self.relationship).name)


def _suggestion(character: Character, dealt: Dealt[Complication]) -> tuple[int, Button]:
    """Its button, after how much it hurts."""
    name, condition = dealt.fills.get("name", ""), dealt.line.condition
    if name and relationships.is_living(character, name):
        cost, price = Fallout("", Effect.RELATIONSHIP, relationship=name), f"Things with {isolated(name)} drop a step"
    elif condition and not conditions.holds(character, condition):
        cost, price = Fallout("", Effect.CONDITION, condition=condition), f"Condition: {mid_sentence(condition)}"
    else:
        cost = Fallout("", Effect.STORY)
        price = f"Closes the thread “{dealt.line.when[0]}”" if dealt.line in SEQUELS.lines else "Story only"
    command = Complicate(*character.at, dealt.text, cost.condition, cost.relationship)
    return severity(character, cost), Button(dealt.text, command, f"{price}. {dealt.veil}" if dealt.veil else price)


def offers(city: City, character: Character, doubles: Roll) -> tuple[Offer, ...]:
    dealt = _dealt(city, character)
    mildest_first = sorted((_suggestion(character, line) for line in dealt), key=lambda pair: pair[0])
    fields = [Field("text", QUESTION), Field("condition", "Condition it gives (optional)")]
    if living := relationships.living(character):
        fields.append(relationships.field("relationship", "Relationship it frays", living, optional=True))
    # Others' moves raise `decision` while this is open, so the keys do not depend on it.
    key = f"complication-{character.id}-{character.complications}"
    return (
        Offer(
            key,
            (
                *(button for _, button in mildest_first),
                Button("Leave it to talk", Complicate(*character.at), "Tell it aloud", tone="quiet"),
                *([another(*dealt)] if dealt else []),
            ),
            "Doubles: a complication",
            "Any successes stand.",
            (KEEP,),
            dice_of(doubles),
            rule="doubles",
            fiction="Something else goes wrong. What is it?",
            among_equals=True,
        ),
        Offer(
            f"own-{key}",
            (Button("Make it so", Complicate(*character.at)),),
            "Write your own",
            fields=(*fields, KEEP),
            folded=True,
        ),
    )
