"""The suggestions that are on offer now, and what each may draw on. Nothing here reads the GM's secrets."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from rules.core.table import Table, players
from rules.core.text import folded, sentence
from rules.kit.dealing import Cue
from rules.nightbeasts.additions.aftermath import SUGGESTIONS
from rules.nightbeasts.beast import Beast, Nature
from rules.nightbeasts.content import BEAST_NAMES, CONDITIONS, FAILURES, MORTAL_NAMES, SCENES, STRANGERS, WANTS
from rules.nightbeasts.play.feeding import is_stranger
from rules.nightbeasts.state import SCENES_A_NIGHT, Phase, State, View

_KINDS = frozenset(line.kind for line in SCENES.lines)  # anyone might be met in a scene of the GM's own


def _met_before(name: str) -> str:
    """A stranger who comes back is "the hotel porter", and no longer "a hotel porter"."""
    return f"the {name.partition(' ')[2]}" if is_stranger(name) else name


def _past(view: View, beast: Beast) -> dict[str, list[str]]:
    """A beast's own people and troubles, by the placeholder that they can fill."""
    ties = [tie for tie in beast.ties if not tie.over]
    bloodless = view.bloodless
    living = [tie for tie in ties if folded(tie.name) not in bloodless]
    return {
        "beast": [beast.name],
        "tie": [tie.name for tie in living if tie.nature is Nature.MORTAL],
        "ghoul": [tie.name for tie in living if tie.nature is Nature.GHOUL],
        "kin": [tie.name for tie in ties if tie.nature is Nature.BEAST and not view.named(tie.name)],
        "victim": [
            _met_before(one.name) for one in beast.victims if not one.dead and folded(one.name) not in bloodless
        ],
        "dead": [_met_before(one.name) for one in beast.victims if one.dead and not one.risen],
        "risen": [risen.name for risen in view.risen if risen.sire.id == beast.id],
        "condition": list(beast.conditions),
        "power": list(beast.power_names),
    }


def _for_the_next_scene(table: Table[State]) -> dict[str, list[str]]:
    """Each scene draws on the next beast in turn."""
    view, playing = table.play, table.play.playing
    beast = playing[view.scene.number % len(playing)] if playing else None
    fills = _past(view, beast) if beast else {}
    threads = (thread for thread in table.threads.values() if thread.who in (0, beast and beast.id))
    return fills | {"thread": [sentence(thread.text) for thread in threads if thread.progress != "closed"]}


def _next_scene(table: Table[State]) -> Cue[Any]:
    scene, tonight = table.play.scene, table.play.phase is Phase.NIGHT
    hour = "opening" if not tonight else "late" if scene.tonight >= SCENES_A_NIGHT - 1 else "midnight"
    return Cue(SCENES, moment=f"{scene.number} {hour}", tags=(hour,), fills=partial(_for_the_next_scene, table))


def cues(table: Table[State]) -> Iterator[Cue[Any]]:
    view, scene = table.play, table.play.scene
    yield _next_scene(table)
    made = Counter(part.owner for part in table.cast.values())
    yield from (Cue(BEAST_NAMES, -seat, made[seat]) for seat in players(table))
    here = (scene.kind,)
    for beast in view.playing:
        yield Cue(MORTAL_NAMES, beast.id, len(beast.ties))
        yield Cue(STRANGERS, beast.id, f"{beast.feedings} {scene.kind}", here if scene.kind else _KINDS)
        if view.phase is Phase.NIGHT:
            past = partial(_past, view, beast)
            yield Cue(WANTS, beast.id, scene.number, here, past)
            if beast.question and (suggestions := SUGGESTIONS.get(beast.question.asked)):
                yield Cue(suggestions, beast.id, beast.question.roll, (*here, *beast.conditions), past)
    if view.phase is Phase.NIGHT:
        yield Cue(FAILURES, moment=f"{scene.number} {scene.failures}", tags=here, anyone=True)
        yield Cue(CONDITIONS, moment=scene.number, tags=here)
