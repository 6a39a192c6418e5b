"""Divides a round into scenes: one for each call that was answered, with everyone who came to it."""

from rules.engine.retelling import gathered
from rules.engine.scenes import Beat, Scene
from rules.nightcrawl.additions.cars import RideShared
from rules.nightcrawl.play.calls import CallAnswered, CallDealt, CallWithdrawn, MetAtCall


def scenes_of(hour: str, beats: list[Beat]) -> list[Scene]:
    """The first scene holds what happens away from any call, and at a redrawn call, which must not be named."""
    between = Scene(hour)
    redrawn = {beat.event.call for beat in beats if isinstance(beat.event, CallWithdrawn)}
    calls: dict[int, Scene] = {}
    where: dict[int, Scene] = {}  # by character
    drivers: dict[int, int] = {}
    latest = between
    for beat in beats:
        event = beat.event
        if isinstance(event, CallDealt):
            continue
        if isinstance(event, CallAnswered):
            scene = between
            if event.job.call not in redrawn:
                scene = calls.setdefault(event.job.call, Scene(hour, event.title, together=True))
            where |= dict.fromkeys(beat.about, scene)
            drivers |= dict.fromkeys(beat.about, beat.about[0])
        # Words about nobody in particular go with whatever they follow.
        latest = where.get(beat.about[0], between) if beat.about else latest
        if isinstance(event, MetAtCall):
            latest = next((scene for scene in calls.values() if scene.title == event.title), latest)
        if not isinstance(event, RideShared) and not (latest is between and isinstance(event, CallAnswered)):
            latest.beats.append(beat)
    scenes = [between, *calls.values()]
    for scene in scenes:
        scene.beats = gathered(scene.beats, lambda beat: drivers.get(beat.about[0], beat.about[0]) if beat.about else 0)
    return scenes
