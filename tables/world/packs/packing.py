"""Making a pack of a campaign's World, and adding one to it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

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
from tables.world.models import PAGE_LIMIT, Alias, Page, PageTie, PageVersion, lookup, new_key
from tables.world.packs.pack_file import FORMAT, VERSION, Pack, PackedPage, PackedTie
from tables.world.ties import TIE_LIMIT
from tables.world.viewer import Viewer

Pages = list[tuple[PackedPage, Page]]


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
    Each transaction writes only what is still missing, since another worker may be adding the same pack.
    """
    campaign = viewer.campaign
    taken = {*viewer.pages.values_list("lookup", flat=True), *viewer.aliases.values_list("lookup", flat=True)}
    made = [(each, _page(viewer, each)) for each in steps(pack.pages, "Checking its pages")]
    expected = _to_add(viewer, made, set())
    wanted = {each.picture for each, page in expected if not page.picture}
    pictures = album.unpack(picture for picture in pack.pictures if picture.owner in wanted)
    new = [(each, page) for each, page in expected if not page.pk]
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
            space.require_room(campaign.pk, size)
            album.require_room(campaign.pk, [converted for _, converted in _pictured(expected, pictures)])
    added = _store(viewer, expected)
    _connect(viewer, added, taken)

    def keep(some: list[tuple[Page, album.Converted]]) -> None:
        for page, converted in some:
            viewer.pages.filter(pk=page.pk).update(picture=album.keep(campaign.pk, page.owner, converted).version)

    in_batches(_pictured(added, pictures), keep)
    versions = [
        PageVersion(page=p, by=viewer.actor.name, public=not p.hidden, name=p.name, text=p.text, secret=p.secret)
        for _, p in steps(added)
    ]
    _create_missing(viewer, steps(versions, "Finishing"), (), lambda one: len(one.text + one.secret))
    if not all(page.hidden for page in pack.pages):
        with suppress(Refusal):  # The pages are saved, and are seen at the next look.
            running.play(viewer, ChangeWorld())
    return len(added), len(made) - len(added)


def _page(viewer: Viewer, packed: PackedPage) -> Page:
    """Without its key. A loop that asks the system for random bytes lets no other thread have the interpreter."""
    name = one_line(tidy(packed.name))
    require(lookup(name), "A page in this pack has no name.")
    page = Page(campaign=viewer.campaign, key="", author=viewer.actor.seat, locked=True, kind=packed.kind, name=name)
    page.text, page.secret, page.hidden = tidy(packed.text), tidy(packed.secret), packed.hidden
    page.segments = packed.segments
    return page.indexed()


def _to_add(viewer: Viewer, made: Pages, own: set[int]) -> Pages:
    """Those whose names are free of all but `own` pages, and in the places of others, stored twins to be finished."""
    names = [page.lookup for _, page in made]
    namesakes = viewer.pages.filter(lookup__in=names)
    taken = {name for pk, name in namesakes.values_list("pk", "lookup") if pk not in own}
    begun = namesakes.filter(versions=None).exclude(author=0) if taken else ()
    twins = {_likeness(page): page for page in steps(begun) if page.pk not in own}
    taken.update(viewer.aliases.filter(lookup__in=names).values_list("lookup", flat=True))
    found = ((each, twins.pop(_likeness(page), page)) for each, page in steps(made))
    return [(each, page) for each, page in found if page.pk or page.lookup not in taken]


def _likeness(page: Page) -> tuple[object, ...]:
    """More than its name, or an open page could be given the ties and picture of a hidden namesake."""
    return page.name, page.hidden, page.text, page.secret


def _pictured(pages: Pages, pictures: dict[str, album.Converted]) -> list[tuple[Page, album.Converted]]:
    return [(page, pictures[each.picture]) for each, page in pages if each.picture in pictures and not page.picture]


def _size(packed: PackedPage, page: Page) -> int:
    rows = 2 + len(packed.ties) + len(packed.formerly)
    return rows * editing.ROW_SIZE + 2 * len(f"{page.name}{page.text}{page.secret}".encode())


def _store(viewer: Viewer, expected: Pages) -> Pages:
    """Returns those that are stored and unfinished, whoever stored them."""
    added = [(each, page) for each, page in expected if page.pk]
    own, new = {page.pk for _, page in added}, [(each, page) for each, page in expected if not page.pk]
    for position, (_, page) in enumerate(new, editing.end_of_queue(viewer)):
        page.position = position

    def write(some: Pages) -> None:
        with editing.changing(viewer.campaign):
            adding = _to_add(viewer, some, own)
            missing = [page for _, page in adding if not page.pk]
            space.charge(viewer.campaign.pk, sum(_size(each, page) for each, page in adding if not page.pk))
            for page in missing:
                page.key = new_key()
            Page.objects.bulk_create(missing)
        added.extend(adding)
        own.update(page.pk for _, page in adding)

    in_batches(steps(new, "Adding them"), write, lambda pair: 2 * len(pair[1].text + pair[1].secret))
    return added


def _connect(viewer: Viewer, pages: Pages, taken: set[str]) -> None:
    """Makes the ties and former names that these pages lack."""
    # Of two namesakes a tie takes the hidden one, and to a page from before it is secret: the pack may mean a secret.
    named = dict(viewer.pages.order_by("hidden").values_list("lookup", "pk"))
    added = {page.pk for _, page in pages}
    ties = (
        PageTie(page=page, other_id=other, label=one_line(tidy(tie.label)), secret=tie.secret or other not in added)
        for each, page in pages
        for tie in each.ties
        if (other := named.get(lookup(tidy(tie.to)))) and other != page.pk
    )
    _create_missing(viewer, steps(ties), ("other_id", "label"))
    aliases = (
        Alias(campaign=viewer.campaign, page=page, name=name, lookup=lookup(name))
        for each, page in pages
        for name in map(tidy, each.formerly)
        if lookup(name) not in taken
    )
    _create_missing(viewer, steps(aliases), ("lookup",))


def _create_missing(
    viewer: Viewer, rows: Iterable[Any], fields: tuple[str, ...], size_of: Callable[[Any], int] = lambda row: 0
) -> None:
    """Store each row unless its page has one already that is the same in these fields."""
    key = ("page_id", *fields)

    def write(some: list[Any]) -> None:
        stored = type(some[0]).objects
        with editing.changing(viewer.campaign):
            had = set(stored.filter(page__in={row.page_id for row in some}).values_list(*key))
            stored.bulk_create(row for row in some if tuple(getattr(row, field) for field in key) not in had)

    in_batches(rows, write, size_of)
