"""Doing things: the roll."""

from typing import Literal

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.offers import Button, Offer
from rules.engine.refusal import require
from rules.engine.story import Die, Kind, Line
from rules.engine.text import isolated, sentence, shortened
from rules.nightbeasts.beast import Beast, Pool, Stakes
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.play.conditions import threaten
from rules.nightbeasts.play.failing import FaceThreat
from rules.nightbeasts.play.hunger import HungerRoll, hunger_risk, hunger_roll, last_warning, starve_if_spent
from rules.nightbeasts.play.outcomes import Outcome, chances, outcome
from rules.nightbeasts.play.stakes import BackOut, ChangePool
from rules.nightbeasts.state import State

TITLE_LENGTH = 48  # the stakes card shows the whole text

# Each outcome's headline, its words in the story, and its tone.
_TOLD: dict[Outcome, tuple[str, str, Literal["", "good", "bad"]]] = {
    Outcome.FAILURE: ("Failure", "fails", "bad"),
    Outcome.COST: ("Yes, at a cost", "succeeds, but at a cost or with a compromise", ""),
    Outcome.SUCCESS: ("Success", "succeeds", "good"),
    Outcome.EXTRA: ("Yes, and more", "succeeds, with something extra: perhaps too much", "good"),
}


class Acted(BeastRoll, frozen=True, tag="acted"):
    want: str
    power: str
    human_die: int | None
    hunger_roll: HungerRoll | None
    failure_die: int | None
    failure: str
    outcome: Outcome

    def change(self, beast: Beast) -> Beast:
        return replace(beast, stakes=None, hunger=self.hunger_roll.after if self.hunger_roll else beast.hunger)

    def verdict(self) -> str:
        return _TOLD[self.outcome][0]

    def story(self) -> Line:
        _, meaning, tone = _TOLD[self.outcome]
        power = f"calls on {isolated(self.power)}" if self.power else "tries"
        told = [f"{self.who} {power} to {isolated(self.want)}, and {meaning}."]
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
            threaten(turn, beast, stakes.warning, warned=True)


def roll_offer(beast: Beast, stakes: Stakes) -> Offer:
    pool = stakes.pool
    roll = RollAction(beast.id, beast.moves, stakes.revision)
    risk, confirm = (hunger_risk(beast.hunger), last_warning(beast)) if pool.has_hunger_die else ("", "")
    odds = ", ".join(f"{chance}% {result.words}" for result, chance in chances(pool.size, stakes.has_failure_die))
    told = [f"With {pool.words}{' against the failure die' * stakes.has_failure_die}: {odds}."]
    told += [f"If it fails: {sentence(stakes.failure)}"] if stakes.failure else []
    told += [f"A 1–3 or a failure could leave you {isolated(stakes.warning)}."] if stakes.warning else []
    return Offer(
        f"roll-{beast.id}",
        (Button("Roll", roll, risk, confirm=confirm), Button("Back out", BackOut(beast.id, beast.moves), tone="quiet")),
        f"Roll to {isolated(shortened(stakes.want, TITLE_LENGTH))}",
        " ".join(told),
        rule="doing-things",
    )


def _threat_button(beast: Beast, stakes: Stakes) -> Button:
    """Once a Power is chosen this button also rolls, so that no action takes more than three clicks."""
    if not stakes.power:
        return Button("Against the supernatural", FaceThreat(beast.id, beast.moves), tone="quiet")
    roll = RollAction(beast.id, beast.moves, stakes.revision, supernatural=True)
    risk = f"{dict(chances(stakes.pool.size, True))[Outcome.FAILURE]}% to fail"
    return Button("Roll against the supernatural", roll, risk, "quiet", last_warning(beast))


def revision_offer(beast: Beast, stakes: Stakes) -> Offer:
    def change(label: str, pool: Pool, power: str = "") -> Button:
        return Button(label, ChangePool(beast.id, beast.moves, pool, power), tone="quiet")

    with_hunger = stakes.pool if stakes.pool.has_hunger_die else Pool.BOTH
    buttons = [
        change(f"With {isolated(name)}", with_hunger, name) for name in beast.power_names if name != stakes.power
    ]
    if stakes.pool is Pool.BOTH:
        buttons.append(change("Drop the Hunger die", Pool.HUMAN))
    else:
        missing = "Hunger" if stakes.pool is Pool.HUMAN else "human"
        buttons.append(change(f"Add the {missing} die", Pool.BOTH, stakes.power))
    if not stakes.supernatural:
        buttons.append(_threat_button(beast, stakes))
    return Offer(f"revise-{beast.id}", tuple(buttons), text="Or first bring in a Power, or change the dice.")
