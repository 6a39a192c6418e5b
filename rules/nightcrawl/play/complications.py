"""Doubles on any test bring one complication, which stays an open thread."""

from typing import Any

from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.engine.refusal import STALE, found
from rules.engine.story import Line
from rules.engine.text import Name, Phrase, isolated, sentence
from rules.kit.suggesting import suggestion
from rules.nightcrawl.content import PERSONAL, PERSONAL_ALONE, PRACTICAL
from rules.nightcrawl.decisions import CharacterEvent, Decision
from rules.nightcrawl.play import conditions, relationships
from rules.nightcrawl.play.poles import dice_of
from rules.nightcrawl.state import Character, City, Roll, State
from rules.shared.writing.threads import open_thread


class ComplicationArose(CharacterEvent, frozen=True, tag="complication_arose"):
    text: str  # "" when it was left to talk

    def changes(self, character: Character) -> dict[str, Any]:
        return {"complication": None}

    def tell(self) -> tuple[Line, ...]:
        told = f"A complication for {self.who}: {self.text}" if self.text else f"Things get complicated for {self.who}"
        return (Line(sentence(told), tone="bad"),)


class Complicate(Decision, frozen=True, tag="complicate"):
    text: Phrase = ""
    condition: Name = ""
    relationship: Name = ""

    @staticmethod
    def is_open(city: City, character: Character) -> bool:
        return character.complication is not None

    def answer(self, turn: Turn[State], character: Character) -> None:
        thread = sentence(f"{character.who}: {self.text or 'a complication, talked through at the table'}")
        suggested = offers(character, found(character.complication, STALE))[0].buttons
        written = bool(self.text) and all(self.text != button.label for button in suggested)
        turn.emit(ComplicationArose(character.who, self.text))
        open_thread(turn, thread, "complication", character.who, lasting=written)
        if self.condition:
            conditions.gain(turn, character, self.condition)
        if self.relationship:
            relationships.damage(turn, character, relationships.living_named(character, self.relationship).name)


def offers(character: Character, doubles: Roll) -> tuple[Offer, ...]:
    at = character.at
    # Others' moves raise `decision` while this is open, so neither the suggestions nor the keys depend on it.
    salt = character.id + doubles.faces[0] + character.number + len(character.relationships)
    practical, condition = suggestion(PRACTICAL, salt)
    name = relationships.at_risk(character, salt)
    personal = suggestion(PERSONAL if name else PERSONAL_ALONE, salt).format(name=isolated(name))
    fields = [Field("text", "What happens"), Field("condition", "Condition it gives (optional)")]
    if name:
        frayable = (Choice("", "None"), *relationships.choices(relationships.living(character)))
        fields.append(Field("relationship", "Relationship it frays", "select", frayable))
    return (
        Offer(
            f"complication-{character.id}",
            (
                Button(practical, Complicate(*at, practical, condition), f"Practical. Condition: {condition.lower()}"),
                Button(
                    personal,
                    Complicate(*at, personal, relationship=name),
                    "Personal. The relationship drops a step" if name else "Personal. Story only",
                ),
                Button("Leave it to talk", Complicate(*at), "Tell it aloud", tone="quiet"),
            ),
            "Doubles: a complication",
            "Any successes stand, but something else goes wrong. You choose what.",
            dice=dice_of(doubles),
            rule="doubles",
        ),
        Offer(
            f"own-complication-{character.id}",
            (Button("Make it so", Complicate(*at, practical)),),
            "Write your own",
            fields=tuple(fields),
            folded=True,
        ),
    )
