"""What the World's views share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from rules.core.refusal import Refusal, require
from rules.core.story import Line
from rules.core.text import one_line, tidy
from rules.shared.writing.world import ChangeWorld
from tables.campaigns import access
from tables.limits import pace
from tables.pages import whole_number
from tables.world import mentions, running, ties
from tables.world.linking import render_linked
from tables.world.models import Page, PageKind, thread_key, thread_numbers
from tables.world.viewer import Viewer

_SIGNS = re.compile(r"@\[|[\]*_`]|^[-#> ]+", re.MULTILINE)


def viewer_of(request: HttpRequest, slug: str) -> Viewer:
    seat = access.my_seat(request, slug)
    return Viewer(seat.campaign, access.reader(seat), seat.is_gm and request.GET.get("as") == "player")


def page_of(viewer: Viewer, key: str) -> Page:
    return get_object_or_404(viewer.pages, key=key)


def typed(request: HttpRequest, name: str) -> str:
    return tidy((request.POST if request.method == "POST" else request.GET).get(name, ""))


def number(request: HttpRequest, name: str) -> int:
    return whole_number(typed(request, name) or "0")


def respond(request: HttpRequest, viewer: Viewer, template: str, status: int = 200, **context: Any) -> HttpResponse:
    follow = mentions.follower(viewer)
    context |= {
        "viewer": viewer,
        "PageKind": PageKind,
        "draft_prefix": f"{viewer.campaign.slug} {viewer.actor.seat} world ",
        "written": mentions.markdown,
        "plain": lambda opening: _plain(follow(Line(opening)).text),
        "layout": "world/sheet.html" if "X-Side-Sheet" in request.headers else "world/whole.html",
    }
    return render_linked(request, viewer, f"world/{template}.html", context, status)


def _plain(opening: str) -> str:
    """The first words of a page, without Markdown's signs."""
    return one_line(_SIGNS.sub("", opening))


@contextmanager
def telling_the_table(viewer: Viewer, *pages: Page) -> Iterator[None]:
    """Tells open tables if what players can see of these pages has changed. Of anything else they learn nothing."""
    require(
        pace.MOVES.allows((viewer.campaign.pk, viewer.actor.seat)), "That is too many changes at once. Wait a moment."
    )
    player, keys = viewer.as_player, [page.key for page in pages]
    before, threads = _seen(player, keys), {n for page in pages if page.pk for n in running.threads_of(page)}
    yield
    kept = viewer.campaign.origin_set.filter(key__in=map(thread_key, threads)).exclude(page=None)
    dropped = threads.difference(thread_numbers(kept.values_list("key", flat=True)))
    if dropped or _seen(player, keys) != before:
        with suppress(Refusal):  # The change is saved, and is seen at the next look.
            running.play(viewer, ChangeWorld(tuple(sorted(dropped))))


def _seen(player: Viewer, keys: list[str]) -> list[object]:
    columns = ("kind", "name", "text", "locked", "progress", "segments", "filled", "shown", "picture")
    return [
        ([getattr(page, column) for column in columns], list(ties.of(player, page).values_list("pk")))
        for page in player.pages.filter(key__in=keys).order_by("pk")
    ]
