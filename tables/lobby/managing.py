"""The pages that rename, archive or delete a campaign, and that show or change its links."""

import segno
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from markupsafe import Markup

from rules.shared.seating.campaign import ArchiveCampaign, RenameCampaign
from tables.campaigns import access
from tables.campaigns.models import Campaign, Seat, new_token
from tables.lobby import seats
from tables.lobby.forms import RenameForm
from tables.pages import explaining, form_action, form_page, problems, reporting
from tables.play.live.rooms import announce


@form_page
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    form = RenameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with explaining(form):
            seats.play_as(seat, RenameCampaign(form.cleaned_data["name"]))
            messages.success(request, "The campaign is renamed.")
            return redirect("manage", slug)
    context = {
        "name": request.POST.get("name", campaign.name),
        "problems": problems(form),
        "campaign": campaign,
        "game": campaign.rules,
        "invite": access.invite_link(access.origin(request), campaign.invite),
        "others": campaign.seats.filter(removed=False).exclude(pk=seat.pk).order_by("number"),
    }
    return render(request, "campaigns/manage.html", context)


@form_action
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    archiving = "reopen" not in request.POST
    seat = access.my_gm_seat(request, slug)
    with reporting(request):
        if seat.campaign.archived != archiving:
            seats.play_as(seat, ArchiveCampaign(archiving))
        messages.success(request, "The campaign is archived." if archiving else "The campaign is open again.")
    return redirect("manage", slug)


@form_action
def invitation(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    closing = "close" in request.POST
    Campaign.objects.filter(pk=campaign.pk).update(invite=None if closing else new_token())
    announce([campaign.pk])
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
        messages.success(request, "Your seat has a new link, and your other devices have lost it.")
    return redirect("seat_link", slug)


@form_action
def reissue(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The link is shown this once, so a GM can get into another's seat only by a move that the table sees."""
    gm = access.my_gm_seat(request, slug)
    seat = get_object_or_404(gm.campaign.seats.exclude(pk=gm.pk), number=number, removed=False)
    with reporting(request):
        return _show_link(request, seats.reissue(seat), mine=False)
    return redirect("manage", slug)


@form_page
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    if request.method != "POST":
        return render(request, "campaigns/delete.html", {"campaign": campaign, "game": campaign.rules})
    seats.delete(campaign)
    messages.success(request, "The campaign is deleted.")
    return redirect("home")


def _show_link(request: HttpRequest, seat: Seat, mine: bool) -> HttpResponse:
    link = access.seat_link(access.origin(request), seat)
    code = segno.make(link, micro=False).svg_inline(light="#fff", omitsize=True)
    context = {
        "campaign": seat.campaign,
        "game": seat.campaign.rules,
        "seat": seat,
        "mine": mine,
        "link": link,
        "qr": Markup(code),
    }
    return render(request, "campaigns/seat_link.html", context)
