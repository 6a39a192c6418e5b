"""The table's sentences for a night: the road and the scene of each call, and the hours at home on either side."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules.engine.cards import Card
from rules.engine.retelling import Member, Retelling, gathered
from rules.engine.scenes import Beat, Scene
from rules.engine.sheets import Status
from rules.engine.story import Who
from rules.engine.text import listed
from rules.kit.retelling import left_with, mid_sentence, rid_of
from rules.nightcrawl.gm.pacing import CallExpired, StageBegan
from rules.nightcrawl.play import calls, cars, cash, character, conditions, dawn, gear, obstacles, rewards, sunset
from rules.nightcrawl.play.complications import ComplicationArose
from rules.nightcrawl.play.fallout import FalloutSuffered
from rules.nightcrawl.play.poles import Tested
from rules.nightcrawl.play.relationships import RelationshipChanged
from rules.nightcrawl.play.travel import CarMoved, ObstacleAdded
from rules.nightcrawl.retelling import phrases
from rules.nightcrawl.retelling.rounds import scenes_of
from rules.nightcrawl.state import Pole, Standing


class Trip:
    """A car on its way. The drive is told in one sentence when it ends."""

    def __init__(self, car: Sequence[Who]) -> None:
        self.car = car
        self.conditions: list[str] = []
        self.obstacles = 0
        self.districts = 0
        self.eventful = False


class NightcrawlRetelling(Retelling):
    def __init__(self, night: int, cast: Mapping[int, Member]) -> None:
        super().__init__(night, cast)
        self._trips: dict[int, Trip] = {}  # by each occupant
        self._poles: dict[int, Pole] = {}  # that each character last tested
        self._faced: dict[int, str] = {}  # how the sentence about each character's obstacle begins
        self._obstacles: set[str] = set()  # described in this scene
        self._settled = 0  # the last entry whose outcome has been told

    def divide(self, act: list[Beat]) -> list[Scene]:
        opening = act[0].event
        if isinstance(opening, StageBegan):
            self.hour = phrases.HOURS[opening.stage]
        self.hour = self.hour or "Sunset"
        if any(isinstance(beat.event, calls.CallAnswered) for beat in act):
            return scenes_of(self.hour, act)
        return [Scene(self.hour, beats=gathered(act))]

    def tell(self, beat: Beat) -> None:
        if not (self._on_a_call(beat) or self._at_home(beat) or self._at_any_hour(beat)):
            super().tell(beat)

    def finish(self) -> None:
        while self._trips:
            self._end_trip(next(iter(self._trips)))
        self._obstacles.clear()

    def _on_a_call(self, beat: Beat) -> bool:
        match event := beat.event:
            case calls.CallAnswered():
                self._answer(event)
            case ObstacleAdded(car=car):
                self._trip(car).obstacles += 1
            case conditions.ConditionGained(who=who) if beat.beside(CarMoved):
                self._trip((who,)).conditions.append(event.condition)
            case CarMoved(car=car):
                self._trip(car).districts += 1
                if event.arrived:
                    self._end_trip(car[0].id, event.place)
            case obstacles.ObstacleMet(who=who):
                self._meet_obstacle(who, event.scene, event.card, written=beat.beside_writing)
            case Tested(who=who):
                self._poles[who.id] = event.roll.target.pole
            case gear.DieRerolled(who=who) if event.gear:
                self.say(who, "{they:reaches} for the {gear}", gear=mid_sentence(event.gear))
            case obstacles.FalloutAvoided(who=who) | conditions.ConditionGained(who=who) if beat.beside(
                obstacles.ObstacleCleared
            ):
                self._get_past(who, beat)
            case FalloutSuffered(who=who):
                self._get_past(who, beat)
                if event.cash_lost:
                    self.say(who, *phrases.CASH_LOST, cash=event.cash_lost, what=mid_sentence(event.text))
                else:
                    self.quote(who, event.text)
            case calls.MetAtCall(who=who):
                here = self.scene.title == event.title
                met = "This is where {they:meets} {name}" if here else "{they:meets} {name}"
                self.say(who, met, name=event.name)
            case rewards.RewardTurned(who=who) if event.twist:
                self.say(who, *phrases.TWIST)
                self.quote(who, event.twist)
                self.highlight(3.5, who, "A twist for {them}. {twist}", twist=event.twist)
            case rewards.CallPaid():
                self._pay(event)
            case cars.CallAbandoned(who=who):
                self._end_trip(who.id)
                self.say(who, "{they:gives} it up, unpaid")
                if event.staying:
                    self.say(event.staying, "{they:carries} on")
            case CallExpired(car=car):
                self._end_trip(car[0].id)
                self.say(car, "The hour is gone before {they:is} done, and nobody pays for that")
            case calls.RoundPassed(who=who):
                self.say(who, *phrases.PASSED, place=event.place)
            case _:
                return False
        return True

    def _at_home(self, beat: Beat) -> bool:
        match event := beat.event:
            case character.CharacterMade(who=who):
                trade = mid_sentence(event.type)
                self.say(who, *phrases.JOINED, trade=f"{'an' if trade[:1] in 'aeiou' else 'a'} {trade}")
            case sunset.Prepared(who=who):
                self.say(who, *phrases.PREPARED[min(event.gear, 2)], price=sunset.PRICE)
            case sunset.GearNamed(who=who):
                self.say(who, "Into the boot goes {their} {gear}", gear=mid_sentence(event.name))
            case sunset.Connected(who=who):
                self.say(who, *phrases.CONNECTED[bool(event.connections)], price=sunset.PRICE)
            case sunset.HeadedOut(who=who):
                self.say(who, *phrases.HEADED_OUT, place=event.place)
            case dawn.PayTotalled(who=who):
                self.say(who, *phrases.TOTALLED, pay=event.pay, cash=event.cash)
            case dawn.NumberDrifted(who=who):
                self.say(who, *phrases.DRIFTED[event.towards], weight=2, what=rid_of([event.condition]))
            case dawn.WentHome(who=who):
                if not beat.beside_writing:
                    self.say(who, *phrases.WENT_HOME)
            case _:
                return False
        return True

    def _at_any_hour(self, beat: Beat) -> bool:
        match event := beat.event:
            case ComplicationArose(who=who):
                self._complicate(who, event.text, beat)
            case conditions.ConditionGained(who=who):
                leaves, values = _leaves([event.condition])
                self.say(
                    who,
                    f"That leaves {leaves}" if beat.beside(ComplicationArose) else f"The night leaves {leaves}",
                    **values,
                )
            case RelationshipChanged(who=who):
                steps = list(Standing)
                better = event.before is None or steps.index(event.after) > steps.index(event.before)
                told = phrases.NEW_TIE if event.before is None else phrases.TIES[event.after, better]
                weight = 4.5 if event.after is Standing.OVER else 2.5
                self.say(who, *told, weight=weight, name=event.name, standing=event.after)
            case cash.CashChanged(who=who) if event.reason:
                does = "comes into" if event.after > event.before else "spends"
                amount = abs(event.after - event.before)
                self.say(who, f"{{they:{does}}} {{cash}} cash: {{why}}", weight=2, cash=amount, why=event.reason)
            case character.CharacterRenamed(who=who):
                self.say(Who(who.id, event.before), "From now on {they:goes} by {name}", name=who.name)
            case character.StatusChanged(who=who) if event.status in phrases.STATUSES:
                self.say(who, phrases.STATUSES[event.status], weight=5 * (event.status is Status.RETIRED))
            case _:
                return False
        return True

    def _answer(self, event: calls.CallAnswered) -> None:
        answers = [beat.event for beat in self.scene.beats if isinstance(beat.event, calls.CallAnswered)]
        driver, *riders = event.car
        if event is answers[0]:
            everyone = list(dict.fromkeys(who for answer in answers for who in answer.car))
            self.highlight(2, everyone, "{title}: {they:takes} the call", title=event.title)
            if len(answers) > 1:
                self.say(everyone, *phrases.CROWDED, cars=phrases.NUMBERS.get(len(answers), len(answers)))
                self.new_paragraph()
        if riders:
            self.say(driver, *phrases.RIDING, name=listed(map(self.name, riders)))
        if event.angle:
            self.say(driver, *phrases.ANGLE, angle=event.angle[:1].lower() + event.angle[1:])
        self._trip(event.car)

    def _trip(self, car: Sequence[Who]) -> Trip:
        trip = self._trips.get(car[0].id) or Trip(car)
        self._trips |= {who.id: trip for who in car}
        return trip

    def _end_trip(self, occupant: int, place: str = "") -> None:
        """With no place, the car never arrived."""
        if not (trip := self._trips.get(occupant)):
            return
        self._trips = {number: other for number, other in self._trips.items() if other is not trip}
        drive = "far" if trip.districts > 2 else "near"
        if trip.conditions:
            leaves, values = _leaves(trip.conditions)
            road = self.vary(*phrases.ROADS[drive]) if place else "The road"
            self.say(trip.car[0], f"{road} leaves {leaves}", place=place, **values)
        elif place:
            self.say(
                trip.car, *(phrases.ARRIVED if trip.obstacles or trip.eventful else phrases.CLEAN[drive]), place=place
            )
        if trip.obstacles and place:
            self.say(trip.car, *phrases.WORSE)

    def _meet_obstacle(self, who: Who, scene: str, card: Card, written: bool) -> None:
        if scene in self._obstacles:
            self._faced[who.id] = self.vary(*phrases.SAME_TROUBLE)
        elif scene:
            self._obstacles.add(scene)
            self.quote(who, scene)
        elif not written:
            self.say(who, "{they:runs} into {trouble}", trouble=phrases.TROUBLE[card.suit])

    def _get_past(self, who: Who, beat: Beat) -> None:
        """One sentence for how an obstacle was met, with the conditions that it left."""
        if beat.seq == self._settled:
            return
        self._settled = beat.seq
        pole = self._poles.get(who.id, Pole.DRIVE)
        approach = self._faced.pop(who.id, "") + self.vary(*phrases.APPROACHES[pole])
        if gained := [event.condition for event in beat.move if isinstance(event, conditions.ConditionGained)]:
            leaves, values = _leaves(gained)
            self.say(who, f"{approach}{self.vary(*phrases.BUT)} {leaves}", **values)
            self.highlight(2.8, who, f"{{title}}: it leaves {leaves}", title=self.scene.title or "A call", **values)
        else:
            unhurt = beat.beside(obstacles.FalloutAvoided)
            self.say(who, approach + self.vary(*(phrases.UNHURT if unhurt else phrases.HURT)))

    def _complicate(self, who: Who, text: str, beat: Beat) -> None:
        if trip := self._trips.get(who.id):
            trip.eventful = True
        if beat.beside_writing and not text:
            return
        if not text:
            self.say(who, *phrases.UNSPOKEN)
            return
        if trip:
            self.say(who, *phrases.ON_THE_WAY)
        elif not self.is_telling(who):
            self.say(who, *phrases.COMPLICATED)
        self.quote(who, text)

    def _pay(self, event: rewards.CallPaid) -> None:
        paid = phrases.PAID_DOUBLE if event.doubled else phrases.PAID
        shares = listed(f"{share} to {self.name(who)}" for who, share in zip(event.car, event.shares, strict=True))
        told = ["The job pays {cash}: {shares}"] if len(event.car) > 1 else paid
        self.say(event.car, *told, cash=sum(event.shares), shares=shares)


def _leaves(gained: list[str]) -> tuple[str, dict[str, Any]]:
    """A template for what follows "it leaves", and its values: "her tired and the car dented"."""
    of_car = [condition for condition in gained if condition.lower() in phrases.OF_THE_CAR]
    own = [condition for condition in gained if condition not in of_car]
    template = "{them} {own}" + ", and the car {car}" * bool(of_car) if own else "{their} car {car}"
    return template, {"own": left_with(own), "car": left_with(of_car)}
