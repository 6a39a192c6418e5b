"""The table's sentences for a call: who came, what the road did to them, what stood in the way and what it paid."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from rules.core.story import Who
from rules.core.text import listed
from rules.engine.retelling import Member
from rules.engine.scenes import Beat
from rules.kit.retelling import KitRetelling, left_with, uncapitalised
from rules.nightcrawl.additions.cars import CallAbandoned
from rules.nightcrawl.additions.meetings import CarsMet
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.gm.pacing import CallExpired
from rules.nightcrawl.play.calls import CallAnswered, MetAtCall, RoundPassed
from rules.nightcrawl.play.complications import ComplicationArose
from rules.nightcrawl.play.conditions import ConditionGained
from rules.nightcrawl.play.fallout import FalloutSuffered
from rules.nightcrawl.play.gear import DieRerolled
from rules.nightcrawl.play.obstacles import FalloutAvoided, ObstacleCleared, ObstacleMet
from rules.nightcrawl.play.poles import Tested
from rules.nightcrawl.play.relationships import RelationshipChanged
from rules.nightcrawl.play.rewards import CallPaid, RewardTurned, TwistSwapped
from rules.nightcrawl.play.travel import CarMoved, ObstacleAdded
from rules.nightcrawl.retelling import phrases
from rules.nightcrawl.state import Pole
from rules.shared.writing.threads import ThreadMoved, ThreadOpened

CROWD = 3  # cars at one call, from which each is told only by what it was there for and what that cost


class Trip(Struct):
    """A car on its way. The whole drive is told in one sentence, when it ends."""

    car: Sequence[Who]
    conditions: list[str] = []
    tests: int = 0
    delayed: bool = False
    eventful: bool = False


class Obstacle(Struct):
    """The obstacle that a character is facing, and how much of it has been told."""

    untold: ObstacleMet | None = None  # it waits to see whether anything comes of it
    repeated: bool = False  # another car's has been described in the same words
    written: bool = False  # the player has said how it was met
    pole: Pole = Pole.DRIVE


class CallRetelling(KitRetelling):
    def __init__(self, night: int, cast: Mapping[int, Member]) -> None:
        super().__init__(night, cast)
        self._trips: dict[int, Trip] = {}  # by each occupant
        self._facing: dict[int, Obstacle] = {}
        self._quoted: set[str] = set()  # in this scene
        self._hindered: set[int] = set()  # who has had an obstacle told in this scene
        self._troubled: set[int] = set()  # and who a complication
        self._crowded: bool | None = None  # of this scene, once asked
        self._settled = 0  # the last entry whose obstacle has been told

    def tell(self, beat: Beat) -> None:
        if not (self._on_the_road(beat) or self._at_the_scene(beat)):
            super().tell(beat)

    def finish(self) -> None:
        while self._trips:
            self._end_trip(next(iter(self._trips)))
        if paid := self.events(CallPaid):
            self._pay(paid)
        for told in (self._quoted, self._hindered, self._troubled):
            told.clear()
        self._crowded = None

    @property
    def _brief(self) -> bool:
        if self._crowded is None:
            self._crowded = len(self.events(CallAnswered)) >= CROWD
        return self._crowded

    def _on_the_road(self, beat: Beat) -> bool:
        match event := beat.event:
            case CallAnswered():
                self._answer(event)
            case RoundPassed():
                self._pass(event)
            case ObstacleAdded(car=car):
                self._trip(car).delayed = True
            case ConditionGained(who=who) if beat.beside(CarMoved):
                self._trip((who,)).conditions.append(event.condition)
            case CarMoved(car=car):
                self._trip(car).tests += 1
                if event.arrived:
                    self._end_trip(car[0].id, event.place)
            case ComplicationArose():
                self._complicate(event, beat)
            case CallAbandoned(who=who):
                self._end_trip(who.id)
                self.say(who, *phrases.ABANDONED)
                if event.staying:
                    self.say(event.staying, "{they:carries} on")
            case CallExpired(car=car):
                self._end_trip(car[0].id)
                self.say(car, "The hour is gone before {they:is} done, and nobody pays for that")
            case _:
                return False
        return True

    def _at_the_scene(self, beat: Beat) -> bool:
        match event := beat.event:
            case CarsMet(car=car):
                if event.question and self.scene.title and not self._brief:
                    self.say(car, *phrases.MET, name=listed(map(self.name, event.others)))
            case ObstacleMet(who=who):
                self._facing[who.id] = obstacle = Obstacle(event, event.scene in self._quoted, beat.beside_writing)
                if event.own_words() or any(each.written for each in self.scene.beats):
                    self._describe(obstacle)
            case Tested(who=who):
                self._facing.setdefault(who.id, Obstacle()).pole = event.roll.target.pole
            case DieRerolled(who=who) if event.gear:
                self.say(who, "{they:reaches} for the {gear}", gear=mid_sentence(event.gear))
            case FalloutAvoided(who=who) | FalloutSuffered(who=who) | ConditionGained(who=who) if beat.beside(
                ObstacleCleared
            ):
                self._get_past(who, beat)
            case ConditionGained(who=who):
                leaves, values = _leaves([event.condition])
                cause = self.vary("That", "It") if beat.beside(ComplicationArose) else "The night"
                self.say(who, f"{cause} leaves {leaves}", **values)
            case MetAtCall(who=who):
                here = self.scene.title == event.title
                self.say(who, "This is where " * here + "{they:meets} {name}", name=event.name)
            case RewardTurned(who=who) if event.twist:
                *_, twist = event.twist, *(swap.twist for swap in self.events(TwistSwapped) if swap.who.id == who.id)
                self.quote(who, twist, *phrases.TWIST)
                self.highlight(3.5, who, "A twist for {them}. {twist}", twist=twist)
            case TwistSwapped() | CallPaid():
                pass  # A swap is told with the reward, and the pay closes the scene, after whatever is written there.
            case _:
                return False
        return True

    def _answer(self, event: CallAnswered) -> None:
        answers, (driver, *riders) = self.events(CallAnswered), event.car
        if event is answers[0]:
            everyone = list(dict.fromkeys(who for answer in answers for who in answer.car))
            if event.scene:
                self.quote(everyone, event.scene)
            summary = "{title}. {scene} {they:takes} the call" if event.scene else "{title}: {they:takes} the call"
            self.highlight(2.6, everyone, summary, title=event.title, scene=event.scene)
            if len(answers) > 1:
                self.say(everyone, *phrases.CROWDED, cars=phrases.NUMBERS.get(len(answers), len(answers)))
                self.new_paragraph()
        if riders:
            self.say(driver, *phrases.RIDING, others=listed(map(self.name, riders)))
        if event.angle:
            self.say(event.car, *phrases.ANGLE)
            self.quote(event.car, event.angle)
        self._trip(event.car)

    def _pass(self, event: RoundPassed) -> None:
        """Not told if someone has written what the hour was spent on."""
        staying = [each for each in self.events(RoundPassed) if each.place == event.place]
        if event is staying[0] and not any(beat.written for beat in self.scene.beats):
            self.say(list(dict.fromkeys(each.who for each in staying)), *phrases.PASSED, place=event.place)

    def _trip(self, car: Sequence[Who]) -> Trip:
        trip = self._trips.get(car[0].id) or Trip(car)
        self._trips |= {who.id: trip for who in car}
        return trip

    def _end_trip(self, occupant: int, place: str = "") -> None:
        """Tells a car's whole drive. `place` is where it arrived, or "" if it never did."""
        if not (trip := self._trips.get(occupant)):
            return
        self._trips = {number: other for number, other in self._trips.items() if other is not trip}
        far = trip.tests > 2
        if trip.conditions:
            leaves, values = _leaves(trip.conditions)
            road = self.vary(*phrases.ROADS[far]) if place else "The road"
            self.say(trip.car[0], f"{road} leaves {leaves}", place=place, **values)
        elif self._brief or not place:
            return
        elif trip.delayed or trip.eventful:
            self.say(trip.car, *(phrases.DELAYED if trip.delayed else phrases.ARRIVED))
        elif far or not self.is_telling(trip.car[0]):
            self.say(trip.car, *phrases.CLEAN[far])

    def _describe(self, obstacle: Obstacle) -> None:
        event, obstacle.untold = obstacle.untold, None
        if event is None or obstacle.repeated:
            return
        who, another = event.who, event.who.id in self._hindered
        self._hindered.add(who.id)
        if event.scene:
            leads = () if obstacle.written and not another else phrases.OBSTACLE[another]
            self._quote_once(who, event.scene, *(leads if self.is_telling(who) else phrases.OBSTACLE_FOR))
        elif not obstacle.written:
            self.say(who, "{they:runs} into {trouble}", trouble=phrases.TROUBLE[event.card.suit])

    def _quote_once(self, who: Who, text: str, *leads: str) -> None:
        if any(map(str.isalnum, text)) and text not in self._quoted:
            self._quoted.add(text)
            self.quote(who, text, *leads)

    def _get_past(self, who: Who, beat: Beat) -> None:
        """Tells the whole outcome at its first event: how the obstacle was met, its fallout, and then the cost."""
        if beat.seq == self._settled:
            return
        self._settled = beat.seq
        obstacle = self._facing.pop(who.id, Obstacle())
        if obstacle.untold and not _marks(beat) and (who.id in self._hindered or (self._brief and self._marked(who))):
            return  # One obstacle that changed nothing is enough, and in a crowd it gives way to one that did.
        self._describe(obstacle)
        approach = "" if obstacle.written else self.vary(*phrases.APPROACHES[obstacle.pole])
        if beat.beside(FalloutAvoided):
            if not obstacle.repeated:
                self.say(who, approach + self.vary(*phrases.UNHURT) if approach else self.vary(*phrases.IT_WORKS))
            return
        fallout = [event for event in beat.move if isinstance(event, FalloutSuffered)]
        gained = [event.condition for event in beat.move if isinstance(event, ConditionGained)]
        # Stored games name what cash went on with a fragment, such as "A ticket".
        fragments = [each for each in fallout if each.cash_lost and each.text[-1:].isalnum()]
        fresh = [each.text for each in fallout if each not in fragments and each.text not in self._quoted]
        if fresh and obstacle.repeated:
            self.say(who, *phrases.SAME_TROUBLE)
        elif approach and not obstacle.repeated and not (fresh and self.is_telling(who)):
            self.say(who, approach + self.vary(*phrases.HURT))
        for text in fresh:
            self._quote_once(who, text)
        leaves, values = _leaves(gained)
        lost = sum(each.cash_lost + each.owed for each in fallout)
        costs = ["costs {them} {cash} cash" + " ({spent})" * bool(fragments)] * bool(lost)
        if effects := " and ".join(costs + [f"leaves {leaves}"] * bool(gained)):
            cause = "The same trouble" if obstacle.repeated and not fresh else self.vary("It", "That")
            spent = listed(uncapitalised(each.text) for each in fragments)
            self.say(who, f"{cause} {effects}", cash=lost, spent=spent, **values)
        if gained and self.scene.title:
            self.highlight(2.4, who, f"{{title}}: it leaves {leaves}", title=self.scene.title, **values)

    def _marked(self, who: Who) -> bool:
        return any(_marks(beat) for beat in self.scene.beats if beat.about[:1] == (who.id,))

    def _complicate(self, event: ComplicationArose, beat: Beat) -> None:
        """Of the suggested ones that cost nothing, only a character's first in a scene is told, and none in a crowd."""
        who = event.who
        matters = event.own_words() or beat.beside(ConditionGained, RelationshipChanged, ThreadMoved, ThreadOpened)
        if trip := self._trips.get(who.id):
            trip.eventful = True
        if ((self._brief or who.id in self._troubled) and not matters) or (beat.beside_writing and not event.text):
            return
        self._troubled.add(who.id)
        if not event.text:
            self.say(who, *phrases.COMPLICATED)
            return
        lead = self.vary(*(phrases.ON_THE_WAY if trip else phrases.MEANWHILE))
        self.quote(who, event.text, lead + (":" if self.is_telling(who) else ", for {them}:"))

    def _pay(self, every: list[CallPaid]) -> None:
        event = every[-1]
        earners: dict[int, list[Who]] = {}
        for each in every:
            for who, share in zip(each.car, each.shares, strict=True):
                earners.setdefault(share, []).append(who)
        if len(every) == len(event.car) == 1:
            self.say(event.car, *(phrases.PAID_DOUBLE if event.doubled else phrases.PAID), cash=event.shares[0])
            return
        shares = (
            f"{share}{' each' * (len(people) > 1)} to {listed(map(self.name, people))}"
            for share, people in earners.items()
        )
        self.say((), f"The call pays{' double:' * event.doubled} {{shares}}", shares=", and ".join(shares))


def _marks(beat: Beat) -> bool:
    """Whether its move gets past an obstacle at a cost to the sheet, or at one that the player named."""
    fallout = (event for event in beat.move if isinstance(event, FalloutSuffered))
    costly = any(each.cash_lost or each.owed or each.own_words() for each in fallout)
    return beat.beside(ObstacleCleared) and (costly or beat.beside(ConditionGained, RelationshipChanged))


def _leaves(gained: list[str]) -> tuple[str, dict[str, Any]]:
    """A template for what follows "it leaves", and its values: "her tired, and the car dented"."""
    of_car = [condition for condition in gained if condition.lower() in phrases.OF_THE_CAR]
    own = [condition for condition in gained if condition not in of_car]
    template = "{them} {own}" + ", and the car {car}" * bool(of_car) if own else "{their} car {car}"
    return template, {"own": left_with(own), "car": left_with(of_car)}
