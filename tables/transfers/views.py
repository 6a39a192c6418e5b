"""The pages by which a campaign leaves as a file, or arrives as one."""

from threading import Lock

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal, found, require
from tables.campaigns import access, seats
from tables.campaigns.models import Seat
from tables.limits import quotas
from tables.pages import download, may_start_tables, reporting
from tables.transfers import campaign_file, exporting, importing

EXPORTS = quotas.Quota("exports of this campaign", 60, 60)
IMPORTS = quotas.Quota("imports from your network", 60, 60)

# An import holds its file in memory, so a worker takes one at a time. Another waits this long for its turn.
QUEUE_SECONDS = 30
_importing = Lock()


@require_safe
@never_cache
def export(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    with reporting(request):
        EXPORTS.use(slug)
        content = b"".join(exporting.export(campaign, access.reader(seat)))
        return download(content, "application/json", campaign.file_name(f"night-{campaign.night}.json"))
    return redirect("manage", slug)


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    if not may_start_tables(request):
        raise PermissionDenied
    try:
        seat = _restore(request)
    except Refusal as refusal:
        status = 429 if isinstance(refusal, quotas.TooMany) else 200
        return render(request, "transfers/refused.html", {"problem": str(refusal)}, status=status)
    others = seat.campaign.seats.filter(removed=False).count() > 1
    advice = " Send everyone else a new link to their seat." if others else ""
    messages.success(request, f"The campaign is imported, and you have {seat.name}’s seat.{advice}")
    return redirect("manage", seat.campaign.slug)


def _restore(request: HttpRequest) -> Seat:
    upload = found(request.FILES.get("file"), "Choose a campaign file first.")
    campaign_file.require_size(upload.size or 0)
    IMPORTS.use(quotas.visitor(request))
    require(_importing.acquire(timeout=QUEUE_SECONDS), "Another campaign is being imported. Try again in a minute.")
    try:
        file = campaign_file.decode(upload.read())
        return importing.restore(
            file,
            admit=lambda: quotas.NEW_TABLES.use(quotas.visitor(request)),
            hand_over=lambda seat: seats.sit(request, seat),
        )
    finally:
        _importing.release()
