"""The table's sentences for the hours at home, and for what can happen at any hour."""

from typing import TypeVar

from rules.core.sheets import Status
from rules.core.story import Who
from rules.core.text import isolated, listed, with_article
from rules.engine.retelling import gathered
from rules.engine.scenes import Beat, Scene
from rules.kit.retelling import rid_of
from rules.nightcrawl.additions import saving
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CharacterEvent
from rules.nightcrawl.gm.pacing import StageBegan
from rules.nightcrawl.play import cash, character, dawn, sunset
from rules.nightcrawl.play.calls import CallAnswered
from rules.nightcrawl.play.relationships import RelationshipChanged
from rules.nightcrawl.retelling import phrases
from rules.nightcrawl.retelling.calls import CallRetelling
from rules.nightcrawl.retelling.rounds import scenes_of
from rules.nightcrawl.state import Stage, Standing

C = TypeVar("C", bound=CharacterEvent)


class NightcrawlRetelling(CallRetelling):
    def divide(self, act: list[Beat]) -> list[Scene]:
        opening = act[0].event
        if isinstance(opening, StageBegan) or not self.hour:
            self.hour = phrases.HOURS[opening.stage if isinstance(opening, StageBegan) else Stage.SUNSET]
        if any(isinstance(beat.event, CallAnswered) for beat in act):
            return scenes_of(self.hour, act)
        return [Scene(self.hour, beats=gathered(act))]

    def tell(self, beat: Beat) -> None:
        if not (self._at_home(beat) or self._at_any_hour(beat)):
            super().tell(beat)

    def finish(self) -> None:
        super().finish()
        self._head_out(self.events(sunset.HeadedOut))
        unwritten = (beat.event for beat in self.scene.beats if not beat.beside_writing)
        if crew := [event.who for event in unwritten if isinstance(event, dawn.WentHome)]:
            if len(crew) > 1:
                self.new_paragraph()
            self.say(crew, *phrases.WENT_HOME)

    def _at_home(self, beat: Beat) -> bool:
        match event := beat.event:
            case character.CharacterMade(who=who):
                self.say(who, *phrases.JOINED, trade=with_article(event.type.lower()))
            case sunset.Prepared(who=who):
                if every := self._all_of_theirs(event):
                    gear = min(sum(each.gear for each in every), 2)
                    self.say(who, *phrases.PREPARED[gear], price=sunset.PRICE * len(every))
            case sunset.GearNamed(who=who):
                if named := self._all_of_theirs(event):
                    self.say(who, "{they:packs} {gear}", gear=listed(f"the {mid_sentence(one.name)}" for one in named))
            case sunset.Connected(who=who):
                if rung := self._all_of_theirs(event):
                    answered = any(each.connections for each in rung)
                    self.say(who, *phrases.CONNECTED[answered], price=sunset.PRICE * len(rung))
            case sunset.HeadedOut() | dawn.WentHome():
                pass  # A crew does these together, as the scene ends.
            case dawn.PayTotalled(who=who):
                told = phrases.TOTALLED[event.pay == event.cash]
                self.say(who, *told, pay=event.pay, cash=event.cash)
            case dawn.NumberDrifted():
                self._drift(event)
            case _:
                return False
        return True

    def _at_any_hour(self, beat: Beat) -> bool:
        match event := beat.event:
            case RelationshipChanged(who=who, after=Standing.GOOD) if self._just_met(beat, event):
                self.say(who, *phrases.HIT_IT_OFF)
            case RelationshipChanged(who=who):
                new = phrases.TALKED if beat.beside_writing else phrases.NEW_TIE
                told = new if event.before is None else phrases.TIES[event.after, event.better]
                weight = 4.5 if event.after is Standing.OVER else 1.5 if event.before is None else 2.5
                self.say(who, *told, weight=weight, name=event.name)
            case cash.CashChanged(who=who):
                does = "{they:comes} into" if event.after > event.before else "{they:spends}"
                amount = abs(event.after - event.before)
                self.say(who, does + " {cash} cash: {why}", weight=2, cash=amount, why=event.reason)
            case saving.GoalSet(who=who):
                self.say(who, "{they:starts} saving for {goal}", weight=3, goal=mid_sentence(event.name))
            case saving.CashPutBy(who=who, goal=goal):
                just_named = any(each.who.id == who.id for each in self.events(saving.GoalSet))
                values = {
                    "cash": event.amount,
                    "goal": "it" if just_named else mid_sentence(goal.name),
                    "needed": goal.needed,
                }
                self.say(who, *phrases.PUT_BY[bool(goal.needed)], weight=0, **values)
            case saving.GoalEnded(who=who, goal=goal):
                self.say(
                    who, phrases.GOAL_ENDED[event.reached], weight=5, goal=mid_sentence(goal.name), cash=goal.saved
                )
            case character.CharacterRenamed(who=who):
                self.say(Who(who.id, event.before), "From now on {they:goes} by {name}", name=who.name)
            case character.StatusChanged(who=who) if event.status in phrases.STATUSES:
                self.say(who, phrases.STATUSES[event.status], weight=5 * (event.status is Status.RETIRED))
            case _:
                return False
        return True

    def _just_met(self, beat: Beat, event: RelationshipChanged) -> bool:
        """Whether the last thing told was the start of this relationship."""
        earlier = (each for each in self.scene.beats[::-1] if each.seq < beat.seq and each.about == beat.about)
        last = next((each.event for each in earlier if each.lines), None)
        return isinstance(last, RelationshipChanged) and last.name == event.name and last.before is None

    def _all_of_theirs(self, event: C) -> list[C]:
        """One character's events of this kind in the scene, given the first of them, and otherwise none."""
        every = [each for each in self.events(type(event)) if each.who.id == event.who.id]
        return every if event is every[0] else []

    def _head_out(self, every: list[sunset.HeadedOut]) -> None:
        if len(every) == 1:
            self.say(every[0].who, *phrases.HEADED_OUT, place=every[0].place)
        elif every:
            places: dict[str, list[str]] = {}
            for each in every:
                places.setdefault(each.place, []).append(self.name(each.who))
            *others, last = (f"{listed(names)} in {isolated(place)}" for place, names in places.items())
            self.say((), "Dark finds {where}", where=f"{', '.join(others)}, and {last}" if others else last)

    def _drift(self, event: dawn.NumberDrifted) -> None:
        if not (every := self._all_of_theirs(event)):
            return
        own = [each.condition for each in every if each.condition.lower() not in phrases.OF_THE_CAR]
        mends = "{they:gets} the car seen to" if not own else self.vary(*phrases.RECOVERED)
        mends += " and {v:has} the car seen to" * (0 < len(own) < len(every))
        self.say(event.who, mends + self.vary(*phrases.DRIFTED[event.towards]), weight=1.5, what=rid_of(own))
