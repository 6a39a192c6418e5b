"""The buttons on a page. Each sends its name as `do`, and says outright what it wants, so a repeat is harmless."""

from collections.abc import Callable
from typing import cast, get_args

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.core.refusal import STALE, found, require
from rules.core.table import Progress
from tables.pages import form_action, reporting
from tables.world import editing, mentions, running, ties
from tables.world.editing import Words
from tables.world.models import Page, PageKind, lookup
from tables.world.viewer import Viewer
from tables.world.views.base import page_of, telling_the_table, typed, viewer_of

_ALLOWED: dict[str, Callable[[Viewer, Page], bool]] = {
    **dict.fromkeys(
        ("reveal", "hide", "show", "put-away", "start", "take-back", "earlier", "fill", "merge"),
        lambda viewer, _: viewer.runs,
    ),
    **dict.fromkeys(("tie", "untie", "restore", "drop-name"), Viewer.may_edit),
    "progress": lambda viewer, page: viewer.runs or (page.kind == PageKind.THREAD and viewer.may_edit(page)),
    "delete": Viewer.owns,
}


@form_action
def act(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = viewer_of(request, slug)
    page = page_of(viewer, key)
    action, _, argument = typed(request, "do").partition(" ")
    if not _ALLOWED.get(action, Viewer.may_edit)(viewer, page):
        raise PermissionDenied
    back = viewer.link("screen/") if "screen" in request.POST else viewer.link(page)
    with reporting(request):
        others = [_named(viewer, page, typed(request, "other"))] if action in ("tie", "merge") else []
        with telling_the_table(viewer, page, *others):
            if action == "start":
                running.start(viewer, page)
            elif action == "take-back":
                running.take_back(viewer, page)
            elif action == "progress":
                require(argument in get_args(Progress), STALE)
                running.progress(viewer, page, cast(Progress, argument))
            else:
                with editing.changing(viewer.campaign):
                    fresh = [found(viewer.pages.filter(pk=each.pk).first(), STALE) for each in (page, *others)]
                    back = _change(request, viewer, action, argument, fresh[0], fresh[-1]) or back
    return redirect(back)


def _named(viewer: Viewer, page: Page, name: str) -> Page:
    folded = lookup(name.removeprefix("@").strip("[]"))
    namesake = viewer.headings.filter(lookup=folded).exclude(pk=page.pk).order_by("hidden", "pk").first()
    other = namesake or mentions.pages_named(viewer, [folded]).get(folded)
    return found(other, "No page has that name. Choose one of the suggestions.")


def _change(request: HttpRequest, viewer: Viewer, action: str, argument: str, page: Page, other: Page) -> str | None:
    """Returns where to go next, if the page has gone."""
    match action:
        case "reveal":
            editing.reveal(viewer, page)
        case "hide":
            editing.hide(page)
        case "show":
            running.show(viewer, page)
        case "put-away":
            viewer.pages.filter(pk=page.pk).update(shown=False)
        case "earlier":
            running.move_up(viewer, page)
        case "fill":
            require(argument in map(str, range(page.segments + 1)), STALE)
            viewer.pages.filter(pk=page.pk).update(filled=int(argument))
        case "tie":
            ties.tie(viewer, page, other, typed(request, "label"), "secret" in request.POST)
        case "untie":
            start, end, secret, label = [*argument.split(" ", 3), "", "", ""][:4]
            tie = ties.of(viewer, page).filter(page__key=start, other__key=end, secret=secret == "1", label=label)
            editing.untie(page, tie)
        case "drop-name":
            editing.drop_name(viewer, page, argument)
        case "restore":
            chosen = (each for each in viewer.versions(page) if each.at.isoformat() == argument)
            version = found(next(chosen, None), "That version is no longer kept.")
            editing.write(viewer, page, Words(version.name, version.text, version.secret))
        case "merge":
            editing.absorb(viewer, other, page)
            return viewer.link(other)
        case "delete":
            editing.delete(viewer, page)
            return viewer.link()
    return None
