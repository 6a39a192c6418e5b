"""The forms of a character's profile, and its portrait."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from rules.core.refusal import Refusal, require
from rules.core.table import Actor
from rules.core.text import DOCUMENT_LIMIT, NAME_LIMIT, one_line, tidy
from rules.shared.profiles import NOTES
from rules.shared.writing.edits import Edit
from tables.campaigns import access
from tables.campaigns.models import Campaign
from tables.characters.models import Character
from tables.drafts import confirming_draft
from tables.pages import form_action, form_page, reporting
from tables.pictures import album
from tables.pictures.uploads import posted_picture
from tables.profiles import editing, leftovers, reading

MERGED = "This was changed elsewhere while you wrote. Both changes are kept, so check that they read well."


@form_action
def profile(request: HttpRequest, slug: str, which: int) -> HttpResponse:
    character, reader = _to_edit(request, slug, which)
    try:
        edits = _edits(request, {question.key: question.label for question in character.campaign.rules.questions})
        pronouns = _edits(request, {"pronouns": "Pronouns"}, NAME_LIMIT).get("pronouns")
        saved = editing.write(character, reading.EVERYONE, edits)
        if pronouns and (typed := one_line(pronouns.typed)) != character.pronouns:
            edits["pronouns"] = Edit(pronouns.base, typed)
            saved["pronouns"] = editing.set_pronouns(character, edits["pronouns"])
    except Refusal as refusal:
        return _refused(request, character, reader, refusal, private=False)
    return _saved(request, character, edits, saved, "The profile is saved.")


@form_action
def private_notes(request: HttpRequest, slug: str, which: int) -> HttpResponse:
    character, reader = _character(request, slug, which)
    if reading.shown(character, reader).notes is None:
        raise PermissionDenied
    try:
        edits = _edits(request, {NOTES: "Private notes"})
        saved = editing.write(character, reader.seat, edits)
    except Refusal as refusal:
        return _refused(request, character, reader, refusal, private=True)
    return _saved(request, character, edits, saved, "Your notes are saved.")


@form_action
def set_portrait(request: HttpRequest, slug: str, which: int) -> HttpResponse:
    character, _ = _to_edit(request, slug, which)
    with reporting(request):
        if "remove" in request.POST:
            editing.remove_portrait(character, request.POST["remove"])
        else:
            editing.set_portrait(character, posted_picture(request))
    return redirect(_page(character))


@form_page
def undone(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    campaign, left = seat.campaign, leftovers.of(seat.campaign, access.reader(seat))
    if request.method != "POST":
        return render(request, "profiles/undone.html", {"left": left, "campaign": campaign, "game": campaign.rules})
    with reporting(request):
        for each in left:
            if str(each.made) == request.POST.get("made"):
                leftovers.delete(campaign, each)
    return redirect(request.path)


@require_safe
def portrait(request: HttpRequest, which: int, size: str, slug: str = "", token: str = "") -> HttpResponse:
    """For a seat, or for whoever has the history's read-only link."""
    campaign = access.my_seat(request, slug).campaign if slug else get_object_or_404(Campaign, shared_link__token=token)
    if not get_object_or_404(campaign.characters, number=which).portrait:
        raise Http404
    return album.serve(campaign.pk, editing.portrait_owner(which), size)


def _character(request: HttpRequest, slug: str, which: int) -> tuple[Character, Actor]:
    seat = access.my_seat(request, slug)
    return get_object_or_404(seat.campaign.characters, number=which), access.reader(seat)


def _to_edit(request: HttpRequest, slug: str, which: int) -> tuple[Character, Actor]:
    character, reader = _character(request, slug, which)
    if not reading.may_edit(character, reader):
        raise PermissionDenied
    return character, reader


def _edits(request: HttpRequest, labels: dict[str, str], limit: int = DOCUMENT_LIMIT) -> dict[str, Edit]:
    """Of the fields that were changed, by name."""
    edits = {}
    for name, label in labels.items():
        base = tidy(request.POST.get(f"{name}_base", ""))
        typed = tidy(request.POST.get(name, base))
        if typed != base:
            require(len(typed) <= limit, f"{label} can be up to {limit:,} characters, and that is {len(typed):,}.")
            edits[name] = Edit(base[:DOCUMENT_LIMIT], typed)
    return edits


def _saved(
    request: HttpRequest, character: Character, edits: dict[str, Edit], saved: dict[str, str], notice: str
) -> HttpResponse:
    merged = any(saved.get(key, "") != edit.typed for key, edit in edits.items())
    messages.success(request, f"{notice} {MERGED}" if merged else notice)
    return redirect(confirming_draft(request, _page(character)))


def _refused(request: HttpRequest, character: Character, reader: Actor, why: Refusal, private: bool) -> HttpResponse:
    context = {"shown": reading.shown(character, reader), "problem": str(why), "private": private}
    return render(
        request, "profiles/refused.html", context | {"game": character.campaign.rules, "back": _page(character)}
    )


def _page(character: Character) -> str:
    return reverse("history_character", args=[character.campaign.slug, character.number])
