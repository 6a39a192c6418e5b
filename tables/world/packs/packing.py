"""Making a pack of a campaign's World, and adding one to it."""

from collections import defaultdict
from contextlib import suppress

from django.db import transaction

from rules.core.refusal import Refusal, require
from rules.core.text import NAME_LIMIT, PROSE_LIMIT, one_line, shortened, tidy
from rules.engine.referee import NO_CHANGE
from rules.kit.roll_tables.packing import AddTables, packed
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.world import ChangeWorld
from tables.campaigns import space
from tables.limits.long_work import in_batches, steps
from tables.pictures import album
from tables.play.log import load
from tables.world import editing, running
from tables.world.models import PAGE_LIMIT, Alias, Page, Tie, Version, lookup
from tables.world.packs.pack_file import FORMAT, VERSION, Pack, PackedPage, PackedTie
from tables.world.ties import TIE_LIMIT
from tables.world.viewer import Viewer


def pack_of(viewer: Viewer, premise: str) -> Pack:
    campaign = viewer.campaign
    ties, names = defaultdict(list), defaultdict(list)
    for tie in viewer.ties:
        ties[tie.page_id].append(PackedTie(tie.label, tie.other.name, tie.secret))
    for alias in viewer.aliases.filter(secret=False):
        names[alias.page_id].append(alias.name)
    pages = [
        PackedPage(
            page.kind,  # type: ignore[arg-type]
            page.name,
            page.text,
            page.secret,
            page.hidden or page.kind == "scene",
            page.segments,  # type: ignore[arg-type]
            tuple(names[page.pk][-editing.ALIASES_KEPT :]),
            tuple(ties[page.pk][:TIE_LIMIT]),
            page.owner if page.picture else "",
        )
        for page in steps(viewer.pages.order_by("position", "pk").iterator())
    ]
    tables = packed(campaign.rules, load.latest(campaign.pk, campaign.rules).table)
    pictures = list(album.packed(campaign.pk, {page.picture for page in pages}))
    return Pack(
        FORMAT, VERSION, shortened(campaign.name, NAME_LIMIT), shortened(premise, PROSE_LIMIT), tables, pages, pictures
    )


def add(viewer: Viewer, pack: Pack) -> tuple[int, int]:
    """Returns how many pages were added, and how many were not because their names are taken.

    A large pack takes many short transactions, so whatever could refuse it is checked before the first. A page is
    given its version last, so if the server stops meanwhile, adding the pack again finishes those that have none.
    """
    campaign = viewer.campaign
    taken = {*viewer.pages.values_list("lookup", flat=True), *viewer.aliases.values_list("lookup", flat=True)}
    made = [(each, _page(viewer, each)) for each in steps(pack.pages, "Checking its pages")]
    new = [(each, page) for each, page in made if page.lookup not in taken]
    unfinished = {_likeness(page): page for page in viewer.pages.filter(versions=None).exclude(author=0)}
    added = new + [(each, begun) for each, page in made if (begun := unfinished.pop(_likeness(page), None))]
    wanted = {each.picture for each, page in added if not page.picture}
    pictures = album.unpack(picture for picture in pack.pictures if picture.owner in wanted)
    pictured = [(page, pictures[each.picture]) for each, page in added if each.picture in pictures and not page.picture]
    size = sum(_size(each, page) for each, page in steps(new))
    with transaction.atomic():
        if pack.tables:
            try:
                running.play(viewer, AddTables(pack.tables))
            except Refusal as refusal:
                require(str(refusal) == NO_CHANGE, str(refusal))
        if premise := tidy(pack.premise):
            running.play(viewer, WriteCaption(Part.PREMISE, premise))
        with editing.changing(campaign):
            require(viewer.pages.count() + len(new) <= PAGE_LIMIT, f"A World holds at most {PAGE_LIMIT:,} pages.")
            album.require_room(campaign.pk, [converted for _, converted in pictured])
            space.spend(campaign.pk, size)
    _store(viewer, [page for _, page in new])
    _connect(viewer, added, taken)

    def keep(some: list[tuple[Page, album.Converted]]) -> None:
        for page, converted in some:
            viewer.pages.filter(pk=page.pk).update(picture=album.keep(campaign.pk, page.owner, converted).version)

    in_batches(pictured, keep)
    versions = [
        Version(page=p, by=viewer.actor.name, public=not p.hidden, name=p.name, text=p.text, secret=p.secret)
        for _, p in added
    ]
    in_batches(steps(versions, "Finishing"), Version.objects.bulk_create, lambda one: len(one.text + one.secret))
    if not all(page.hidden for page in pack.pages):
        with suppress(Refusal):  # The pages are saved, and are seen at the next look.
            running.play(viewer, ChangeWorld())
    return len(added), len(made) - len(added)


def _page(viewer: Viewer, packed: PackedPage) -> Page:
    name = one_line(tidy(packed.name))
    require(lookup(name), "A page in this pack has no name.")
    page = Page(campaign=viewer.campaign, author=viewer.actor.seat, locked=True, kind=packed.kind, name=name)
    page.text, page.secret, page.hidden = tidy(packed.text), tidy(packed.secret), packed.hidden
    page.segments = packed.segments
    return page.indexed()


def _likeness(page: Page) -> tuple[object, ...]:
    """More than its name, or an open page could be given the ties and picture of a hidden namesake."""
    return page.name, page.hidden, page.text, page.secret


def _size(packed: PackedPage, page: Page) -> int:
    rows = 2 + len(packed.ties) + len(packed.formerly)
    return rows * editing.ROW_SIZE + 2 * len(f"{page.name}{page.text}{page.secret}".encode())


def _store(viewer: Viewer, pages: list[Page]) -> None:
    for position, page in enumerate(pages, editing.end_of_queue(viewer)):
        page.position = position
    in_batches(steps(pages, "Adding them"), Page.objects.bulk_create, lambda page: 2 * len(page.text + page.secret))


def _connect(viewer: Viewer, pages: list[tuple[PackedPage, Page]], taken: set[str]) -> None:
    """Makes the ties and former names that these pages lack."""
    # Of two namesakes a tie takes the hidden one, and to a page from before it is secret: the pack may mean a secret.
    named = dict(viewer.pages.order_by("hidden").values_list("lookup", "pk"))
    added = {page.pk for _, page in pages}
    ties = (
        Tie(page=page, other_id=other, label=one_line(tidy(tie.label)), secret=tie.secret or other not in added)
        for each, page in pages
        for tie in each.ties
        if (other := named.get(lookup(tidy(tie.to)))) and other != page.pk
    )
    had = set(Tie.objects.filter(page__campaign=viewer.campaign).values_list("page", "other", "label"))
    in_batches(
        (tie for tie in steps(ties) if (tie.page_id, tie.other_id, tie.label) not in had), Tie.objects.bulk_create
    )
    aliases = (
        Alias(campaign=viewer.campaign, page=page, name=name, lookup=lookup(name))
        for each, page in pages
        for name in map(tidy, each.formerly)
        if lookup(name) not in taken
    )
    in_batches(steps(aliases), Alias.objects.bulk_create)
