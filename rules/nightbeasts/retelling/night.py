"""The table's sentences for a night, which is told a scene at a time."""

from collections.abc import Mapping

from rules.engine.events import Event
from rules.engine.retelling import Member, Retelling, gathered
from rules.engine.scenes import Beat, Scene
from rules.engine.sheets import Status
from rules.engine.story import Who
from rules.engine.text import isolated, listed
from rules.kit.retelling import left_with, rid_of
from rules.nightbeasts.beast import STARVATION
from rules.nightbeasts.play import healing, hunger, nights, ties
from rules.nightbeasts.play.actions import Acted
from rules.nightbeasts.play.conditions import HarmSettled
from rules.nightbeasts.play.creation import BeastMade
from rules.nightbeasts.play.feeding import Fed
from rules.nightbeasts.play.outcomes import Outcome
from rules.nightbeasts.play.presence import BeastStatusChanged
from rules.nightbeasts.play.rolloff import RolledOff
from rules.nightbeasts.retelling import phrases


class NightbeastsRetelling(Retelling):
    def __init__(self, night: int, cast: Mapping[int, Member]) -> None:
        super().__init__(night, cast)
        self._shown: set[tuple[int, str]] = set()  # each beast's Powers that have been described tonight

    @staticmethod
    def closes(event: Event) -> bool:
        return isinstance(event, nights.DawnBroke)

    def opens(self, beat: Beat) -> bool:
        return isinstance(beat.event, nights.SceneSet | nights.DawnBroke)

    def divide(self, act: list[Beat]) -> list[Scene]:
        conversation = any(beat.written and beat.about for beat in act)
        return [Scene(together=conversation, beats=gathered(act))]

    def tell(self, beat: Beat) -> None:
        match event := beat.event:
            case nights.SceneSet():
                if event.text and not beat.written:
                    self.quote((), event.text)
            case nights.DawnBroke():
                self.say((), *phrases.DAWN)
            case BeastMade(who=who):
                age = f"{'an' if event.age[0] in 'AEIOU' else 'a'} {event.age.lower()}"
                self.say(who, *phrases.WOKE, weight=0.5, age=age, powers=listed(map(isolated, event.powers)))
            case Acted():
                self._act(event)
            case hunger.PowerUsed(who=who):
                self.say(who, self._power(who, event.power), weight=1, power=event.power)
                self._hunger(who, event.roll)
            case Fed(who=who):
                told = phrases.KILLED if event.dead else phrases.SPARED
                self.say(who, *told, weight=4 if event.dead else 1.5, name=event.victim)
            case HarmSettled(who=who) if event.taken:
                what = left_with([event.condition])
                self.say(who, *(phrases.HARMED if self.is_telling(who) else ["{they:is} left {what}"]), what=what)
                self.highlight(2.5, who, "{they:is} left {what}", what=what)
            case healing.Healed(who=who):
                self.say(who, *phrases.HEALED, what=rid_of([event.condition]))
                self._hunger(who, event.roll)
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

    def _act(self, event: Acted) -> None:
        who, want = event.who, event.own_words().get("want", "").rstrip(".")
        if event.power:
            attempt = self._power(who, event.power) + " to {want}" * bool(want)
        elif want:
            attempt = self.vary("{they:tries} to {want}", "{they:sets} out to {want}", "{they:moves} to {want}")
        else:
            attempt = self.vary(*phrases.ATTEMPTS[event.hunger_roll is not None])
        weight = 0.2 + 2 * bool(want) + 1.5 * bool(event.power)
        self.say(
            who, attempt + self.vary(*phrases.OUTCOMES[event.outcome]), weight=weight, want=want, power=event.power
        )
        if event.outcome is Outcome.FAILURE and event.failure:
            self.quote(who, event.failure)
        self._hunger(who, event.hunger_roll)

    def _power(self, who: Who, power: str) -> str:
        if (who.id, power) in self._shown:
            return self.vary(*phrases.POWER_AGAIN)
        self._shown.add((who.id, power))
        return phrases.POWERS.get(power, phrases.OTHER_POWER)

    def _hunger(self, who: Who, roll: hunger.HungerRoll | None) -> None:
        """Starving has a sentence of its own."""
        if roll and roll.rose and roll.after < STARVATION:
            brink = hunger.on_the_brink(roll.after)
            self.say(who, *(phrases.STARVING if brink else phrases.HUNGRIER), weight=3 * brink, hunger=roll.after)

    def _roll_off(self, event: RolledOff) -> None:
        quarrel = self.vary("{they:falls} out", "{they:is} at odds") + " over {what}" * bool(event.over)
        if event.winner is None:
            self.say((event.who, event.rival), quarrel + ", and neither gives way", what=event.over)
        else:
            told = quarrel + self.vary(", and {name} wins", ", and {name} has the better of it")
            self.say((event.who, event.rival), told, weight=2.5, what=event.over, name=self.name(event.winner))
