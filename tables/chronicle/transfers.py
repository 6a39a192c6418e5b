"""The pages by which a campaign leaves the table or arrives: the shared link, export and import."""

from threading import Lock

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rules.refusal import Refusal, found, require
from tables.accounts.guests import known_as
from tables.campaigns import access, seats
from tables.campaigns.models import Seat
from tables.campaigns.views import may_start_tables
from tables.chronicle import campaign_file, exporting, importing
from tables.chronicle.models import SharedLink
from tables.chronicle.views import download
from tables.limits import quotas

EXPORTS = quotas.Quota("exports of this campaign", 60, 60)
IMPORTS = quotas.Quota("imports from your network", 60, 60)

# An import holds its file in memory, so a worker takes one at a time. Another waits this long for its turn.
QUEUE_SECONDS = 30
_importing = Lock()


@require_POST
def share(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    if "withdraw" in request.POST:
        SharedLink.objects.filter(campaign=campaign).delete()
    else:
        SharedLink.objects.get_or_create(campaign=campaign)
    return redirect(reverse("history", args=[slug]) + "#share")


@require_safe
@never_cache
def export(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    try:
        EXPORTS.use(slug)
        content = b"".join(exporting.export(campaign, access.reader(seat)))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("manage", slug)
    return download(content, "application/json", exporting.file_name(campaign, f"night-{campaign.night}.json"))


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    if not may_start_tables(request):
        raise PermissionDenied
    try:
        seat = _restore(request)
    except Refusal as refusal:
        return render(request, "chronicle/refused.html", {"problem": str(refusal)})
    others = seat.campaign.seats.filter(removed=False).count() > 1
    advice = " Send everyone else a new link to their seat." if others else ""
    messages.success(request, f"The campaign is imported, and you have {seat.name}’s seat.{advice}")
    return redirect("manage", seat.campaign.slug)


def _restore(request: HttpRequest) -> Seat:
    upload = found(request.FILES.get("file"), "Choose a campaign file first.")
    quotas.NEW_TABLES.use(quotas.visitor(request))
    campaign_file.require_size(upload.size or 0)
    IMPORTS.use(quotas.visitor(request))
    require(_importing.acquire(timeout=QUEUE_SECONDS), "Another campaign is being imported. Try again in a minute.")
    try:
        file = campaign_file.decode(upload.read())
        return importing.restore(file, lambda seat: seats.hold(seat, known_as(request, seat.name)))
    finally:
        _importing.release()
