"""Dawn: total the pay, buy off conditions, and go home."""

from typing import Any

from rules.engine.commands import Turn
from rules.engine.offers import Button, Field, Offer
from rules.engine.refusal import require
from rules.engine.story import Line
from rules.engine.text import Name, Prose
from rules.nightcrawl.decisions import CharacterEvent, Decision, key, mid_sentence
from rules.nightcrawl.play import conditions, poles
from rules.nightcrawl.play.cash import spend
from rules.nightcrawl.state import NUMBERS, Character, City, Pole, Stage, State
from rules.shared.writing.prose import Wrote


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


class BuyOff(Decision, frozen=True, tag="buy_off"):
    condition: Name
    towards: Pole | None = None  # None pays cash instead, where the house allows it
    price: int = 0  # as it was offered

    is_open = staticmethod(_still_up)

    def answer(self, turn: Turn[State], character: Character) -> None:
        rules = turn.state.rules
        conditions.lose(turn, character, self.condition)
        if self.towards is None:
            require(rules.condition_price, "At this table, cash does not clear a condition.")
            require(self.price == rules.condition_price, f"The price is now {rules.condition_price}.")
            spend(turn, character, self.price, f"rid of a condition ({mid_sentence(self.condition)})")
            return
        require(character.drift in (None, self.towards), "The number moves in only one direction each Dawn.")
        number = poles.towards(rules, self.towards, character.number)
        require(number in NUMBERS, f"The number can go no further towards {self.towards}.")
        turn.emit(NumberDrifted(character.who, self.condition, self.towards, number))


class WentHome(CharacterEvent, frozen=True, tag="went_home"):
    # Only stored campaigns hold text here. A move now emits it as `Wrote`.
    way_home: str = ""
    reflection: str = ""

    def changes(self, character: Character) -> dict[str, Any]:
        return {"done": True, "district": None}

    def tell(self) -> tuple[Line, ...]:
        written = (Line(text, speaker=self.who.name) for text in (self.way_home, self.reflection) if text)
        return (Line(f"{self.who} drives home against the morning traffic."), *written)


class GoHome(Decision, frozen=True, tag="go_home"):
    way_home: Prose = ""
    reflection: Prose = ""

    is_open = staticmethod(_still_up)

    def answer(self, turn: Turn[State], character: Character) -> None:
        written = (Wrote(character.who, text) for text in (self.way_home, self.reflection) if text)
        turn.emit(WentHome(character.who), *written)


def _buy_off_buttons(city: City, character: Character) -> tuple[Button, ...]:
    if not character.conditions:
        return ()
    at = *character.at, next(iter(character.conditions))
    numbers = {pole: poles.towards(city.rules, pole, character.number) for pole in Pole}
    buttons = [
        Button(
            f"Towards {pole}: {character.number} to {number}", BuyOff(*at, pole), poles.both_chances(city.rules, number)
        )
        # The suggestion keeps the character near the middle, where both poles are worth testing.
        for pole, number in sorted(numbers.items(), key=lambda move: abs(move[1] - 3.5))
        if number in NUMBERS and character.drift in (None, pole)
    ]
    if 0 < (price := city.rules.condition_price) <= character.cash:
        buttons.insert(0, Button(f"Pay {price} cash", BuyOff(*at, price=price), "The number stays as it is"))
    return tuple(buttons)


def offers(city: City, character: Character) -> tuple[Offer, ...]:
    buttons = _buy_off_buttons(city, character)
    suggested = bool(buttons) and character.drift is None
    home = Offer(
        f"home-{character.id}-{city.night}",
        (Button("Go home", GoHome(*character.at)),),
        "The way home",
        f"You end the night with {character.cash} cash. Tell it aloud, or write it for your history.",
        (
            Field("way_home", "The way home (optional)", "prose"),
            Field("reflection", "Looking back (optional)", "prose"),
        ),
        rule="dawn",
    )
    if not buttons:
        return (home,)
    now = poles.both_chances(city.rules, character.number)
    buy_off = Offer(
        key("buy-off", character),
        buttons,
        "Buy off a condition" if suggested else "Buy off another condition",
        f"Each moves your number a point for good, one way each Dawn. Now: {now}.",
        (Field("condition", "Condition", "select", conditions.choices(character)),),
        rule="dawn",
    )
    return (buy_off, home) if suggested else (home, buy_off)
