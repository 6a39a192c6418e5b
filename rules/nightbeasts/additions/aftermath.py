"""After the roll: the cost of a 1-3, the extra on a 6, and how a feeding goes. Answering is optional."""

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Line
from rules.core.text import Prose, isolated, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Field, Offer
from rules.kit.dealing import another, held
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.content import COSTS, EXTRAS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.rolls import Asked, Question
from rules.nightbeasts.state import State, View
from rules.shared.writing.prose import record_answer

SUGGESTIONS = {Asked.COST: COSTS, Asked.EXTRA: EXTRAS}
_QUESTIONS = {
    Asked.COST: "What does it cost?",
    Asked.EXTRA: "What else comes of it?",
    Asked.FEEDING: "How does the feeding go?",
    Asked.KILLING: "How does the feeding end?",
}


def _is_open(beast: Beast, asked: Asked, roll: int) -> bool:
    return beast.question is not None and (beast.question.asked, beast.question.roll) == (asked, roll)


class RollAnswered(BeastEvent, frozen=True, tag="roll_answered"):
    """Closes the question. A typed answer is an event of its own."""

    asked: Asked
    roll: int
    suggestion: str = ""  # if it was taken
    lasting: bool = False

    def change(self, beast: Beast) -> Beast:
        return replace(beast, question=None) if _is_open(beast, self.asked, self.roll) else beast

    def tell(self) -> tuple[Line, ...]:
        lead = "The cost to" if self.asked is Asked.COST else "And more, for"
        return (Line(f"{lead} {self.who}: {sentence(self.suggestion)}"),) if self.suggestion else ()


class AnswerRoll(Command, frozen=True, tag="answer_roll"):
    """Sent by the beast's player or a GM. Typed words are kept even if the question has just closed."""

    access = Access.PLAYER
    beast: int
    asked: Asked
    roll: int
    line: str = ""  # the key of the suggestion to take if nothing is typed
    text: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.beast)
        own = beast.id in turn.actor.characters
        require(own or turn.actor.is_gm, "Only that beast's player or the GM can answer.")
        typed = record_answer(turn, beast.who, _QUESTIONS[self.asked], self.text, narrated=not own)
        require(typed or _is_open(beast, self.asked, self.roll), STALE)
        suggestion = ""
        if self.line and not typed and self.asked in SUGGESTIONS:
            dealt = held(turn.state, SUGGESTIONS[self.asked], beast.id)
            require(dealt.key == self.line, "The suggestion has just changed. Read it again.")
            suggestion = dealt.text
        turn.emit(RollAnswered(beast.who, self.asked, self.roll, suggestion, lasting=not suggestion))


def question_offer(view: View, beast: Beast, question: Question) -> Offer:
    key, asked = f"after-{beast.id}-{question.roll}", question.asked
    answer, words = AnswerRoll(beast.id, asked, question.roll), _QUESTIONS[asked]
    if asked not in SUGGESTIONS:
        fate = "dies" if asked is Asked.KILLING else "will wake and remember nothing"
        field = Field("text", words, "prose", hint=f"You fed on {isolated(question.victim)}, who {fate}.")
        return Offer(key, (Button("Add to the story", answer, tone="quiet"),), words, fields=(field,), folded=True)
    dealt, noun = held(view, SUGGESTIONS[asked], beast.id), asked.value
    return Offer(
        key,
        (
            Button(f"That is the {noun}", replace(answer, line=dealt.key)),
            Button("We said it aloud", answer),
            another(dealt),
        ),
        f"What does it cost {beast.who}?" if asked is Asked.COST else f"What else does {beast.who} get?",
        dealt.veil,
        (Field("text", words, "prose", fold=f"Write the {noun} yourself"),),
        fiction=dealt.text,
        among_equals=True,
    )
