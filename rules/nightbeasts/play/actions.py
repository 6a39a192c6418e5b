"""Doing things: the roll."""

from typing import Literal

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Die, Kind, Line
from rules.core.text import isolated, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Button, Offer
from rules.nightbeasts.beast import Beast, Pool, Stakes
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.play.conditions import threaten
from rules.nightbeasts.play.failing import FaceThreat
from rules.nightbeasts.play.hunger import HungerRoll, hunger_risk, hunger_roll, last_warning, starve_if_spent
from rules.nightbeasts.play.outcomes import CHANCES, Outcome, outcome
from rules.nightbeasts.play.stakes import BackOut, ChangePool, typed_want
from rules.nightbeasts.rolls import Asked, LastRoll, Question, Result
from rules.nightbeasts.state import State

# Each outcome's words in the story, and its tone.
_TOLD: dict[Outcome, tuple[str, Literal["", "good", "bad"]]] = {
    Outcome.FAILURE: ("fails", "bad"),
    Outcome.COST: ("succeeds, but at a cost or with a compromise", ""),
    Outcome.SUCCESS: ("succeeds", "good"),
    Outcome.EXTRA: ("succeeds, with something extra: perhaps too much", "good"),
}
_ASKED = {Outcome.COST: Asked.COST, Outcome.EXTRA: Asked.EXTRA}


class Acted(BeastRoll, frozen=True, tag="acted"):
    written = {"want": ""}
    quoted = ("failure",)
    want: str
    power: str
    human_die: int | None
    hunger_roll: HungerRoll | None
    failure_die: int | None
    failure: str
    outcome: Outcome

    def own_words(self) -> dict[str, str]:
        return typed_want(self.want)

    def change(self, beast: Beast) -> Beast:
        hunger = self.hunger_roll.after if self.hunger_roll else beast.hunger
        question = Question(_ASKED[self.outcome], beast.moves) if self.outcome in _ASKED else None
        return replace(beast, stakes=None, hunger=hunger, question=question)

    def remembered(self) -> LastRoll:
        hunger = self.hunger_roll.risen_to if self.hunger_roll else 0
        return LastRoll(self.who, Result(self.outcome), self.want, self.numbers().dice, hunger=hunger)

    def story(self) -> Line:
        meaning, tone = _TOLD[self.outcome]
        does = f"calls on {isolated(self.power)}" if self.power else "tries" if self.want else "takes the risk"
        aim = f" to {isolated(self.want)}" if self.want else ""
        told = [f"{self.who} {does}{aim}, and {meaning}."]
        if self.outcome is Outcome.FAILURE and self.failure:
            told.append(sentence(self.failure))
        if self.hunger_roll and self.hunger_roll.rose:
            told.append(f"{self.hunger_roll.outcome}.")
        return Line(" ".join(told), tone=tone)

    def numbers(self) -> Line:
        rolled = []
        if self.human_die:
            rolled.append((f"Human die {self.human_die}.", Die(self.human_die)))
        if self.hunger_roll:
            rolled.append((f"{self.hunger_roll}.", self.hunger_roll.die))
        if self.failure_die:
            rolled.append((f"Failure die {self.failure_die}.", Die(self.failure_die, colour="black")))
        return Line(" ".join(words for words, _ in rolled), Kind.ROLL, tuple(die for _, die in rolled))


class RollAction(BeastCommand, frozen=True, tag="roll_action"):
    """Physical dice are read in the order human, Hunger, failure."""

    revision: int
    supernatural: bool = False  # declares a supernatural threat and rolls, in one move

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        require(self.revision == stakes.revision, "The stakes have just changed. Read the card again, then roll.")
        if self.supernatural and not stakes.supernatural:
            FaceThreat(self.character, self.moves).decide(turn)
            beast, stakes = self.open_stakes(turn.state)
        faces = iter(turn.dice.roll(stakes.pool.size + stakes.has_failure_die))
        human = next(faces) if stakes.pool.has_human_die else None
        hunger = hunger_roll(beast, next(faces)) if stakes.pool.has_hunger_die else None
        failure = next(faces, None)
        result = outcome(max(human or 0, hunger.face if hunger else 0), failure)
        turn.emit(Acted(beast.who, stakes.want, stakes.power, human, hunger, failure, stakes.failure, result))
        starve_if_spent(turn, beast.id)
        if stakes.warning and result.can_harm and turn.state.beasts[beast.id].playing:
            threaten(turn, beast, stakes.warning)


def roll_offer(beast: Beast, stakes: Stakes) -> Offer:
    pool = stakes.pool
    roll = RollAction(beast.id, beast.moves, stakes.revision)
    risk, confirm = (hunger_risk(beast.hunger), last_warning(beast)) if pool.has_hunger_die else ("", "")
    odds = ", ".join(f"{chance}% {result.words}" for result, chance in CHANCES[pool.size, stakes.has_failure_die])
    told = [f"With {pool.words}{' against the failure die' * stakes.has_failure_die}: {odds}."]
    told += [f"If it fails: {sentence(stakes.failure)}"] if stakes.failure else []
    told += [f"A 1–3 or a failure risks a condition: {isolated(stakes.warning)}."] if stakes.warning else []
    return Offer(
        f"roll-{beast.id}",
        (Button("Roll", roll, risk, confirm=confirm), Button("Back out", BackOut(beast.id, beast.moves), tone="quiet")),
        "The stakes",
        " ".join(told),
        rule="doing-things",
        fiction=sentence(f"{beast.who} wants to {isolated(stakes.want)}") if stakes.want else "",
    )


def _threat_button(beast: Beast, stakes: Stakes) -> Button:
    """Once a Power is chosen this button also rolls, so that no action takes more than three clicks."""
    if not stakes.power:
        return Button("Against the supernatural", FaceThreat(beast.id, beast.moves), tone="quiet")
    roll = RollAction(beast.id, beast.moves, stakes.revision, supernatural=True)
    risk = f"{dict(CHANCES[stakes.pool.size, True])[Outcome.FAILURE]}% to fail"
    return Button("Roll against the supernatural", roll, risk, "quiet", last_warning(beast))


def revision_offer(beast: Beast, stakes: Stakes) -> Offer:
    def change(label: str, pool: Pool, power: str = "") -> Button:
        return Button(label, ChangePool(beast.id, beast.moves, pool, power), tone="quiet")

    with_hunger = stakes.pool if stakes.pool.has_hunger_die else Pool.BOTH
    buttons = [
        change(f"With {isolated(name)}", with_hunger, name) for name in beast.power_names if name != stakes.power
    ]
    if stakes.pool is Pool.BOTH:
        buttons += [change("Drop the human die", Pool.HUNGER, stakes.power), change("Drop the Hunger die", Pool.HUMAN)]
    else:
        missing = "Hunger" if stakes.pool is Pool.HUMAN else "human"
        buttons.append(change(f"Add the {missing} die", Pool.BOTH, stakes.power))
    if not stakes.supernatural:
        buttons.append(_threat_button(beast, stakes))
    return Offer(f"revise-{beast.id}", tuple(buttons), text="Or first bring in a Power, or change the dice.")
