"""Listing, opening and searching pages, and what the table and the GM's screen show of them."""

from collections import Counter

from django.core.exceptions import PermissionDenied
from django.db.models import Case, Count, When
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec.structs import asdict

from rules.core.words import search_words
from tables.pictures import album
from tables.play.log import load
from tables.world import backlinks, mentions, running, ties
from tables.world.models import PAGE_NAME_LIMIT, PageKind, lookup, mentionable
from tables.world.viewer import in_order
from tables.world.views.base import number, page_of, respond, typed, viewer_of

LISTED = 50
SEARCH_WORDS = 8
ON_SCREEN = 12  # scenes, and clocks


@require_safe
@never_cache
def index(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, kind, skip = viewer_of(request, slug), typed(request, "kind"), number(request, "skip")
    query, pages = typed(request, "q")[:200], viewer.headings
    for word in search_words(query)[:SEARCH_WORDS]:
        pages = pages.filter(viewer.holding(word))
    if query:
        pages = pages.order_by(Case(When(lookup__contains=lookup(query), then=0), default=1), "lookup", "pk")
    elif kind in (PageKind.THREAD, PageKind.SCENE, PageKind.CLOCK):
        # Picked up, open, closed. The order of the queue is the GM's own business.
        pages = pages.order_by("-progress", *(("position", "pk") if viewer.gm else ("lookup", "pk")))
    else:
        pages = pages.order_by("lookup", "pk")
    if query:
        kinds = dict(pages.values_list("pk", "kind"))  # in one pass, since a search reads every page
        counts, keys = Counter(kinds.values()), [pk for pk, each in kinds.items() if kind in ("", each)][skip:]
    else:
        counts = Counter(dict(pages.order_by().values_list("kind").annotate(Count("pk"))))
        keys = list((pages.filter(kind=kind) if kind else pages).values_list("pk", flat=True)[skip : skip + LISTED + 1])
    listed = in_order(viewer.headings.annotate(opening=Left("text", 140)), keys[:LISTED])
    more = skip + LISTED if keys[LISTED:] else 0
    return respond(request, viewer, "index", pages=listed, counts=counts, kind=kind, query=query, skip=skip, more=more)


@require_safe
@never_cache
def page(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = viewer_of(request, slug)
    page = page_of(viewer, key)
    figures = page.origins.order_by("pk").values_list("figures", flat=True)
    return respond(
        request,
        viewer,
        "page",
        page=page,
        figures=list(dict.fromkeys(line for lines in figures for line in lines.splitlines()))[-12:],
        aliases=viewer.aliases.filter(page=page),
        ties=ties.of(viewer, page)[: ties.TIE_LIMIT],
        twin=viewer.runs and page.hidden and viewer.pages.filter(hidden=False, lookup=page.lookup).exists(),
        accept=album.ACCEPT,
    )


@require_safe
@never_cache
def mentioned(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer, before = viewer_of(request, slug), number(request, "before")
    page = page_of(viewer, key)
    appearances, earlier = backlinks.appearances(viewer, page, before)
    pages = [] if before else backlinks.pages(viewer, page)
    return respond(request, viewer, "mentioned", page=page, pages=pages, appearances=appearances, earlier=earlier)


@require_safe
@never_cache
def versions(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """One version whole, chosen by how far back it is, and a list of the rest."""
    viewer, back = viewer_of(request, slug), number(request, "back")
    page = page_of(viewer, key)
    version = viewer.versions(page)[back : back + 1].first()
    listed = viewer.versions(page).only("at", "by", "page")[:100]
    return respond(request, viewer, "versions", page=page, version=version, versions=listed, back=back)


@require_safe
def picture(request: HttpRequest, slug: str, key: str, size: str) -> HttpResponse:
    viewer = viewer_of(request, slug)
    return album.serve(viewer.campaign.pk, page_of(viewer, key).owner, size)


@require_safe
@never_cache
def names(request: HttpRequest, slug: str) -> HttpResponse:
    """Suggestions for `q`, or else what each `name` leads to."""
    viewer = viewer_of(request, slug)
    if "q" not in request.GET:
        asked = request.GET.getlist("name")
        targets = mentions.resolve(viewer, asked)
        found = ((name, targets.get(lookup(name))) for name in asked)
        return JsonResponse(
            {
                name: asdict(target) | {"name": name if lookup(target.name) == lookup(name) else target.name}
                for name, target in found
                if target
            }
        )
    query = mentionable(typed(request, "q"))[:PAGE_NAME_LIMIT]
    fitting = mentions.suggest(viewer, query, typed(request, "kind"))
    suggested = [asdict(each) | {"name": mentionable(each.name)} for each in fitting]
    new = viewer.writes and lookup(query) and lookup(query) not in mentions.resolve(viewer, [query])
    return JsonResponse({"found": suggested, "new": query if new else "", "gm": viewer.gm, "token": get_token(request)})


@require_safe
@never_cache
def on_table(request: HttpRequest, slug: str) -> HttpResponse:
    """The same for every seat, but for a GM's buttons."""
    viewer = viewer_of(request, slug)
    shown, clocks = viewer.as_player.pages.filter(shown=True).first(), running.clocks(viewer.as_player)[:ON_SCREEN]
    queued = running.queue(viewer).count() if viewer.runs else 0
    return respond(request, viewer, "on_table", shown=shown, clocks=clocks, queued=queued)


@require_safe
@never_cache
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request, slug)
    if not viewer.gm:
        raise PermissionDenied
    game, scene = viewer.campaign.rules, running.playing(viewer).first()
    view = game.view(load.latest(viewer.campaign.pk, game).table.play, True)
    return respond(
        request,
        viewer,
        "screen",
        scene=scene,
        here=running.who_is_in(viewer, scene) if scene else [],
        queue=running.queue(viewer)[:ON_SCREEN],
        queued=running.queue(viewer).count(),
        clocks=running.clocks(viewer)[:ON_SCREEN],
        characters=game.gm_screen(view),
    )
