"""Ties between pages, and how the relationship web draws them."""

from django.db.models import Q, QuerySet
from msgspec import Struct

from rules.core.refusal import require
from rules.core.text import NAME_LIMIT, one_line
from tables.campaigns import space
from tables.world.editing import ROW_SIZE
from tables.world.models import Page, PageTie
from tables.world.viewer import Viewer, in_order

TIE_LIMIT = 100  # of one page
DRAWN = 60  # the latest ties
ROW, REACH = 28, 110  # the height of a name, and the width of the widest arc


class Arc(Struct, frozen=True):
    tie: PageTie
    top: int
    bottom: int
    reach: int


class Web(Struct, frozen=True):
    """Names in a column, joined by arcs at their side, so that no line crosses a label."""

    rows: dict[Page, int]
    arcs: list[Arc]
    height: int
    total: int


def of(viewer: Viewer, page: Page) -> QuerySet[PageTie]:
    return viewer.ties.filter(Q(page=page) | Q(other=page))


def tie(viewer: Viewer, page: Page, other: Page, label: str, secret: bool) -> None:
    label = one_line(label) or "is tied to"
    require(page != other, "Choose another page to tie it to.")
    require(len(label) <= NAME_LIMIT, f"Say how they are tied in up to {NAME_LIMIT} characters.")
    room = all(of(viewer, end).count() < TIE_LIMIT for end in (page, other))
    require(room, f"A page can have {TIE_LIMIT} ties. Remove one first.")
    _, new = PageTie.objects.get_or_create(page=page, other=other, label=label, secret=secret and viewer.gm)
    if new:
        space.spend(page.campaign_id, ROW_SIZE)
    Page.objects.filter(pk__in=(page.pk, other.pk)).update(untouched=False)


def web(viewer: Viewer) -> Web:
    """Empty for a reader with no seat, who is shown nothing of the World."""
    keys = list(viewer.ties.values_list("pk", flat=True)) if viewer.actor.seat else []
    latest = in_order(viewer.ties, keys[-DRAWN:])
    order: list[Page] = []
    for each in latest:
        if each.page not in order:
            order.insert(order.index(each.other) + 1 if each.other in order else len(order), each.page)
        if each.other not in order:
            order.insert(order.index(each.page) + 1, each.other)
    rows = {page: ROW * place + ROW // 2 for place, page in enumerate(order)}
    spans = [sorted((rows[each.page], rows[each.other])) for each in latest]
    arcs = [Arc(each, a, b, min(REACH, 8 + (b - a) // 3)) for each, (a, b) in zip(latest, spans, strict=True)]
    return Web(rows, arcs, ROW * len(rows), len(keys))
