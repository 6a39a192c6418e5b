"""Feeding on mortals, and the GM's secret die for those who die of it."""

from itertools import islice

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Die, Kind, Line, Who
from rules.core.text import Name, folded, isolated, one_line, percent
from rules.engine.commands import Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, by_name
from rules.kit.dealing import allowed, another, held
from rules.nightbeasts.beast import Beast, Nature, Victim
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.content import STRANGERS
from rules.nightbeasts.events import BeastRoll
from rules.nightbeasts.rolls import Asked, LastRoll, Question, Result
from rules.nightbeasts.state import Grave, State, View
from rules.shared.writing.people import meet

VICTIMS_KEPT = 6
VICTIMS_SUGGESTED = 16  # the latest; any other can be typed
QUIET_GRAVES_KEPT = 10  # those who will rise are kept until they are revealed
RISES_ON = 1
ANYONE = "a stranger"  # a different person each time, so the only victim who can die twice
_STRANGERS = frozenset(map(folded, (ANYONE, *STRANGERS.texts)))


def is_stranger(name: str) -> bool:
    return folded(name) in _STRANGERS


class Fed(BeastRoll, frozen=True, tag="fed"):
    victim: str
    face: int
    dead: bool
    hunger_before: int
    hunger: int
    night: int

    def change(self, beast: Beast) -> Beast:
        key = folded(self.victim)
        return replace(
            beast,
            slain=(*beast.slain, key) if self.dead and key != ANYONE else beast.slain,
            question=Question(Asked.KILLING if self.dead else Asked.FEEDING, beast.moves, self.victim),
            hunger=self.hunger,
            victims=(*beast.victims, Victim(self.victim, self.dead, self.night))[-VICTIMS_KEPT:],
            feedings=beast.feedings + 1,
            stunned=beast.stunned + (not self.dead),
            killed=beast.killed + self.dead,
        )

    def remembered(self) -> LastRoll:
        hunger = self.hunger if self.hunger < self.hunger_before else 0
        result = Result.KILLED if self.dead else Result.STUNNED
        return LastRoll(self.who, result, self.victim, self.numbers().dice, hunger=hunger)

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
        not_food = _not_food(state, beast)
        victim = one_line(self.victim) or _stranger(state, held(state, STRANGERS, beast.id).text, not_food)
        # One sentence for beasts, the dead and the risen, so that it tells nobody who will rise.
        refusal = f"There is no living blood in {isolated(victim)}, and only a mortal will do."
        require(folded(victim) not in not_food, refusal)
        dealt = victim == held(state, STRANGERS, beast.id).text
        face = turn.dice.die()
        dead = face < beast.hunger
        turn.emit(Fed(beast.who, victim, face, dead, beast.hunger, beast.age.minimum_hunger, state.night))
        if not (dealt or is_stranger(victim)):
            meet(turn, victim, f"{'killed' if dead else 'fed on'} by {beast.who}", beast.who)
        if dead:
            secret = turn.dice.secret_die()
            turn.emit(GraveRolled(beast.who, beast.feedings + 1, victim, state.night, secret, secret == RISES_ON))


def _not_food(view: View, beast: Beast) -> set[str]:
    """By folded name."""
    return (view.bloodless | {key for key, tie in beast.tied.items() if tie.nature is Nature.BEAST}) - {ANYONE}


def _stranger(view: View, dealt: str, not_food: set[str]) -> str:
    """The victim on offer. One who is dealt a second time may have died since."""
    if dealt and folded(dealt) not in not_food:
        return dealt
    return next((name for name in allowed(view, STRANGERS) if folded(name) not in not_food), ANYONE)


def feed_offer(view: View, beast: Beast) -> Offer:
    known = [tie.name for tie in beast.ties] + [one.name for one in beast.victims if not is_stranger(one.name)]
    dealt, minimum = held(view, STRANGERS, beast.id), beast.age.minimum_hunger
    not_food = _not_food(view, beast)
    victim = _stranger(view, dealt.text, not_food)
    feed = Button("Feed", Feed(beast.id, beast.moves, victim), f"{percent(beast.hunger - 1, 6)} to kill")
    relief = f"Hunger falls to {minimum}" if beast.hunger > minimum else f"Hunger stays at {minimum}"
    risk = f"; a roll under {beast.hunger} kills" if beast.hunger > 1 else ""
    latest = islice((name for name in reversed(known) if folded(name) not in not_food), VICTIMS_SUGGESTED)
    choices = by_name(list(latest)[::-1])
    return Offer(
        f"feed-{beast.id}",
        (feed, another(dealt, label="Someone else")),
        "Feed",
        f"{relief}{risk}. {dealt.veil}".strip(),
        (Field("victim", "Victim", choices=choices),),
        rule="feeding",
    )
