"""One beast against another."""

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.engine.refusal import require
from rules.engine.story import Die, Kind, Line, Who
from rules.engine.text import Phrase, isolated, sentence
from rules.kit.suggesting import suggestion
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import PRIZES
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.state import State, View

_PRIZE = Field("over", "At odds over", choices=by_name(PRIZES))


class RolledOff(BeastRoll, frozen=True, tag="rolled_off"):
    rival: Who
    over: str
    rounds: tuple[tuple[int, int], ...]
    winner: Who | None  # nobody, if physical dice ran out on a tie

    def verdict(self) -> str:
        return f"{self.winner} wins" if self.winner else "A dead heat"

    def story(self) -> Line:
        own, theirs = self.rounds[-1]
        if not self.winner:
            result = "They are evenly matched, and must roll again."
        else:
            result = f"{self.winner} {'is the hungrier, and wins' if own == theirs else 'wins'}."
        over = f" over {isolated(self.over)}" if self.over else ""
        return Line(f"{sentence(f'{self.who} and {self.rival} are at odds{over}')} {result}")

    def numbers(self) -> Line:
        rolls = ", then ".join(f"{own} against {theirs}" for own, theirs in self.rounds)
        ties = (Die(face, mark="dropped") for tie in self.rounds[:-1] for face in tie)
        sides = zip(self.rounds[-1], (self.who, self.rival), strict=True)
        last = (Die(face, mark="success" if who == self.winner else "") for face, who in sides)
        return Line(f"{self.who} rolled {rolls}.", Kind.ROLL, (*ties, *last))

    def apply(self, state: State) -> State:
        state = super().apply(state)
        return state.with_beasts(replace(state.beasts[self.rival.id], last_roll=state.last_roll))

    def about(self) -> tuple[int, ...]:
        return (self.who.id, self.rival.id)


class RollOff(BeastCommand, frozen=True, tag="roll_off"):
    rival: int
    over: Phrase = ""

    def decide(self, turn: Turn[State]) -> None:
        beast, rival = self.ready(turn.state), turn.state.in_play(self.rival)
        require(rival is not beast, "A roll-off takes two beasts.")
        rounds: list[tuple[int, int]] = []
        lead = 0
        while not lead and not (rounds and turn.dice.spent):
            own, theirs = turn.dice.roll(2)
            rounds.append((own, theirs))
            lead = own - theirs or beast.hunger - rival.hunger  # a tie goes to the hungrier
        winner = beast.who if lead > 0 else rival.who if lead < 0 else None
        turn.emit(RolledOff(beast.who, rival.who, self.over, tuple(rounds), winner))


def rolloff_offer(view: View, beast: Beast) -> Offer:
    rivals = [other for other in view.playing if other.id != beast.id]
    prize = suggestion(PRIZES, beast.id)
    return Offer(
        f"roll-off-{beast.id}",
        (Button("Roll off", RollOff(beast.id, beast.moves, rivals[0].id, prize)),),
        f"{beast.who} against another beast",
        "One die each, and the higher wins. Ties go to the hungrier, who wins 58% of the time.",
        (Field("rival", "Against", "select", tuple(Choice(rival.id, rival.name) for rival in rivals)), _PRIZE),
        rule="roll-offs",
        folded=True,
    )
