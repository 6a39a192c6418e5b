"""Feeding on mortals, and the GM's secret die for those who die of it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.engine.commands import Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, by_name
from rules.engine.refusal import require
from rules.engine.story import Die, Kind, Line, Who
from rules.engine.text import Name, folded, isolated, one_line, percent
from rules.kit.suggesting import unused
from rules.nightbeasts.beast import Beast, Nature, Victim
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import STRANGERS
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.state import Grave, State, View
from rules.shared.writing.people import meet

VICTIMS_KEPT = 6
QUIET_GRAVES_KEPT = 10  # those who will rise are kept until they are revealed
RISES_ON = 1


class Fed(BeastRoll, frozen=True, tag="fed"):
    victim: str
    face: int
    dead: bool
    hunger_before: int
    hunger: int
    night: int

    def change(self, beast: Beast) -> Beast:
        return replace(
            beast,
            hunger=self.hunger,
            victims=(*beast.victims, Victim(self.victim, self.dead, self.night))[-VICTIMS_KEPT:],
            feedings=beast.feedings + 1,
            stunned=beast.stunned + (not self.dead),
            killed=beast.killed + self.dead,
        )

    def verdict(self) -> str:
        return "The victim dies" if self.dead else "The victim lives"

    def story(self) -> Line:
        fate = "cannot stop: the victim dies" if self.dead else "stops in time: the victim is stunned, and will forget"
        relief = f" Hunger falls to {self.hunger}." if self.hunger < self.hunger_before else ""
        return Line(
            f"{self.who} feeds on {isolated(self.victim)}, and {fate}.{relief}", tone="bad" if self.dead else "good"
        )

    def numbers(self) -> Line:
        die = Die(self.face, mark="miss" if self.dead else "success")
        return Line(f"Rolled {self.face} against Hunger {self.hunger_before}.", Kind.ROLL, (die,))


class GraveRolled(GameEvent[State], frozen=True, tag="grave_rolled"):
    """Has no line in the log, since the GM's screen may be shared. The Secrets drawer shows it."""

    reveals = True
    who: Who
    feeding: int
    victim: str
    night: int
    face: int
    rises: bool

    def apply(self, state: State) -> State:
        graves = (*state.graves, Grave(self.who, self.feeding, self.victim, self.night, self.face, self.rises))
        forgotten = [grave for grave in graves if not grave.rises][:-QUIET_GRAVES_KEPT]
        return replace(state, graves=tuple(grave for grave in graves if grave not in forgotten))


class Feed(BeastCommand, frozen=True, tag="feed"):
    victim: Name

    def decide(self, turn: Turn[State]) -> None:
        state = turn.state
        beast = self.ready(state)
        victim = one_line(self.victim) or _stranger(beast, state.beasts.values())
        require(not state.present(victim), f"{isolated(victim)} is a beast, and only a mortal will do.")
        face = turn.dice.die()
        dead = face < beast.hunger
        turn.emit(Fed(beast.who, victim, face, dead, beast.hunger, beast.age.minimum_hunger, state.night))
        if folded(victim) not in STRANGERS:
            meet(turn, victim, f"{'killed' if dead else 'fed on'} by {beast.who}", beast.who)
        if dead:
            secret = turn.dice.secret_die()
            turn.emit(GraveRolled(beast.who, beast.feedings + 1, victim, state.night, secret, secret == RISES_ON))


def _stranger(beast: Beast, beasts: Iterable[Beast]) -> str:
    """A suggested victim. Skips any stranger who has risen and is now a beast."""
    return unused(STRANGERS, 5 * beast.id + beast.feedings, (other.name for other in beasts if other.present))


def feed_offer(view: View, beast: Beast) -> Offer:
    dead = {victim.name for victim in beast.victims if victim.dead}
    known = [tie.name for tie in beast.ties if tie.nature is not Nature.BEAST]
    known += [victim.name for victim in beast.victims if victim.name not in STRANGERS]
    stranger = _stranger(beast, view.shown)
    minimum = beast.age.minimum_hunger
    relief = f"Hunger falls to {minimum}" if beast.hunger > minimum else f"Hunger stays at {minimum}"
    return Offer(
        f"feed-{beast.id}",
        (Button("Feed", Feed(beast.id, beast.moves, stranger), f"{percent(beast.hunger - 1, 6)} to kill"),),
        "Feed",
        f"{relief}; a roll under {beast.hunger} kills." if beast.hunger > 1 else f"{relief}.",
        (Field("victim", "Victim", choices=by_name(name for name in known if name not in dead)),),
        rule="feeding",
    )
