"""Making a pack of a campaign's World, and adding one to it."""

from collections import defaultdict

from django.db import transaction

from rules.core.refusal import Refusal, require
from rules.core.text import NAME_LIMIT, PROSE_LIMIT, one_line, shortened, tidy
from rules.engine.referee import NO_CHANGE
from rules.kit.roll_tables.packing import AddTables, packed
from rules.shared.writing.captions import Part, WriteCaption
from rules.shared.writing.world import ChangeWorld
from tables.campaigns import space
from tables.pictures import album
from tables.play.log import load
from tables.world import editing, running
from tables.world.models import BATCH, PAGE_LIMIT, Alias, Page, Tie, Version, lookup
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
        for page in viewer.pages.order_by("position", "pk")
    ]
    tables = packed(campaign.rules, load.latest(campaign.pk, campaign.rules).table)
    pictures = list(album.packed(campaign.pk, {page.picture for page in pages}))
    return Pack(
        FORMAT, VERSION, shortened(campaign.name, NAME_LIMIT), shortened(premise, PROSE_LIMIT), tables, pages, pictures
    )


def add(viewer: Viewer, pack: Pack) -> tuple[int, int]:
    """All of it or none. Returns how many pages were added, and how many were not because their names are taken."""
    wanted = {page.picture for page in pack.pages}
    pictures = album.unpack(picture for picture in pack.pictures if picture.owner in wanted)
    made = [(each, _page(viewer, each)) for each in pack.pages]
    with transaction.atomic():
        if pack.tables:
            try:
                running.play(viewer, AddTables(pack.tables))
            except Refusal as refusal:
                require(str(refusal) == NO_CHANGE, str(refusal))
        if premise := tidy(pack.premise):
            running.play(viewer, WriteCaption(Part.PREMISE, premise))
        if not all(page.hidden for page in pack.pages):
            running.play(viewer, ChangeWorld())
        with editing.changing(viewer.campaign):
            taken = {*viewer.pages.values_list("lookup", flat=True), *viewer.aliases.values_list("lookup", flat=True)}
            new = [(each, page) for each, page in made if page.lookup not in taken]
            _store(viewer, new, taken)
            for each, page in new:
                if converted := pictures.get(each.picture):
                    page.picture = album.keep(viewer.campaign.pk, page.owner, converted).version
                    page.save()
    return len(new), len(made) - len(new)


def _page(viewer: Viewer, packed: PackedPage) -> Page:
    name = one_line(tidy(packed.name))
    require(lookup(name), "A page in this pack has no name.")
    page = Page(campaign=viewer.campaign, author=viewer.actor.seat, locked=True, kind=packed.kind, name=name)
    page.text, page.secret, page.hidden = tidy(packed.text), tidy(packed.secret), packed.hidden
    page.segments = packed.segments
    return page.indexed()


def _store(viewer: Viewer, new: list[tuple[PackedPage, Page]], taken: set[str]) -> None:
    pages = [page for _, page in new]
    require(viewer.pages.count() + len(pages) <= PAGE_LIMIT, f"A World holds at most {PAGE_LIMIT:,} pages.")
    rows = sum(2 + len(each.ties) + len(each.formerly) for each, _ in new)
    words = sum(len(f"{page.name}{page.text}{page.secret}".encode()) for page in pages)
    space.spend(viewer.campaign.pk, rows * editing.ROW_SIZE + 2 * words)
    for position, page in enumerate(pages, editing.end_of_queue(viewer)):
        page.position = position
    Page.objects.bulk_create(pages, BATCH)
    by = viewer.actor.name
    versions = (Version(page=p, by=by, public=not p.hidden, name=p.name, text=p.text, secret=p.secret) for p in pages)
    Version.objects.bulk_create(versions, BATCH)
    # Of two namesakes a tie takes the hidden one, and to a page from before it is secret: the pack may mean a secret.
    named = dict(viewer.pages.order_by("hidden").values_list("lookup", "pk"))
    added = {page.pk for page in pages}
    ties = (
        Tie(page=page, other_id=other, label=one_line(tidy(tie.label)), secret=tie.secret or other not in added)
        for each, page in new
        for tie in each.ties
        if (other := named.get(lookup(tidy(tie.to)))) and other != page.pk
    )
    Tie.objects.bulk_create(ties, BATCH)
    aliases = (
        Alias(campaign=viewer.campaign, page=page, name=name, lookup=lookup(name))
        for each, page in new
        for name in map(tidy, each.formerly)
        if lookup(name) not in taken
    )
    Alias.objects.bulk_create(aliases, BATCH)
