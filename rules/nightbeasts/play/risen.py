"""Victims who rise: the GM's secret, its revealing, and playing one as a Fresh beast."""

from itertools import islice

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.story import Die, Kind, Line, Who
from rules.core.text import Name, capitalised, folded, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, Section
from rules.kit.relationships import named
from rules.kit.suggesting import unused
from rules.nightbeasts.additions.ties import TieMade
from rules.nightbeasts.beast import Age, Beast, Nature
from rules.nightbeasts.play.creation import make_beast, powers_field
from rules.nightbeasts.play.feeding import ANYONE
from rules.nightbeasts.state import Grave, Risen, State, View
from rules.shared.picking import pick
from rules.shared.writing.people import meet
from rules.shared.writing.threads import open_thread

RISING_LISTED, DEAD_LISTED = 4, 20  # in the GM's drawer
RISEN_KEPT = 6  # how many are offered as characters; earlier ones remain NPCs


class VictimRose(GameEvent[State], frozen=True, tag="victim_rose"):
    reveals = True
    who: Who  # the killer
    feeding: int
    victim: str
    killed_on: int
    name: str
    same_person: bool = False  # whether ties to the victim become ties to the vampire

    def _updated(self, beast: Beast) -> Beast:
        """With its tie to the victim renamed and, for the killer, the victim marked as risen."""
        key = folded(self.victim)
        if self.same_person and (old := named(beast.ties, key)):
            ties = (tie for tie in beast.ties if tie is old or folded(tie.name) != folded(self.name))
            new = replace(old, name=self.name, nature=Nature.BEAST)
            beast = replace(beast, ties=tuple(new if tie is old else tie for tie in ties))
        if beast.id != self.who.id:
            return beast
        victims = (replace(one, risen=True) if one.dead and folded(one.name) == key else one for one in beast.victims)
        return replace(beast, victims=tuple(victims), slain=tuple(dict.fromkeys((*beast.slain, folded(self.name)))))

    def apply(self, state: State) -> State:
        graves = (grave for grave in state.graves if (grave.killer.id, grave.feeding) != (self.who.id, self.feeding))
        risen = (*state.risen, Risen(self.who, self.feeding, self.name, state.night))
        state = state.with_beasts(*map(self._updated, state.beasts.values()))
        return replace(state, graves=tuple(graves), risen=risen[-RISEN_KEPT:])

    def tell(self) -> tuple[Line, ...]:
        renamed = "" if self.name == capitalised(self.victim) else f", and goes by {isolated(self.name)}"
        victim = f"{isolated(capitalised(self.victim))}, whom {self.who} killed on night {self.killed_on}"
        return (Line(f"A grave is empty. {victim}, has risen as a vampire{renamed}.", tone="bad"),)

    def confined(self) -> bool:
        return False


class RevealRisen(Command, frozen=True, tag="reveal_risen"):
    access = Access.GM
    killer: int
    feeding: int
    name: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        rising = {(grave.killer.id, grave.feeding): grave for grave in turn.state.graves if grave.rises}
        grave = found(rising.get((self.killer, self.feeding)), "That victim is not waiting to rise.")
        who, name = turn.state.beast(self.killer).who, one_line(self.name) or capitalised(grave.victim)
        renamed = folded(name) != folded(grave.victim)
        require(not (renamed and turn.state.named(name)), "A beast has that name. Pick another.")
        turn.emit(VictimRose(who, grave.feeding, grave.victim, grave.night, name, folded(grave.victim) != ANYONE))
        meet(turn, name, f"risen victim of {who}", who, formerly=grave.victim)
        thread = f"{isolated(name)} has risen, and remembers {who}."
        open_thread(turn, thread, "risen victim", who)


class RisenTakenUp(GameEvent[State], frozen=True, tag="risen_taken_up"):
    who: Who
    sire: Who
    feeding: int

    def apply(self, state: State) -> State:
        others = (risen for risen in state.risen if (risen.sire.id, risen.feeding) != (self.sire.id, self.feeding))
        return replace(state, risen=tuple(others))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} was once {self.sire}'s victim.", Kind.STORY),)

    def about(self) -> tuple[int, ...]:
        return (self.who.id, self.sire.id)

    def confined(self) -> bool:
        return False


class PlayRisen(Command, frozen=True, tag="play_risen"):
    access = Access.PLAYER
    sire: int
    feeding: int
    name: Name
    powers: tuple[Name, ...] = ()

    def decide(self, turn: Turn[State]) -> None:
        waiting = (risen for risen in turn.state.risen if (risen.sire.id, risen.feeding) == (self.sire, self.feeding))
        risen = found(next(waiting, None), STALE)
        sire = turn.state.beast(risen.sire.id).who
        who = make_beast(turn, self.name, Age.FRESH, self.powers)
        turn.emit(RisenTakenUp(who, sire, risen.feeding), TieMade(who, sire.name, Nature.BEAST, "sire"))


def risen_offer(view: View, risen: Risen, key: str) -> Offer:
    name = unused((risen.name,), 0, (beast.name for beast in view.beasts.values() if beast.present))
    return Offer(
        f"{key}-{risen.sire.id}-{risen.feeding}",
        (Button("Rise as a Fresh beast", PlayRisen(risen.sire.id, risen.feeding, name)),),
        f"Play {isolated(risen.name)}",
        f"Killed by {risen.sire}, and newly risen.",
        (Field("name", "Beast's name"), *powers_field(view)),
        rule="feeding",
        folded=True,
    )


def _reveal_offer(grave: Grave) -> Offer:
    return Offer(
        f"reveal-{grave.killer.id}-{grave.feeding}",
        (Button("Reveal to the table", RevealRisen(grave.killer.id, grave.feeding, capitalised(grave.victim))),),
        f"{isolated(capitalised(grave.victim))} will rise",
        f"Killed by {grave.killer} on night {grave.night}. Nobody else knows until you say so.",
        (Field("name", "Rises under the name"),),
        dice=(Die(grave.die, colour="black"),),
        rule="feeding",
    )


def _rising_sections(rising: list[Grave], picked: str) -> list[Section]:
    nobody = "Nobody is waiting to rise. When a victim dies a die is rolled for you here, and on a 1 they rise."
    if len(rising) <= RISING_LISTED:
        return [Section("rising", "Waiting to rise", tuple(map(_reveal_offer, rising)), "" if rising else nobody)]
    latest_first = range(len(rising) - 1, -1, -1)
    picker = pick(latest_first, lambda at: f"Night {rising[at].night}: {rising[at].victim}", picked)
    return [Section("rising", "Waiting to rise", (_reveal_offer(rising[picker.picked]),), picker=picker)]


def secrets(view: View, picked: str = "") -> tuple[Section, ...]:
    graves = view.graves if isinstance(view, State) else ()
    rising = [grave for grave in graves if grave.rises]
    # Before 0.3 one victim could be killed twice.
    will_rise = {folded(grave.victim) for grave in rising} - {ANYONE}
    quiet = (grave for grave in reversed(graves) if not grave.rises and folded(grave.victim) not in will_rise)
    lines = tuple(
        f"{isolated(capitalised(grave.victim))} ({grave.killer}, night {grave.night}) rolled {grave.die}."
        for grave in islice(quiet, DEAD_LISTED)
    )
    sections = _rising_sections(rising, picked)
    if lines:
        more = f"The latest {DEAD_LISTED}. None before them will rise unless listed above." * any(quiet)
        sections.append(Section("staying-dead", "Staying dead", text=more, items=lines))
    return tuple(sections)
