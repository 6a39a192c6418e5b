"""The GM begins each night, sets its scenes and ends it."""

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer
from rules.engine.refusal import STALE, require
from rules.engine.story import Kind, Line
from rules.engine.text import Prose
from rules.kit.suggesting import suggestion
from rules.nightbeasts.content import SCENES
from rules.nightbeasts.play.presence import at_rest, undecided
from rules.nightbeasts.play.stakes import BackedOut
from rules.nightbeasts.state import Phase, Scene, State, View


class NightFell(GameEvent[State], frozen=True, tag="night_fell"):
    night: int

    def apply(self, state: State) -> State:
        return replace(state, night=self.night, phase=Phase.NIGHT, scene=Scene(state.scene.number), last_roll="")

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Night {self.night} falls.", Kind.CHAPTER),)


class SceneSet(GameEvent[State], frozen=True, tag="scene_set"):
    text: str
    lasting: bool = False

    def apply(self, state: State) -> State:
        return replace(state, scene=Scene(state.scene.number + 1, state.scene.tonight + 1, self.text))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"The scene: {self.text}") if self.text else Line("The GM sets a scene.", Kind.DETAIL),)


class DawnBroke(GameEvent[State], frozen=True, tag="dawn_broke"):
    night: int
    keeps_sleep: bool = False  # whether a beast may still pick the condition that it slept off

    def apply(self, state: State) -> State:
        beasts = (at_rest(beast, self.keeps_sleep) for beast in state.beasts.values())
        return replace(state.with_beasts(*beasts), phase=Phase.DAWN)

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"Dawn ends night {self.night}, and the beasts go to ground.", Kind.CHAPTER),)


def _scene(text: str) -> SceneSet:
    """Undo takes back a suggested scene, and passes over one that the GM wrote."""
    return SceneSet(text, lasting=text not in ("", *SCENES))


def coming_night(night: int, phase: Phase) -> int:
    return night + (phase is Phase.DAWN)


class BeginNight(Command, frozen=True, tag="begin_night"):
    access = Access.GM
    night: int
    scene: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        state = turn.state
        require(state.phase is not Phase.NIGHT and self.night == coming_night(state.night, state.phase), STALE)
        turn.emit(NightFell(self.night), _scene(self.scene))


class SetScene(Command, frozen=True, tag="set_scene"):
    access = Access.GM
    after: int
    scene: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is Phase.NIGHT and self.after == turn.state.scene.number, STALE)
        turn.emit(_scene(self.scene))


class EndNight(Command, frozen=True, tag="end_night"):
    access = Access.GM
    night: int

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.phase is Phase.NIGHT and self.night == turn.state.night, STALE)
        for beast in turn.state.beasts.values():
            if beast.stakes:
                turn.emit(BackedOut(beast.who, beast.stakes.want, cause="dawn"))
        turn.emit(DawnBroke(self.night, keeps_sleep=True))


def begin_offer(view: View) -> Offer:
    night = coming_night(view.night, view.phase)
    return Offer(
        f"begin-night-{night}",
        (Button("Begin the night", BeginNight(night, suggestion(SCENES, view.scene.number))),),
        f"Night {night}",
        "Open on this scene or one of your own. Latecomers can join at any time.",
        (Field("scene", "Opening scene", "prose"),),
        rule="nights",
    )


def scene_offers(view: View) -> tuple[Offer, Offer]:
    """One form, as the next step and as merely at hand. Its key never changes, so play cannot wipe what is typed."""
    command = SetScene(view.scene.number, suggestion(SCENES, view.scene.number))
    scene = Field("scene", "Scene", "prose", hint="Leave it empty to set the scene aloud.")
    form = Offer("next-scene", (Button("Set the scene", command),), "Write a scene", fields=(scene,))
    next_step = replace(form, title="Next scene, when you are ready", text=command.scene, rule="nights")
    return replace(next_step, fields_title=form.title), replace(form, folded=True)


def dawn_offers(view: View) -> tuple[Offer, Offer]:
    """Two ways to show "End the night": as the suggested next step, and as a quiet button."""
    hint = "drops what is undecided" if any(map(undecided, view.playing)) else ""
    button = Button("End the night", EndNight(view.night), hint)
    text = "Closes this chapter of the history. Hunger and conditions carry over."
    return Offer("dawn", (button,), "Dawn", text, rule="nights"), Offer("dawn", (replace(button, tone="quiet"),))
