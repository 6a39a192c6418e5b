"""Running a night from the World: the queue of scenes, threads, and what is shown on the table."""

from django.db import transaction
from django.db.models import QuerySet

from rules.core.refusal import STALE, found, require
from rules.core.story import Kind, Source
from rules.core.table import Progress
from rules.core.text import PROSE_LIMIT
from rules.engine.codec import write
from rules.engine.commands import Command
from rules.shared.writing.revisions import DeleteWords
from rules.shared.writing.threads import MoveThread
from rules.shared.writing.world import ChangeWorld, PlayScene
from tables.campaigns.models import Campaign, new_token
from tables.play import submitting
from tables.play.log import commit, load
from tables.play.models import holding_any
from tables.world import editing, mentions
from tables.world.models import Page, PageKind, thread_numbers
from tables.world.viewer import Viewer

HERE = 12  # the most pages that the GM's screen lists as being in a scene


def play(viewer: Viewer, command: Command, mark: str = "") -> None:
    """Commit a move, or raise its `Refusal`. Its entry's command id begins with `mark`."""
    seat = None if isinstance(command, ChangeWorld) else viewer.actor.seat
    submitting.play(viewer.campaign, commit.Submission(command, seat, mark + new_token()))


def threads_of(page: Page) -> tuple[int, ...]:
    """The numbers that the rules know it by."""
    return thread_numbers(page.origins.values_list("key", flat=True))


def queue(viewer: Viewer) -> QuerySet[Page]:
    return viewer.pages.filter(kind=PageKind.SCENE, progress="open").order_by("position", "pk")


def clocks(viewer: Viewer) -> QuerySet[Page]:
    return viewer.headings.filter(kind=PageKind.CLOCK).exclude(progress="closed").order_by("pk")


def playing(viewer: Viewer) -> QuerySet[Page]:
    return viewer.pages.filter(kind=PageKind.SCENE, progress="picked up")


def who_is_in(viewer: Viewer, scene: Page) -> list[Page]:
    """The people and factions that either part of a scene mentions."""
    names = mentions.names_in(f"{scene.text}\n{scene.secret}")[: mentions.LINK_LIMIT]
    named = mentions.pages_named(viewer, names)
    pages = dict.fromkeys(named[name] for name in names if name in named)
    return [page for page in pages if page.kind in (PageKind.PERSON, PageKind.FACTION)][:HERE]


@transaction.atomic
def start(viewer: Viewer, scene: Page) -> None:
    """Its table part becomes the scene, the page is revealed, and its picture goes on the table."""
    require(len(scene.text) <= PROSE_LIMIT, f"To start it, cut what the table reads to {PROSE_LIMIT:,} characters.")
    play(viewer, PlayScene(scene.text or scene.name), _start_mark(scene))
    with editing.changing(viewer.campaign):
        scene = found(queue(viewer).filter(pk=scene.pk).first(), "That scene is not in the queue. Queue it again.")
        playing(viewer).update(progress="closed", shown=False)
        scene.progress = "picked up"
        scene.save()
        editing.reveal(viewer, scene)
        if scene.picture:
            show(viewer, scene)


def take_back(viewer: Viewer, scene: Page) -> None:
    """For a scene that was started by mistake. Its words leave the log, and it returns to its place in the queue."""
    campaign = viewer.campaign
    require(not campaign.archived and playing(viewer).filter(pk=scene.pk).exists(), STALE)
    if source := _started(campaign, scene):
        play(viewer, DeleteWords(source.seq, source.event, source.field))
    with editing.changing(campaign):
        scene = found(playing(viewer).filter(pk=scene.pk).first(), STALE)
        scene.progress = "open"
        editing.hide(scene)


def _started(campaign: Campaign, scene: Page) -> Source | None:
    """Where the log has the scene's words. An import keeps no command's id, and then they are found by their text."""
    log = campaign.entries.order_by("-seq")
    marked = log.filter(command_id__startswith=_start_mark(scene)).values_list("seq", flat=True).first()
    texts = {text or name for name, text in ((scene.name, scene.text), *scene.versions.values_list("name", "text"))}
    holding = log.filter(holding_any("events", map(write, texts)))
    for seq in [marked] if marked else holding.values_list("seq", flat=True):
        (record,) = load.records(campaign.pk, campaign.rules, seq - 1, seq)
        for line in record.lines:
            if (source := line.source) and not source.refilable and line.kind not in (Kind.TALK, Kind.CAPTION):
                event = record.events[source.event]
                if marked or (not event.about() and getattr(event, source.field) in texts):
                    return source
    return None


def _start_mark(scene: Page) -> str:
    """No id that a browser sends can hold a colon."""
    return f"scene:{scene.key}:"


def show(viewer: Viewer, page: Page) -> None:
    editing.reveal(viewer, page)
    viewer.pages.filter(shown=True).update(shown=False)
    viewer.pages.filter(pk=page.pk).update(shown=True)


def move_up(viewer: Viewer, scene: Page) -> None:
    scenes = list(queue(viewer).only("position"))
    if scene in scenes and (place := scenes.index(scene)):
        scenes.insert(place - 1, scenes.pop(place))
        moved = [each for position, each in enumerate(scenes) if each.position != position]
        for position, each in enumerate(scenes):
            each.position = position
        Page.objects.bulk_update(moved, ["position"], batch_size=200)


def progress(viewer: Viewer, page: Page, to: Progress) -> None:
    for number in threads_of(page):
        thread = load.latest(viewer.campaign.pk, viewer.campaign.rules).table.threads.get(number)
        if thread and thread.progress != to:
            play(viewer, MoveThread(number, to))
    with editing.changing(viewer.campaign):
        viewer.pages.filter(pk=page.pk).update(progress=to, position=editing.end_of_queue(viewer))
