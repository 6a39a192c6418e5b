"""The GM begins each night, sets its scenes and ends it."""

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.story import Kind, Line, Voice, Writing
from rules.core.text import Prose, listed
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer
from rules.kit.dealing import another, held
from rules.nightbeasts.beast import NO_STAKES
from rules.nightbeasts.content import SCENES
from rules.nightbeasts.play.conditions import HarmSettled
from rules.nightbeasts.play.healing import sleep, sleeper_choices
from rules.nightbeasts.play.presence import at_rest
from rules.nightbeasts.play.stakes import BackedOut
from rules.nightbeasts.state import Phase, Scene, State, View

_ALOUD = "Leave it empty to set the scene aloud."
_PLAIN_SCENES = frozenset(SCENES.texts)  # logs from before 0.3 do not say that a scene was suggested


class NightFell(GameEvent[State], frozen=True, tag="night_fell"):
    night: int

    def apply(self, state: State) -> State:
        state = state.with_beasts(*(replace(one, last_roll=None) for one in state.beasts.values() if one.last_roll))
        return replace(state, night=self.night, phase=Phase.NIGHT, scene=Scene(state.scene.number), last_roll=None)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Night {self.night} falls.", Kind.CHAPTER),)


class SceneSet(GameEvent[State], frozen=True, tag="scene_set"):
    written = {"text": ""}
    text: str
    lasting: bool = False
    suggested: bool = False
    kind: str = ""

    def own_words(self) -> dict[str, str]:
        return {} if self.suggested or self.text in _PLAIN_SCENES else super().own_words()

    def apply(self, state: State) -> State:
        freed = (replace(beast, looming=NO_STAKES) for beast in state.beasts.values() if beast.looming != NO_STAKES)
        scene = Scene(state.scene.number + 1, state.scene.tonight + 1, self.text, self.kind)
        return replace(state.with_beasts(*freed), scene=scene)

    def tell(self) -> tuple[Line, ...]:
        if self.own_words():
            return (Line(self.text, writing=Writing(Voice.NARRATOR)),)
        return (Line(f"The scene: {self.text}") if self.text else Line("The GM sets a scene.", Kind.DETAIL),)


class LastRollsCalled(GameEvent[State], frozen=True, tag="last_rolls_called"):
    def apply(self, state: State) -> State:
        return replace(state, scene=replace(state.scene, closing=True))

    def tell(self) -> tuple[Line, ...]:
        return (Line("The GM calls the last rolls of the scene.", Kind.DETAIL),)


class DawnBroke(GameEvent[State], frozen=True, tag="dawn_broke"):
    night: int
    keeps_sleep: bool = False  # whether a beast may still pick the condition that it slept off

    def apply(self, state: State) -> State:
        beasts = (at_rest(beast, self.keeps_sleep) for beast in state.beasts.values())
        return replace(state.with_beasts(*beasts), phase=Phase.DAWN)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Dawn ends night {self.night}, and the beasts go to ground.", Kind.CHAPTER),)


def coming_night(view: View) -> int:
    return view.night + (view.phase is Phase.DAWN)


def start_scene(turn: Turn[State], text: str) -> None:
    """Begins the night if need be. Undo takes back a suggested scene, and passes over one that the GM wrote."""
    dealt = held(turn.state, SCENES)
    if turn.state.phase is not Phase.NIGHT:
        turn.emit(NightFell(coming_night(turn.state)))
    if text and text == dealt.text:
        turn.emit(SceneSet(text, suggested=True, kind=dealt.line.kind))
    else:
        turn.emit(SceneSet(text, lasting=bool(text) and text not in _PLAIN_SCENES))


class BeginNight(Command, frozen=True, tag="begin_night"):
    access = Access.GM
    night: int
    scene: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is not Phase.NIGHT and self.night == coming_night(turn.state), STALE)
        start_scene(turn, self.scene)


class SetScene(Command, frozen=True, tag="set_scene"):
    access = Access.GM
    after: int
    scene: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is Phase.NIGHT and self.after == turn.state.scene.number, STALE)
        start_scene(turn, self.scene)


class CallLastRolls(Command, frozen=True, tag="call_last_rolls"):
    """Forbids nothing: new moves only leave "Your move" until the scene changes."""

    access = Access.GM
    scene: int

    def decide(self, turn: Turn[State]) -> None:
        scene = turn.state.scene
        require(turn.state.phase is Phase.NIGHT and self.scene == scene.number and not scene.closing, STALE)
        turn.emit(LastRollsCalled())


class EndNight(Command, frozen=True, tag="end_night"):
    access = Access.GM
    night: int
    sleepless: tuple[int, ...] = ()

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is Phase.NIGHT and self.night == turn.state.night, STALE)
        for beast in turn.state.beasts.values():
            if beast.stakes:
                turn.emit(BackedOut(beast.who, beast.stakes.want, cause="dawn"))
            turn.emit(*(HarmSettled(beast.who, harm.id, harm.condition, False, at_dawn=True) for harm in beast.harms))
        turn.emit(DawnBroke(self.night, keeps_sleep=True))
        for beast in turn.state.beasts.values():
            if beast.present and beast.conditions and beast.id not in self.sleepless:
                sleep(turn, beast)


def begin_offer(view: View) -> Offer:
    night, dealt = coming_night(view), held(view, SCENES)
    return Offer(
        f"begin-night-{night}",
        (Button("Begin the night", BeginNight(night, dealt.text)), another(dealt, label="Another scene")),
        f"Night {night}",
        f"Latecomers can join at any time. {dealt.veil}".strip(),
        (Field("scene", "Opening scene", "prose", hint=_ALOUD, fold="Write a scene"),),
        rule="nights",
        fiction=dealt.text,
    )


def scene_offers(view: View) -> tuple[Offer, Offer]:
    """One form, as the next step and as merely at hand. Its key never changes, so play cannot wipe what is typed."""
    dealt = held(view, SCENES)
    buttons = Button("Set the scene", SetScene(view.scene.number, dealt.text)), another(dealt, label="Another scene")
    scene = Field("scene", "Scene", "prose", hint=_ALOUD)
    form = Offer("next-scene", buttons, "Write a scene", dealt.veil, (scene,))
    next_step = replace(form, title="Next scene, when you are ready", fiction=dealt.text)
    return replace(next_step, fields=(replace(scene, fold=form.title),)), replace(form, folded=True)


def last_rolls_offer(view: View) -> Offer:
    call = Button("Call last rolls", CallLastRolls(view.scene.number))
    text = f"Let {listed(beast.who for beast, _ in view.acting)} roll, and then move on."
    return Offer("last-rolls", (call,), "Has the scene run its course?", text, rule="nights")


def dawn_offers(view: View) -> tuple[Offer, Offer]:
    """Two ways to show "End the night": as the suggested next step, and as a quiet button."""
    dropped = [f"{beast.who}'s stakes" for beast, _ in view.acting]
    dropped += [f"your ruling on {beast.who}" for beast in view.playing if beast.harms]
    confirm = f"Dawn drops {listed(dropped)}. End the night?" if dropped else ""
    button = Button("End the night", EndNight(view.night), confirm=confirm)
    hurt = sleeper_choices([beast for beast in view.shown if beast.present and beast.conditions])
    fields = (Field("sleepless", "Who gets no rest", "checks", hurt, fold="Someone gets no rest"),) if hurt else ()
    text = "The beasts sleep off their conditions, and wake as hungry as they are now."
    return (
        Offer("dawn", (button,), "Dawn", text, fields, rule="nights"),
        Offer("dawn", (replace(button, tone="quiet"),), fields=fields),
    )
