"""Dawn: total the pay, buy off conditions, and go home."""

from typing import Any, Literal

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.story import Line, Voice, Writing
from rules.core.text import Name, Prose, count
from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer
from rules.nightcrawl.additions import saving
from rules.nightcrawl.content import mid_sentence
from rules.nightcrawl.decisions import CharacterEvent, Decision, key
from rules.nightcrawl.play import conditions, poles
from rules.nightcrawl.play.cash import Cash, spend
from rules.nightcrawl.state import NUMBERS, Character, City, Pole, Stage, State
from rules.shared.writing.prose import record_answer

WAY_HOME, LOOKING_BACK = "The way home", "Looking back"
KEPT_BACK = 2  # cash that is not suggested for savings, so that Sunset can be paid for
Points = Literal[1, 2, 3]
_POINTS: tuple[Points, ...] = (3, 2, 1)


def _still_up(city: City, character: Character) -> bool:
    return city.stage is Stage.DAWN and not character.done and not character.owes_a_choice


class PayTotalled(CharacterEvent, frozen=True, tag="pay_totalled"):
    pay: int
    cash: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"pay": 0, "cash": self.cash}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} counts the night's pay: {self.pay}, for {self.cash} cash in all.", tone="good"),)


def total_pay(turn: Turn[State]) -> None:
    earners = [character for character in turn.state.characters.values() if character.pay]
    turn.emit(*(PayTotalled(earner.who, earner.pay, earner.cash + earner.pay) for earner in earners))


class NumberDrifted(CharacterEvent, frozen=True, tag="number_drifted"):
    condition: str
    towards: Pole
    number: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"number": self.number, "drift": self.towards}

    def tell(self) -> tuple[Line, ...]:
        shed = f"{self.who} shakes off a condition ({mid_sentence(self.condition)})"
        return (Line(f"{shed} and is changed by it: the number moves towards {self.towards}, to {self.number}."),)


def most_buy_offs(number: int) -> int:
    return max(number - NUMBERS[0], NUMBERS[-1] - number)


class BuyOff(Decision, frozen=True, tag="buy_off"):
    condition: Name
    towards: Pole | None = None  # None pays cash instead, where the house allows it
    price: int = 0  # as it was offered
    points: Points = 1  # that the number moves, each for a condition
    second: Name = ""
    third: Name = ""

    is_open = staticmethod(_still_up)

    def answer(self, turn: Turn[State], character: Character) -> None:
        rules = turn.state.rules
        if self.towards is None:
            conditions.lose(turn, character, self.condition, bought_off=True)
            require(rules.condition_price, "At this table, cash does not clear a condition.")
            require(self.price == rules.condition_price, f"The price is now {rules.condition_price}.")
            spend(turn, character, self.price, f"rid of a condition ({mid_sentence(self.condition)})")
            return
        require(character.drift in (None, self.towards), "The number moves in only one direction each Dawn.")
        going = (self.condition, self.second, self.third)[: self.points]
        for condition in going:
            held = character.conditions.get(condition)
            require(not held or going.count(condition) <= held, "Pick a different condition for each point.")
            now = turn.state.characters[character.id]
            conditions.lose(turn, now, condition, bought_off=True)
            number = poles.towards(rules, self.towards, now.number)
            require(number in NUMBERS, f"The number can go no further towards {self.towards}.")
            turn.emit(NumberDrifted(character.who, condition, self.towards, number))


class WentHome(CharacterEvent, frozen=True, tag="went_home"):
    written = {"way_home": "", "reflection": ""}
    # Only stored campaigns hold text here. A move now emits it as `Wrote`.
    way_home: str = ""
    reflection: str = ""

    def changes(self, character: Character) -> dict[str, Any]:
        return {"done": True, "district": None}

    def tell(self) -> tuple[Line, ...]:
        texts = filter(None, (self.way_home, self.reflection))
        voice = Writing(Voice.CHARACTER, character=self.who.id)
        written = (Line(text, speaker=self.who.name, writing=voice) for text in texts)
        return (Line(f"{self.who} drives home against the morning traffic."), *written)


class GoHome(Decision, frozen=True, tag="go_home"):
    way_home: Prose = ""
    reflection: Prose = ""
    put_by: Cash = 0

    is_open = staticmethod(_still_up)

    def answer(self, turn: Turn[State], character: Character) -> None:
        if self.put_by:
            saving.put_by(turn, character, self.put_by)
        turn.emit(WentHome(character.who))
        record_answer(turn, character.who, WAY_HOME, self.way_home)
        record_answer(turn, character.who, LOOKING_BACK, self.reflection)


def _buy_offs(city: City, character: Character, held: tuple[str, ...]) -> list[BuyOff]:
    """Those that shed the most come first, and then those towards Drive, which every journey tests."""
    first, second, third = (*held, "", "")[:3]
    return [
        BuyOff(*character.at, first, pole, points=points, second=second, third=third)
        for points in _POINTS
        for pole in Pole
        if points <= len(held) and character.drift in (None, pole) and _moved(city, character, pole, points) in NUMBERS
    ]


def _moved(city: City, character: Character, pole: Pole, points: int) -> int:
    return character.number + points * poles.towards(city.rules, pole, 0)


def _drift_button(city: City, character: Character, buy_off: BuyOff, pole: Pole) -> Button:
    number = _moved(city, character, pole, buy_off.points)
    hint = f"Sheds {count(buy_off.points, 'condition')}. {poles.both_chances(city.rules, number)}"
    return Button(f"Towards {pole}: {character.number} to {number}", buy_off, hint)


def _buy_off_offers(city: City, character: Character) -> tuple[Offer, ...]:
    if not (held := conditions.each(character)):
        return ()
    buy_offs = _buy_offs(city, character, held)
    buttons = [_drift_button(city, character, one, one.towards) for one in buy_offs if one.towards]
    if 0 < (price := city.rules.condition_price) <= character.cash:
        paid = replace(buy_offs[0] if buy_offs else BuyOff(*character.at, held[0]), towards=None, price=price)
        buttons.insert(0, Button(f"Pay {price} cash", paid, "Sheds 1 condition. The number stays as it is"))
    if not buttons:
        return ()
    now = poles.both_chances(city.rules, character.number)
    labels = {"condition": "Condition", "second": "Second to go", "third": "Third to go"}
    fields = tuple(Field(name, label, "select", conditions.choices(character)) for name, label in labels.items())
    offer = Offer(
        key("buy-off", character),
        tuple(buttons),
        "Buy off another condition" if character.drift else "Buy off conditions",
        f"Each moves your number a point for good, one way each Dawn. Now: {now}.",
        fields[: buy_offs[0].points if buy_offs else 1],
        rule="dawn",
        fiction="You can leave some of the night behind. Does it make you harder, or more human?",
        among_equals=True,
    )
    return (offer,)


def offers(city: City, character: Character) -> tuple[Offer, ...]:
    fields = [
        Field("way_home", f"{WAY_HOME} (optional)", "prose"),
        Field("reflection", f"{LOOKING_BACK} (optional)", "prose"),
    ]
    goal = character.goal
    if goal and goal.needed:
        fields.append(Field("put_by", "Cash to put by", "number", hint=saving.label(character)))
    spare = min(goal.needed, max(character.cash - KEPT_BACK, 0)) if goal else 0
    home = Offer(
        f"home-{character.id}-{city.night}",
        (Button("Go home", GoHome(*character.at, put_by=spare)),),
        WAY_HOME,
        f"You end the night with {character.cash} cash. Tell it aloud, or write it for your history.",
        tuple(fields),
        rule="dawn",
        fiction="The streetlights go off. Which way do you drive home?",
    )
    buy_off = _buy_off_offers(city, character)
    saves = () if goal else (saving.goal_offer(city, character, "dawn-save"),)
    return (home, *buy_off, *saves) if character.drift else (*buy_off, home, *saves)
