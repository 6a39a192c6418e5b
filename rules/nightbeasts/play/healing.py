"""Clearing conditions, by a Hunger roll or by sleep."""

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Line
from rules.core.text import Name, isolated, listed, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.piles import without
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.commands import BeastCommand
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.hunger import HungerRolled, hunger_risk, hunger_roll, last_warning, starve_if_spent
from rules.nightbeasts.play.presence import pending_ruling
from rules.nightbeasts.rolls import LastRoll, Result
from rules.nightbeasts.state import State, View


def _require_curable(beast: Beast, condition: str) -> None:
    require(condition in beast.conditions, f"{beast.who} does not have that condition.")
    require(not beast.harms, pending_ruling(beast))


def relieved(beast: Beast, *cleared: str) -> Beast:
    left = without(beast.conditions, *cleared)
    return replace(beast, conditions=left, rested=beast.rested and bool(left))


class Healed(HungerRolled, frozen=True, tag="healed"):
    condition: str

    def change(self, beast: Beast) -> Beast:
        return relieved(super().change(beast), self.condition)

    def remembered(self) -> LastRoll:
        return LastRoll(self.who, Result.HEALED, self.condition, (self.roll.die,), hunger=self.roll.risen_to)

    def story(self) -> Line:
        text = f"{self.who} spends blood to mend a condition: {sentence(isolated(self.condition))} {self.roll.outcome}."
        return Line(text, tone="" if self.roll.rose else "good")


class Heal(BeastCommand, frozen=True, tag="heal"):
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = self.ready(turn.state)
        _require_curable(beast, self.condition)
        turn.emit(Healed(beast.who, hunger_roll(beast, turn.dice.die()), self.condition))
        starve_if_spent(turn, beast.id)


class SleepGranted(GameEvent[State], frozen=True, tag="sleep_granted"):
    def apply(self, state: State) -> State:
        return replace(state, sleeps=state.sleeps + 1)


class Slept(BeastEvent, frozen=True, tag="slept"):
    cleared: tuple[str, ...]  # none while the player has yet to pick one

    def change(self, beast: Beast) -> Beast:
        return replace(relieved(beast, *self.cleared), rested=not self.cleared)

    def tell(self) -> tuple[Line, ...]:
        if not self.cleared:
            return (Line(f"{self.who} sleeps, and will wake rid of one condition."),)
        what = "a condition" if len(self.cleared) == 1 else "every condition"
        return (Line(f"{self.who} sleeps off {what}: {sentence(listed(map(isolated, self.cleared)))}", tone="good"),)


def can_sleep(beast: Beast) -> bool:
    return bool(beast.conditions) and not beast.rested and not beast.harms


def sleep(turn: Turn[State], beast: Beast) -> None:
    """Where a sleep clears one of two conditions, the player picks. A beast that is sitting out loses its oldest."""
    if not turn.state.house_rules.one_per_sleep or len(beast.conditions) == 1 or beast.rested:
        turn.emit(Slept(beast.who, beast.conditions))
    else:
        turn.emit(Slept(beast.who, () if beast.playing else beast.conditions[:1]))


def sleeper_choices(beasts: list[Beast]) -> tuple[Choice, ...]:
    return tuple(Choice(beast.id, beast.name, listed(beast.conditions)) for beast in beasts)


class GrantSleep(Command, frozen=True, tag="grant_sleep"):
    access = Access.GM
    sleep: int
    beasts: tuple[int, ...] = ()

    def decide(self, turn: Turn[State]) -> None:
        require(self.sleep == turn.state.sleeps, STALE)
        sleepers = [beast for beast in map(turn.state.in_play, dict.fromkeys(self.beasts)) if can_sleep(beast)]
        require(sleepers, "Tick at least one beast that has a condition to sleep off, and no ruling to come.")
        turn.emit(SleepGranted())
        for beast in sleepers:
            sleep(turn, beast)


class SleepOff(Command, frozen=True, tag="sleep_off"):
    access = Access.CHARACTER
    character: int
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.in_play(self.character)
        require(beast.rested, "A beast sleeps at dawn, or when the GM grants it.")
        _require_curable(beast, self.condition)
        turn.emit(Slept(beast.who, (self.condition,)))


def heal_offer(beast: Beast) -> Offer:
    risk, confirm = hunger_risk(beast.hunger), last_warning(beast)
    buttons = tuple(
        Button(f"Heal {isolated(condition)}", Heal(beast.id, beast.moves, condition), risk, confirm=confirm)
        for condition in dict.fromkeys(beast.conditions)
    )
    return Offer(f"heal-{beast.id}", buttons, "Heal", "Any Hunger roll clears one.", rule="healing")


def waking_offer(beast: Beast) -> Offer:
    conditions = dict.fromkeys(beast.conditions)
    buttons = tuple(Button(f"Sleep off {isolated(name)}", SleepOff(beast.id, name)) for name in conditions)
    return Offer(
        f"wake-{beast.id}",
        buttons,
        "Wake",
        "At this table a sleep clears one condition.",
        rule="healing",
        among_equals=True,
    )


def sleep_offers(view: View) -> tuple[Offer, ...]:
    hurt = [beast for beast in view.playing if can_sleep(beast)]
    if not hurt:
        return ()
    who = Field("beasts", "Who sleeps", "checks", sleeper_choices(hurt))
    grant = Button("Grant sleep", GrantSleep(view.sleeps, tuple(beast.id for beast in hurt)))
    clears = "one condition each" if view.house_rules.one_per_sleep else "every condition"
    text = f"Sleep clears {clears}, and leaves Hunger as it is."
    return (Offer(f"sleep-{view.sleeps}", (grant,), "Let them sleep", text, (who,), rule="healing", folded=True),)
