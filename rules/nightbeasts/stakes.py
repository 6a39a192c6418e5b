"""Doing things, before the roll: the stakes card, the GM's warning and the failure die."""

from typing import Literal

from msgspec.structs import replace

from rules.moves import Access, Command, Turn
from rules.nightbeasts.beast import Beast, Pool, Stakes
from rules.nightbeasts.content import CONDITIONS, FAILURES, WANTS, suggestion
from rules.nightbeasts.hunger import hunger_risk, on_the_brink, require_power
from rules.nightbeasts.outcomes import without_cost
from rules.nightbeasts.state import BeastEvent, State
from rules.offers import Button, Choice, Field, Offer
from rules.refusal import STALE, found, require
from rules.story import Kind, Line
from rules.text import Name, Phrase, folded, isolated

CONDITION = Field("condition", "Condition", choices=tuple(Choice(name, name) for name in CONDITIONS))
_WANT = Field("want", "I want to", choices=tuple(Choice(want, want) for want in WANTS))
_FAILURE = Field("failure", "How it goes wrong", choices=tuple(Choice(failure, failure) for failure in FAILURES))


def open_stakes(state: State, character: int, turn: int) -> tuple[Beast, Stakes]:
    beast = state.playing(character)
    require(beast.moves == turn, STALE)
    return beast, found(beast.stakes, STALE)


def _require_dice(pool: Pool) -> None:
    require(pool is not Pool.NEITHER, "An action needs the human die, the Hunger die or both.")


def _aim(want: str) -> str:
    """What was typed, made fit to follow "wants to"."""
    words = want.split()
    for lead in (["i", "want", "to"], ["to"]):
        if [folded(word) for word in words[: len(lead)]] == lead:
            words = words[len(lead) :]
    return " ".join(words).rstrip(".") or "do something dangerous"


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…", "”", '"', "。")) else f"{text}."


class StakesSet(BeastEvent, frozen=True, tag="stakes_set"):
    want: str
    pool: Pool

    def change(self, beast: Beast) -> Beast:
        return replace(beast, moves=beast.moves + 1, stakes=Stakes(self.want, self.pool))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} wants to {isolated(self.want)}, and takes up {self.pool.words}.", Kind.DETAIL),)


class SetStakes(Command, frozen=True, tag="set_stakes"):
    access = Access.CHARACTER
    character: int
    turn: int
    want: Phrase
    pool: Pool

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.ready(self.character, self.turn)
        _require_dice(self.pool)
        turn.emit(StakesSet(beast.who, _aim(self.want), self.pool))


class StakesEvent(BeastEvent, frozen=True):
    def revise(self, stakes: Stakes) -> Stakes:
        raise NotImplementedError

    def change(self, beast: Beast) -> Beast:
        stakes = found(beast.stakes, f"{self.who} has no stakes to change.")
        return replace(beast, stakes=replace(self.revise(stakes), revision=stakes.revision + 1))


class PoolChanged(StakesEvent, frozen=True, tag="pool_changed"):
    pool: Pool
    power: str

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, pool=self.pool, power=self.power)

    def tell(self) -> tuple[Line, ...]:
        power = f", calling on {isolated(self.power)}" if self.power else ""
        return (Line(f"{self.who} will roll {self.pool.words}{power}.", Kind.DETAIL),)


class ChangePool(Command, frozen=True, tag="change_pool"):
    access = Access.CHARACTER
    character: int
    turn: int
    pool: Pool
    power: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = open_stakes(turn.state, self.character, self.turn)
        _require_dice(self.pool)
        if self.power:
            require_power(beast, self.power)
            require(self.pool.has_hunger_die, "Using a Power takes the Hunger die.")
        require((self.pool, self.power) != (stakes.pool, stakes.power), STALE)
        turn.emit(PoolChanged(beast.who, self.pool, self.power))


class FailureDescribed(StakesEvent, frozen=True, tag="failure_described"):
    by: str
    failure: str

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, failure=self.failure, failure_by=self.by)

    def tell(self) -> tuple[Line, ...]:
        text = f"{isolated(self.by)} takes up the failure die against {self.who}: {sentence(self.failure)}"
        return (Line(text, Kind.DETAIL),)


class DescribeFailure(Command, frozen=True, tag="describe_failure"):
    access = Access.PLAYER
    beast: int
    turn: int
    failure: Phrase

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = open_stakes(turn.state, self.beast, self.turn)
        taken = f"{isolated(stakes.failure_by)} has already said how this might fail. An action has one failure die."
        require(not stakes.failure, taken)
        turn.emit(FailureDescribed(beast.who, turn.actor.name, self.failure or "It goes wrong as they said aloud."))


class ConditionWarned(StakesEvent, frozen=True, tag="condition_warned"):
    condition: str  # empty when the warning is lifted

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, warning=self.condition)

    def tell(self) -> tuple[Line, ...]:
        warning = f"The GM warns that this could leave {self.who} {isolated(self.condition)}."
        return (Line(warning if self.condition else f"The GM lifts the warning to {self.who}.", Kind.DETAIL),)


class ThreatNamed(StakesEvent, frozen=True, tag="threat_named"):
    supernatural: bool

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, supernatural=self.supernatural)

    def tell(self) -> tuple[Line, ...]:
        faces = "a supernatural threat, so the failure die must be rolled" if self.supernatural else "a mortal danger"
        return (Line(f"{self.who} faces {faces}.", Kind.DETAIL),)


class FaceThreat(Command, frozen=True, tag="face_threat"):
    """The actor can own up to a supernatural threat. Only the GM can rule one out."""

    access = Access.CHARACTER
    character: int
    turn: int

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = open_stakes(turn.state, self.character, self.turn)
        require(not stakes.supernatural, STALE)
        turn.emit(ThreatNamed(beast.who, True))


class NameDanger(Command, frozen=True, tag="name_danger"):
    access = Access.GM
    beast: int
    turn: int
    danger: Literal["condition", "no condition", "supernatural", "mortal"]
    condition: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = open_stakes(turn.state, self.beast, self.turn)
        if self.danger in ("supernatural", "mortal"):
            require(stakes.supernatural != (self.danger == "supernatural"), STALE)
            turn.emit(ThreatNamed(beast.who, not stakes.supernatural))
            return
        require(self.condition or self.danger == "no condition", "Name the condition that this could give.")
        condition = self.condition if self.danger == "condition" else ""
        require(condition != stakes.warning, "The stakes card already says so.")
        turn.emit(ConditionWarned(beast.who, condition))


class BackedOut(BeastEvent, frozen=True, tag="backed_out"):
    want: str

    def change(self, beast: Beast) -> Beast:
        return replace(beast, stakes=None, moves=beast.moves + 1)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} thinks better of trying to {sentence(isolated(self.want))}", Kind.DETAIL),)


class BackOut(Command, frozen=True, tag="back_out"):
    access = Access.CHARACTER
    character: int
    turn: int

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = open_stakes(turn.state, self.character, self.turn)
        turn.emit(BackedOut(beast.who, stakes.want))


def act_offer(beast: Beast) -> Offer:
    """The human die comes first for a beast that one more Hunger would kill."""
    want = suggestion(WANTS, 3 * beast.id + beast.moves)
    labels = {Pool.BOTH: "Act: both dice", Pool.HUMAN: "Human die", Pool.HUNGER: "Hunger die"}
    if on_the_brink(beast.hunger):
        labels = {Pool.HUMAN: "Act: human die", Pool.BOTH: "Both dice", Pool.HUNGER: "Hunger die"}
    return Offer(
        f"act-{beast.id}-{beast.moves}",
        tuple(
            Button(label, SetStakes(beast.id, beast.moves, want, pool), f"{without_cost(pool.size)} no cost")
            for pool, label in labels.items()
        ),
        "Act",
        f"Face a danger. The Hunger die is supernatural effort: {hunger_risk(beast.hunger)}.",
        (_WANT,),
        rule="doing-things",
    )


def revision_offer(beast: Beast, stakes: Stakes) -> Offer:
    def change(label: str, pool: Pool, power: str = "") -> Button:
        return Button(label, ChangePool(beast.id, beast.moves, pool, power), tone="quiet")

    with_hunger = stakes.pool if stakes.pool.has_hunger_die else Pool.BOTH
    buttons = [
        change(f"With {isolated(name)}", with_hunger, name) for name in beast.power_names if name != stakes.power
    ]
    if stakes.pool is Pool.BOTH:
        buttons.append(change("Drop the Hunger die", Pool.HUMAN))
    else:
        missing = "Hunger" if stakes.pool is Pool.HUMAN else "human"
        buttons.append(change(f"Add the {missing} die", Pool.BOTH, stakes.power))
    if not stakes.supernatural:
        buttons.append(Button("Against the supernatural", FaceThreat(beast.id, beast.moves), tone="quiet"))
    return Offer(f"revise-{beast.id}", tuple(buttons), text="Or first bring in a Power, or change the dice.")


def failure_offer(beast: Beast, stakes: Stakes) -> Offer:
    describe = DescribeFailure(beast.id, beast.moves, suggestion(FAILURES, beast.id + beast.moves))
    return Offer(
        f"failure-{beast.id}-{beast.moves}",
        (Button("Describe the failure" if stakes.supernatural else "Add the failure die", describe),),
        f"How might this fail for {beast.who}?",
        "If failing makes a better story, say how. It happens if the failure die beats their highest die.",
        (_FAILURE,),
        rule="failing",
        folded=True,
    )


def danger_offer(beast: Beast, stakes: Stakes) -> Offer:
    warn = NameDanger(beast.id, beast.moves, "condition", stakes.warning or next_condition(beast))
    return Offer(
        f"danger-{beast.id}-{beast.moves}",
        (
            Button("Lift the warning", replace(warn, danger="no condition"))
            if stakes.warning
            else Button("Warn of this condition", warn),
            Button("The threat is mortal", replace(warn, danger="mortal"), tone="quiet")
            if stakes.supernatural
            else Button("The threat is supernatural", replace(warn, danger="supernatural"), tone="quiet"),
        ),
        f"Warn {beast.who}",
        "Warn before the roll, and you may give the condition on a 1–3 or a failure.",
        () if stakes.warning else (CONDITION,),
        rule="conditions",
        folded=True,
    )


def next_condition(beast: Beast) -> str:
    return next(name for name in CONDITIONS if name not in beast.conditions)
