"""The table's sentences for a night, which is told a scene at a time."""

from collections.abc import Mapping
from itertools import groupby

from rules.core.sheets import Status
from rules.core.story import Kind, Who
from rules.core.text import isolated, listed, with_article
from rules.engine.events import Event
from rules.engine.retelling import Member, gathered
from rules.engine.scenes import Beat, Scene
from rules.kit.retelling import KitRetelling, left_with, rid_of
from rules.nightbeasts.additions import ties
from rules.nightbeasts.additions.aftermath import RollAnswered
from rules.nightbeasts.beast import STARVATION
from rules.nightbeasts.play import healing, hunger, nights
from rules.nightbeasts.play.actions import Acted
from rules.nightbeasts.play.conditions import HarmSettled
from rules.nightbeasts.play.creation import BeastMade
from rules.nightbeasts.play.feeding import Fed
from rules.nightbeasts.play.outcomes import Outcome
from rules.nightbeasts.play.presence import BeastStatusChanged
from rules.nightbeasts.play.rolloff import RolledOff
from rules.nightbeasts.retelling import phrases

DANGEROUS = 3  # the Hunger from which a feeding kills one time in three


class NightbeastsRetelling(KitRetelling):
    def __init__(self, night: int, cast: Mapping[int, Member]) -> None:
        super().__init__(night, cast)
        self._shown: set[tuple[int, str]] = set()  # each beast's Powers that have been described tonight
        self._kind = ""  # of the scene, if the table suggested it
        self._runs: dict[int, int] = {}  # by entry: how many plain rolls in a row it ends, or 0 for one before the last
        self._hungers: dict[int, tuple[Who, int]] = {}  # by beast: a rise that is yet to be told

    @staticmethod
    def closes(event: Event) -> bool:
        return isinstance(event, nights.DawnBroke)

    def opens(self, beat: Beat) -> bool:
        return isinstance(beat.event, nights.SceneSet | nights.DawnBroke)

    def divide(self, act: list[Beat]) -> list[Scene]:
        conversation = any(beat.written and beat.about for beat in act)
        beats = gathered(act)
        told = [beat for beat in beats if any(line.kind is Kind.STORY for line in beat.lines)]
        self._runs = _runs(told)
        return [Scene(together=conversation, beats=beats)]

    def tell(self, beat: Beat) -> None:
        if any(line.kind is Kind.STORY for line in beat.lines):
            for beast in list(self._hungers):
                if beast not in beat.about or isinstance(beat.event, Fed) or (beat.written and len(beat.move) == 1):
                    self._tell_hunger(beast)
        match event := beat.event:
            case nights.SceneSet():
                self._kind = event.kind
                if event.text and not beat.written:
                    self.quote((), event.text)
                    self.highlight(2.2, (), "{scene}", scene=event.text)
            case nights.DawnBroke():
                self.say((), *phrases.DAWN)
            case BeastMade(who=who):
                age = with_article(event.age.lower())
                self.say(who, *phrases.WOKE, weight=0.01, age=age, powers=listed(map(isolated, event.powers)))
            case Acted():
                self._act(event, beat)
            case RollAnswered(who=who):
                self.quote(who, event.suggestion, *(() if self.is_telling(who) else ["And for {them}:"]))
            case hunger.PowerUsed(who=who):
                self.say(who, self._power(who, event.power), weight=1, power=event.power)
            case Fed(who=who):
                told = phrases.KILLED if event.dead else phrases.SPARED
                self.say(who, *told, weight=3.2 if event.dead else 1.5, name=event.victim)
            case HarmSettled(who=who) if event.taken:
                what = left_with([event.condition])
                self.say(who, *(phrases.HARMED if self.is_telling(who) else ["{they:is} left {what}"]), what=what)
                self.highlight(2.5, who, "{they:is} left {what}", what=what)
            case healing.Healed(who=who):
                self.say(who, *phrases.HEALED, what=rid_of([event.condition]))
            case healing.Slept(who=who):
                if event.cleared:
                    self.say(who, *phrases.SLEPT, what=rid_of(event.cleared))
            case RolledOff():
                self._roll_off(event)
            case ties.TieMade(who=who):
                tied = "{they:is} tied to {name}, a {nature}" + ": {standing}" * bool(event.standing)
                self.say(who, tied, weight=2.5, name=event.name, nature=event.nature, standing=event.standing)
            case ties.TieEnded(who=who):
                self.say(who, "It is over between {them} and {name}", weight=3.5, name=event.name)
            case BeastStatusChanged(who=who) if event.status in phrases.STATUSES:
                self.say(who, phrases.STATUSES[event.status], weight=6 * (event.status is not Status.PLAYING))
            case _:
                super().tell(beat)
        if rise := _rise(event):
            self._hungers[rise[0].id] = rise

    def finish(self) -> None:
        for beast in list(self._hungers):
            self._tell_hunger(beast)

    def _act(self, event: Acted, beat: Beat) -> None:
        who, want, times = event.who, event.own_words().get("want", "").rstrip("."), self._runs.get(beat.seq, 1)
        if not times:
            return
        if want:
            attempt = self.vary(*(phrases.WANTS_BY_POWER if event.power else phrases.WANTS))
        elif event.power:
            attempt = self._power(who, event.power)
        elif aims := phrases.AIMS.get(self._kind):
            attempt = self.vary(*phrases.WANTS).replace("{want}", self.vary(*aims))
        else:
            attempt = self.vary(*phrases.ATTEMPTS[event.hunger_roll is not None])
        outcome = self.vary(*phrases.OUTCOMES[event.outcome])
        if times > 1:
            told = f"{attempt}, and in the end {outcome}"
        else:
            told = f"{attempt}, {'but' if event.outcome is Outcome.FAILURE else 'and'} {outcome}"
        self.say(who, told, weight=0.2 + 2 * bool(want) + 1.5 * bool(event.power), want=want, power=event.power)
        if event.outcome is Outcome.FAILURE and event.failure:
            self.quote(who, event.failure)

    def _power(self, who: Who, power: str) -> str:
        if (who.id, power) in self._shown:
            return self.vary(*phrases.POWER_AGAIN)
        self._shown.add((who.id, power))
        return phrases.POWERS.get(power, phrases.OTHER_POWER)

    def _tell_hunger(self, beast: int) -> None:
        """Told only at its height, and only once that is dangerous. Starving has a sentence of its own."""
        who, level = self._hungers.pop(beast)
        if hunger.on_the_brink(level):
            self.say(who, *phrases.STARVING, weight=3)
        elif DANGEROUS <= level < STARVATION:
            self.say(who, *phrases.HUNGRIER, hunger=level)

    def _roll_off(self, event: RolledOff) -> None:
        quarrel = self.vary("{they:falls} out", "{they:is} at odds") + " over {what}" * bool(event.over)
        if event.winner is None:
            self.say((event.who, event.rival), quarrel + ", and neither gives way", what=event.over)
        else:
            self.say((event.who, event.rival), quarrel, weight=2.5, what=event.over)
            self.say(event.winner, "{they:wins}", "{they:has} the better of it")


def _runs(beats: list[Beat]) -> dict[int, int]:
    """Rolls that nobody put words or a Power to say nothing new, so a beast's run of them is told as one."""

    def plain(beat: Beat) -> int | None:
        event = beat.event
        wordless = isinstance(event, Acted) and not (event.own_words() or event.power or event.failure)
        return beat.about[0] if wordless else None

    runs: dict[int, int] = {}
    for beast, run in groupby(beats, plain):
        if beast is not None:
            seqs = [beat.seq for beat in run]
            runs |= dict.fromkeys(seqs, 0) | {seqs[-1]: len(seqs)}
    return runs


def _rise(event: Event) -> tuple[Who, int] | None:
    """Whose Hunger it raised, and to what."""
    match event:
        case Acted(hunger_roll=hunger.HungerRoll() as roll) | hunger.HungerRolled(roll=roll) if roll.rose:
            return event.who, roll.after
    return None
