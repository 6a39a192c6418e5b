"""The pages that rename, archive or delete a campaign, and that show or change its links."""

import segno
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from markupsafe import Markup

from rules.core.text import count
from rules.shared.seating.campaign import ArchiveCampaign, RenameCampaign
from tables.accounts.models import User
from tables.accounts.sessions import sign_out_other_devices
from tables.campaigns import access
from tables.campaigns.models import Seat, new_token
from tables.limits.progress import with_progress
from tables.lobby import seats
from tables.lobby.forms import RenameForm
from tables.pages import explaining, form_action, form_page, problems, reporting
from tables.play.live.rooms import announce
from tables.play.submitting import play_as


@form_page
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    form = RenameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with explaining(form):
            play_as(seat, RenameCampaign(form.cleaned_data["name"]))
            messages.success(request, "The campaign is renamed.")
            return redirect("manage", slug)
    context = {
        "name": request.POST.get("name", campaign.name),
        "problems": problems(form),
        "invite": access.invite_link(access.origin(request), campaign.invite),
        "others": campaign.seats.filter(removed=False).exclude(pk=seat.pk).order_by("number"),
    }
    return _render(request, "manage", seat, **context)


@form_action
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    archiving = "reopen" not in request.POST
    seat = access.my_gm_seat(request, slug)
    with reporting(request):
        if seat.campaign.archived != archiving:
            play_as(seat, ArchiveCampaign(archiving))
        messages.success(request, "The campaign is archived." if archiving else "The campaign is open again.")
    return redirect("manage", slug)


@form_action
def invitation(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    closing = "close" in request.POST
    seats.set_invite(campaign, None if closing else new_token())
    messages.success(request, "The invitation is closed." if closing else "The invitation has a new link.")
    return redirect("manage", slug)


@form_page
def my_link(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    if request.method != "POST":
        return _show_link(request, seat, mine=True)
    with reporting(request):
        with transaction.atomic():
            seats.sit(request, seats.reissue(seat))
            # Each device of a guest is a user of its own, but an account's devices all hold what it holds.
            if isinstance(request.user, User) and not request.user.is_guest:
                sign_out_other_devices(request, request.user)
                announce(seats.campaigns_of(request.user.pk))
        messages.success(request, "Your seat has a new link, and your other devices are signed out.")
    return redirect("seat_link", slug)


@form_page
def reissue(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = _other_seat(request, slug, number)
    if request.method != "POST":
        return _render(request, "reissue", seat)
    with reporting(request):
        request.session[f"reissued {seat.pk}"] = seats.reissue(seat).key
        return redirect("reissued", slug, number)
    return redirect("manage", slug)


@require_safe
@never_cache
def reissued(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Only the browser that made a link is shown it, so a GM gets into another's seat only by a move in the log."""
    seat = _other_seat(request, slug, number)
    if request.session.get(f"reissued {seat.pk}") != seat.key:
        return redirect("reissue", slug, number)
    return _show_link(request, seat, mine=False)


@with_progress
@form_page
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    if request.method != "POST":
        holds = [
            count(campaign.night, "night"),
            count(campaign.characters.count(), "character"),
            count(campaign.entries.count(), "logged move"),
        ]
        people = campaign.seats.filter(removed=False).order_by("number")
        return _render(request, "delete", seat, holds=holds, people=people)
    seats.delete(campaign)
    messages.success(request, "The campaign is deleted.")
    return redirect("home")


def _other_seat(request: HttpRequest, slug: str, number: int) -> Seat:
    gm = access.my_gm_seat(request, slug)
    return get_object_or_404(gm.campaign.seats.exclude(pk=gm.pk), number=number, removed=False)


def _show_link(request: HttpRequest, seat: Seat, mine: bool) -> HttpResponse:
    link = access.seat_link(access.origin(request), seat)
    code = segno.make(link, micro=False).svg_inline(light="#fff", omitsize=True)
    return _render(request, "seat_link", seat, mine=mine, link=link, qr=Markup(code))


def _render(request: HttpRequest, template: str, seat: Seat, **context: object) -> HttpResponse:
    context |= {"seat": seat, "campaign": seat.campaign, "game": seat.campaign.rules}
    return render(request, f"campaigns/{template}.html", context)
