"""One beast against another."""

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Die, Kind, Line, Who
from rules.core.text import Phrase, isolated, sentence
from rules.engine.commands import Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.kit.dealing import allowed
from rules.kit.suggesting import in_turn
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import PRIZES
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.rolls import LastRoll, Result
from rules.nightbeasts.state import State, View

PRIZES_SHOWN = 6


class RolledOff(BeastRoll, frozen=True, tag="rolled_off"):
    written = {"over": ""}
    rival: Who
    over: str
    rounds: tuple[tuple[int, int], ...]
    winner: Who | None  # nobody, if physical dice ran out on a tie

    def own_words(self) -> dict[str, str]:
        return {} if self.over in PRIZES.texts else super().own_words()

    def remembered(self) -> LastRoll:
        result = Result.DEAD_HEAT if not self.winner else Result.WON if self.winner == self.who else Result.LOST
        return LastRoll(self.who, result, self.over, self.numbers().dice, self.rival)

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


def rematch_offers(view: View, beast: Beast) -> tuple[Offer, ...]:
    """After a dead heat on physical dice: the same rival, over the same thing."""
    roll = beast.last_roll
    if not (roll and roll.rival and roll.result is Result.DEAD_HEAT and roll.who.id == beast.id):
        return ()
    rival = view.beasts[roll.rival.id]
    again = Button(f"Roll again against {rival.who}", RollOff(beast.id, beast.moves, rival.id, roll.subject))
    return (Offer(f"rematch-{beast.id}", (again,), "A dead heat", rule="roll-offs"),) if rival.playing else ()


def rolloff_offer(view: View, beast: Beast) -> Offer:
    rivals = [other for other in view.playing if other.id != beast.id]
    prizes = allowed(view, PRIZES)
    ideas = by_name(in_turn(prizes, PRIZES_SHOWN * view.night)[:PRIZES_SHOWN] if prizes else ())
    return Offer(
        f"roll-off-{beast.id}",
        (Button("Roll off", RollOff(beast.id, beast.moves, rivals[0].id)),),
        f"{beast.who} against another beast",
        "One die each, and the higher wins. Ties go to the hungrier, who wins 58% of the time.",
        (
            Field("rival", "Against", "select", tuple(Choice(rival.id, rival.name) for rival in rivals)),
            Field("over", "At odds over (optional)", choices=ideas),
        ),
        rule="roll-offs",
        folded=True,
    )
