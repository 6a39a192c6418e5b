"""Conditions: never automatic, always warned of or accepted, and three remove a beast from play."""

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.engine.refusal import STALE, found, require
from rules.engine.sheets import Status
from rules.engine.story import Kind, Line
from rules.engine.text import Name, isolated
from rules.nightbeasts.beast import TOO_MANY_CONDITIONS, Beast, Harm, Stakes
from rules.nightbeasts.commands import StakesCommand
from rules.nightbeasts.content import CONDITIONS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.play.presence import become
from rules.nightbeasts.play.stakes import StakesEvent
from rules.nightbeasts.state import Acting, State, View

CONDITION = Field("condition", "Condition", choices=by_name(CONDITIONS))


def next_condition(beast: Beast) -> str:
    return next(name for name in CONDITIONS if name not in beast.conditions)


class ConditionWarned(StakesEvent, frozen=True, tag="condition_warned"):
    condition: str  # empty when the warning is lifted

    def revise(self, stakes: Stakes) -> Stakes:
        return replace(stakes, warning=self.condition)

    def tell(self) -> tuple[Line, ...]:
        warning = f"The GM warns that this could leave {self.who} {isolated(self.condition)}."
        return (Line(warning if self.condition else f"The GM lifts the warning to {self.who}.", Kind.DETAIL),)


class WarnOfCondition(StakesCommand, frozen=True, tag="warn_of_condition"):
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        require(self.condition, "Name the condition that this could give.")
        require(self.condition != stakes.warning, "The stakes card already says so.")
        turn.emit(ConditionWarned(beast.who, self.condition))


class LiftWarning(StakesCommand, frozen=True, tag="lift_warning"):
    def decide(self, turn: Turn[State]) -> None:
        beast, stakes = self.open_stakes(turn.state)
        require(stakes.warning, STALE)
        turn.emit(ConditionWarned(beast.who, ""))


class HarmThreatened(BeastEvent, frozen=True, tag="harm_threatened"):
    harm: int
    condition: str
    warned: bool

    def change(self, beast: Beast) -> Beast:
        harms = (*beast.harms, Harm(self.harm, self.condition, self.warned))
        return replace(beast, harms=harms, harms_faced=self.harm)

    def tell(self) -> tuple[Line, ...]:
        harm = f"{self.who} {isolated(self.condition)}"
        if self.warned:
            return (Line(f"As warned, the GM may now leave {harm}.", Kind.DETAIL),)
        return (Line(f"The GM would leave {harm}. There was no warning, so the player decides.", Kind.DETAIL),)


def threaten(turn: Turn[State], beast: Beast, condition: str, warned: bool) -> None:
    turn.emit(HarmThreatened(beast.who, beast.harms_faced + 1, condition, warned))


class HarmSettled(BeastEvent, frozen=True, tag="harm_settled"):
    harm: int
    condition: str
    taken: bool

    def change(self, beast: Beast) -> Beast:
        conditions = (*beast.conditions, self.condition) if self.taken else beast.conditions
        return replace(beast, conditions=conditions, harms=tuple(harm for harm in beast.harms if harm.id != self.harm))

    def tell(self) -> tuple[Line, ...]:
        if self.taken:
            return (Line(f"{self.who} takes a condition: {isolated(self.condition)}.", tone="bad"),)
        return (Line(f"{self.who} escapes being {isolated(self.condition)}.", Kind.DETAIL),)


def remove_if_broken(turn: Turn[State], character: int) -> None:
    beast = turn.state.beasts[character]
    if len(beast.conditions) == TOO_MANY_CONDITIONS:
        become(turn, beast, Status.REMOVED)


def _settle(turn: Turn[State], character: int, number: int, warned: bool, taken: bool) -> None:
    beast = turn.state.in_play(character)
    harm = found(next((harm for harm in beast.harms if harm.id == number), None), STALE)
    require(harm.warned or not warned, "There was no warning, so only the beast's player can accept that condition.")
    require(warned or not harm.warned, "The GM warned of that condition, so the GM decides.")
    turn.emit(HarmSettled(beast.who, harm.id, harm.condition, taken))
    remove_if_broken(turn, character)


class GiveCondition(Command, frozen=True, tag="give_condition"):
    """The GM gives a condition that was warned of, or lets it go."""

    access = Access.GM
    beast: int
    harm: int
    given: bool

    def decide(self, turn: Turn[State]) -> None:
        _settle(turn, self.beast, self.harm, warned=True, taken=self.given)


class ProposeCondition(Command, frozen=True, tag="propose_condition"):
    access = Access.GM
    beast: int
    condition: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.in_play(self.beast)
        require(self.condition, "Name the condition.")
        require(not beast.asked_to_accept, f"{beast.who} has yet to answer the last one.")
        threaten(turn, beast, self.condition, warned=False)


class AcceptCondition(Command, frozen=True, tag="accept_condition"):
    access = Access.CHARACTER
    character: int
    harm: int
    accepted: bool

    def decide(self, turn: Turn[State]) -> None:
        _settle(turn, self.character, self.harm, warned=False, taken=self.accepted)


def warning_offers(acting: Acting) -> tuple[Offer, ...]:
    """Shown open, because the GM can warn only until the player rolls."""
    unwarned = [beast for beast, stakes in acting if not stakes.warning]
    condition = next_condition(unwarned[0]) if unwarned else ""
    warn = tuple(Button(f"Warn {beast.who}", WarnOfCondition(beast.id, beast.moves, condition)) for beast in unwarned)
    lift = tuple(
        Button(f"Lift {beast.who}'s warning", LiftWarning(beast.id, beast.moves), tone="quiet")
        for beast, stakes in acting
        if stakes.warning
    )
    text = "Warn before the roll, and you may give the condition on a 1–3 or a failure."
    offers = Offer("warn", warn, "Could it hurt?", text, (CONDITION,), rule="conditions"), Offer("lift-warning", lift)
    return tuple(offer for offer in offers if offer.buttons)


def harm_offer(beast: Beast, harm: Harm) -> Offer:
    """Offered to the GM if the condition was warned of, and otherwise to the player."""
    last = len(beast.conditions) == TOO_MANY_CONDITIONS - 1
    price = "removes the beast from play" if last else f"{len(beast.conditions) + 1} of 3"
    confirm = f"A third condition removes {beast.who} from play. Go on?" if last else ""
    if harm.warned:
        text = "You warned of it, and the roll went badly. It can be the price, or you can name another aloud."
        yes = Button("Give the condition", GiveCondition(beast.id, harm.id, True), price, confirm=confirm)
        no = Button("Let it go", GiveCondition(beast.id, harm.id, False), tone="quiet")
    else:
        text = "The GM asks for this condition. You had no warning, so it is yours to take or refuse."
        yes = Button("Accept the condition", AcceptCondition(beast.id, harm.id, True), price, confirm=confirm)
        no = Button("Refuse it", AcceptCondition(beast.id, harm.id, False), tone="quiet")
    title = f"Is {beast.who} {isolated(harm.condition)}?"
    return Offer(f"harm-{beast.id}-{harm.id}", (yes, no), title, text, rule="conditions")


def proposal_offers(view: View) -> tuple[Offer, ...]:
    beasts = [beast for beast in view.playing if not beast.asked_to_accept]
    if not beasts:
        return ()
    ask = Button("Ask the player", ProposeCondition(beasts[0].id, next_condition(beasts[0])))
    text = "For a bad roll or something foolish. With no warning beforehand, the player has to accept it."
    fields = Field("beast", "Beast", "select", tuple(Choice(beast.id, beast.name) for beast in beasts)), CONDITION
    return (Offer("propose-condition", (ask,), "Give a condition", text, fields, rule="conditions", folded=True),)
