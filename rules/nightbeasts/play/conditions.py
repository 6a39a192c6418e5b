"""Conditions: never automatic, always warned of, and three remove a beast from play."""

from msgspec.structs import replace

from rules.core.refusal import STALE, found, require
from rules.core.sheets import Status
from rules.core.story import Kind, Line
from rules.core.text import Name, folded, isolated, listed, sentence
from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Choice, Field, Offer
from rules.kit.dealing import another, held
from rules.nightbeasts.beast import TOO_MANY_CONDITIONS, Beast, Harm, Stakes
from rules.nightbeasts.commands import StakesCommand
from rules.nightbeasts.content import CONDITIONS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.failing import lift_buttons
from rules.nightbeasts.play.presence import become
from rules.nightbeasts.play.stakes import StakesEvent
from rules.nightbeasts.rolls import Asked
from rules.nightbeasts.state import Phase, State, View

# A condition may be "shot" or "a broken arm", so no sentence here says that a beast *is* one.
_CONDITION = Field("condition", "Condition")
_OUTRIGHT = 0  # in place of a harm's number, for a condition that no roll threatened


class ConditionWarned(StakesEvent, frozen=True, tag="condition_warned"):
    condition: str  # empty when the warning is lifted

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, warning=self.condition)

    def tell(self) -> tuple[Line, ...]:
        warning = f"The GM warns {self.who} of a condition: {sentence(isolated(self.condition))}"
        return (Line(warning if self.condition else f"The GM lifts the warning to {self.who}.", Kind.DETAIL),)


def _warn(turn: Turn[State], beast: Beast, condition: str) -> None:
    require(condition, "Name the condition that this could give.")
    require(condition != beast.peril.warning, f"{beast.who} has had that warning already.")
    turn.emit(ConditionWarned(beast.who, condition))


class WarnOfCondition(StakesCommand, frozen=True, tag="warn_of_condition"):
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        _warn(turn, self.open_stakes(turn.state)[0], self.condition)


class WarnBeast(Command, frozen=True, tag="warn_beast"):
    """A warning at any time of night. It goes on the beast's open stakes, or else on its next."""

    access = Access.GM
    beast: int
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is Phase.NIGHT, STALE)
        _warn(turn, turn.state.in_play(self.beast), self.condition)


class LiftWarning(StakesCommand, frozen=True, tag="lift_warning"):
    def decide(self, turn: Turn[State]) -> None:
        beast, peril = self.peril(turn.state)
        require(peril.warning, STALE)
        turn.emit(ConditionWarned(beast.who, ""))


class HarmThreatened(BeastEvent, frozen=True, tag="harm_threatened"):
    harm: int
    condition: str
    warned: bool

    def change(self, beast: Beast) -> Beast:
        harms = (*beast.harms, Harm(self.harm, self.condition, self.warned))
        return replace(beast, harms=harms, harms_faced=self.harm)

    def tell(self) -> tuple[Line, ...]:
        lead = "As warned, the GM may now give" if self.warned else "With no warning, the GM would give"
        return (Line(f"{lead} {self.who} a condition: {sentence(isolated(self.condition))}", Kind.DETAIL),)


def threaten(turn: Turn[State], beast: Beast, condition: str) -> None:
    turn.emit(HarmThreatened(beast.who, beast.harms_faced + 1, condition, warned=True))


class HarmSettled(BeastEvent, frozen=True, tag="harm_settled"):
    harm: int
    condition: str
    taken: bool
    aloud: bool = False  # the GM affirms a spoken warning
    at_dawn: bool = False  # the night ended before the GM ruled

    def change(self, beast: Beast) -> Beast:
        beast = replace(beast, harms=tuple(harm for harm in beast.harms if harm.id != self.harm))
        if not self.taken:
            return beast
        paid = beast.question and beast.question.asked is Asked.COST  # the condition is the cost
        return replace(beast, conditions=(*beast.conditions, self.condition), question=None if paid else beast.question)

    def apply(self, state: State) -> State:
        return replace(super().apply(state), conditions_given=state.conditions_given + self.taken)

    def tell(self) -> tuple[Line, ...]:
        condition = f"a condition: {sentence(isolated(self.condition))}"
        if self.taken:
            affirmed = (Line(f"The GM affirms having warned {self.who} aloud.", Kind.DETAIL),) if self.aloud else ()
            return Line(f"{self.who} takes {condition}", tone="bad"), *affirmed
        lead = f"The night ends with no ruling, so {self.who}" if self.at_dawn else self.who
        return (Line(f"{lead} is spared {condition}", Kind.DETAIL),)


def remove_if_broken(turn: Turn[State], character: int) -> None:
    beast = turn.state.beasts[character]
    if len(beast.conditions) == TOO_MANY_CONDITIONS:
        become(turn, beast, Status.REMOVED)


class GiveCondition(Command, frozen=True, tag="give_condition"):
    """The GM's ruling after a bad roll."""

    access = Access.GM
    beast: int
    harm: int
    given: bool

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.in_play(self.beast)
        harm = found(next((harm for harm in beast.harms if harm.id == self.harm), None), STALE)
        turn.emit(HarmSettled(beast.who, harm.id, harm.condition, self.given, aloud=self.given and not harm.warned))
        remove_if_broken(turn, beast.id)


class ImposeCondition(Command, frozen=True, tag="impose_condition"):
    """For something foolish, or a bad roll whose warning was spoken."""

    access = Access.GM
    beast: int
    condition: Name
    given: int  # how many conditions the table has seen given, so that a double tap gives one

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.in_play(self.beast)
        require(self.given == turn.state.conditions_given, STALE)
        require(self.condition, "Name the condition.")
        written = folded(beast.peril.warning) == folded(self.condition)
        turn.emit(HarmSettled(beast.who, _OUTRIGHT, self.condition, taken=True, aloud=not written))
        if written:
            turn.emit(ConditionWarned(beast.who, ""))
        remove_if_broken(turn, beast.id)


def warning_offers(view: View) -> tuple[Offer, ...]:
    """Shown open, because the player may roll at any moment. A form each, so that Enter cannot warn another beast."""
    offers = [_warning_offer(view, beast) for beast, stakes in view.acting if not stakes.warning]
    lift: list[Button] = []
    for beast in view.playing:
        if beast.peril.warning:
            lift.append(Button(f"Lift {beast.who}'s warning", LiftWarning(beast.id, beast.moves), tone="quiet"))
        lift += lift_buttons(beast)
    return (*offers, Offer("lift", tuple(lift))) if lift else tuple(offers)


def _warning_offer(view: View, beast: Beast) -> Offer:
    dealt = held(view, CONDITIONS)
    buttons = Button(f"Warn {beast.who}", WarnOfCondition(beast.id, beast.moves, dealt.text)), another(dealt)
    text = f"Warn before the roll, and you may give the condition on a 1–3 or a failure. {dealt.veil}".strip()
    return Offer(f"warn-{beast.id}", buttons, f"Could it hurt {beast.who}?", text, (_CONDITION,), rule="conditions")


def _on_the_edge(beast: Beast) -> bool:
    return len(beast.conditions) == TOO_MANY_CONDITIONS - 1


def harm_offer(beast: Beast, harm: Harm) -> Offer:
    last = _on_the_edge(beast)
    price = "removes the beast from play" if last else f"{len(beast.conditions) + 1} of 3"
    confirm = f"A third condition removes {beast.who} from play. Go on?" if last else ""
    warning = "You warned of it, and the roll went badly." if harm.warned else "Give it only if you warned them aloud."
    return Offer(
        f"harm-{beast.id}-{harm.id}",
        (
            Button("Give the condition", GiveCondition(beast.id, harm.id, True), price, confirm=confirm),
            Button("Let it go", GiveCondition(beast.id, harm.id, False)),
        ),
        f"A condition for {beast.who}?",
        warning,
        rule="conditions",
        fiction=harm.condition,
        among_equals=True,
    )


def condition_offers(view: View) -> tuple[Offer, ...]:
    if not (beasts := view.playing):
        return ()
    dealt = held(view, CONDITIONS)
    beast = next((beast for beast in beasts if beast.looming.warning), beasts[0])
    condition = beast.looming.warning or dealt.text
    edge = listed((each.who for each in beasts if _on_the_edge(each)), "or")
    confirm = f"A third condition would remove {edge} from play. Go on?" if edge else ""
    give = ImposeCondition(beast.id, condition, view.conditions_given)
    buttons = [Button("I warned them: give it", give, confirm=confirm)]
    if view.phase is Phase.NIGHT:
        buttons = [Button("Warn of it", WarnBeast(beast.id, condition)), *buttons, another(dealt)]
    text = "For a bad roll or something foolish. You must have warned them, here or aloud, and the log says which."
    fields = Field("beast", "Beast", "select", tuple(Choice(each.id, each.name) for each in beasts)), _CONDITION
    title = "Warn, or give a condition"
    return (Offer("condition", tuple(buttons), title, text, fields, rule="conditions", folded=True, among_equals=True),)
