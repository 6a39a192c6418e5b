"""The form that makes or edits a page. Whatever goes wrong, it comes back with what was typed."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.core.refusal import Refusal, found, require
from rules.core.table import Role
from tables.drafts import confirming_draft
from tables.pages import form_action, form_page, reporting
from tables.pictures import album
from tables.pictures.uploads import posted_picture
from tables.play.log.overwriting import empty_write_ahead_log
from tables.world import editing
from tables.world.editing import Words
from tables.world.models import SEGMENTS, Page, PageKind, lookup
from tables.world.viewer import Viewer
from tables.world.views.base import page_of, respond, telling_the_table, typed, viewer_of

GONE = "That page has gone, or can no longer be edited. You can save what you wrote as a new one."


@form_page
def new(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = _writer(request, slug)
    page, words = Page(kind=PageKind.PERSON, hidden=viewer.gm, locked=viewer.gm), _words(request)
    _take_settings(request, viewer, page)
    if request.method != "POST":
        return _form(request, viewer, page, words, words)
    page.hidden = viewer.gm and "hidden" in request.POST
    same = viewer.pages.filter(author=viewer.actor.seat, kind=page.kind, hidden=page.hidden, lookup=lookup(words.name))
    for made in same.filter(name=words.name, text=words.text):
        if not viewer.gm or made.secret == words.secret:  # The form was sent twice.
            return _saved(request, viewer, made)
    try:
        with telling_the_table(viewer, page), editing.changing(viewer.campaign):
            editing.create(viewer, page, words)
    except Refusal as refusal:
        page.pk = None
        return _form(request, viewer, page, words, _words(request, "_base"), refusal)
    return _saved(request, viewer, page)


@form_page
def edit(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = _writer(request, slug)
    current, words, base = viewer.pages.filter(key=key).first(), _words(request), _words(request, "_base")
    if not (current and viewer.may_edit(current)):  # The browser may hold a draft of it.
        gone = Page(key=key, kind=PageKind.NOTE, hidden=viewer.gm)
        return _form(request, viewer, gone, words, Words(), Refusal(GONE))
    if request.method != "POST":
        saved = Words(current.name, current.text, current.secret if viewer.gm else "")
        return _form(request, viewer, current, saved, saved)
    try:
        with telling_the_table(viewer, current), editing.changing(viewer.campaign):
            page = found(viewer.pages.filter(key=key).first(), GONE)
            require(viewer.may_edit(page), GONE)
            _take_settings(request, viewer, page)
            news = editing.edit(viewer, page, words, base)
    except Refusal as refusal:
        return _form(request, viewer, current, words, base, refusal)
    for each in news:
        messages.info(request, each)
    return _saved(request, viewer, page)


@form_action
def set_picture(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = _writer(request, slug)
    page = page_of(viewer, key)
    if not viewer.may_edit(page):
        raise PermissionDenied
    with reporting(request), telling_the_table(viewer, page):
        converted = None if "remove" in request.POST else posted_picture(request)
        with editing.changing(viewer.campaign):
            album.remove(page.campaign_id, page.owner)
            version = album.keep(page.campaign_id, page.owner, converted).version if converted else ""
            require(viewer.pages.filter(pk=page.pk).update(picture=version, untouched=False), "That page has gone.")
            if page.picture:
                transaction.on_commit(empty_write_ahead_log, robust=True)
    return redirect(viewer.link(page))


def _writer(request: HttpRequest, slug: str) -> Viewer:
    """An archived campaign refuses the save and not the form, which keeps what was typed."""
    viewer = viewer_of(request, slug)
    if viewer.previewing or viewer.actor.role is Role.SPECTATOR:
        raise PermissionDenied
    return viewer


def _words(request: HttpRequest, ending: str = "") -> Words:
    return Words(*(typed(request, field + ending) for field in Words.__struct_fields__))


def _take_settings(request: HttpRequest, viewer: Viewer, page: Page) -> None:
    """Only a GM makes scenes and clocks, or makes anything else of one."""

    def chosen(name: str) -> bool:
        """A setting that was left as it was must not undo someone else's change to it."""
        return not page.pk or typed(request, name) != request.POST.get(f"{name}_base")

    kind, was = typed(request, "kind"), page.kind
    allowed = viewer.gm or {kind, was}.isdisjoint((PageKind.SCENE, PageKind.CLOCK))
    if chosen("kind") and kind in PageKind.values and allowed:
        page.kind = kind
    if chosen("segments") and viewer.gm and (segments := typed(request, "segments")) in map(str, SEGMENTS):
        page.segments, page.filled = int(segments), min(page.filled, int(segments))
    if chosen("shared") and request.method == "POST" and (not page.pk or viewer.owns(page)):
        page.locked = "shared" not in request.POST


def _form(
    request: HttpRequest, viewer: Viewer, page: Page, words: Words, base: Words, refusal: Refusal | None = None
) -> HttpResponse:
    context: dict[str, Any] = {"page": page, "words": words, "base": base, "refusal": refusal, "SEGMENTS": SEGMENTS}
    # Names the draft that the browser keeps, which must not change when the form comes back refused.
    about = typed(request, "about") or (page.key if page.pk or refusal else f"new {words.name}")
    return respond(request, viewer, "form", about=about, **context)


def _saved(request: HttpRequest, viewer: Viewer, page: Page) -> HttpResponse:
    return redirect(confirming_draft(request, viewer.link(page)))
