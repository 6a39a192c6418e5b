"""The pages that export and import a campaign file."""

from threading import Lock

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rules.core.refusal import Refusal, found
from rules.core.table import Role
from tables.campaigns import access
from tables.campaigns.models import Seat
from tables.limits import quotas
from tables.limits.long_work import draining, joined, one_at_a_time
from tables.limits.progress import with_progress
from tables.lobby import seats
from tables.pages import download, form_page, may_start_tables, reporting
from tables.transfers import campaign_file, exporting, importing
from tables.transfers.uploads import in_memory

EXPORTS = quotas.Quota("exports of this campaign", 60, 60)
IMPORTS = quotas.Quota("imports from your network", 60, 60)

# An import holds its file in memory, so a worker takes one at a time. Another waits this long for its turn.
QUEUE_SECONDS = 30
_importing = Lock()

UNSEATED = "imported"  # the session's key


@require_safe
@never_cache
@with_progress
def export(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    campaign = seat.campaign
    with reporting(request):
        EXPORTS.use(slug)
        content = joined(exporting.export(campaign, access.reader(seat)))
        return download(content, "application/json", campaign.file_name(f"night-{campaign.night}.json"))
    return redirect("manage", slug)


@with_progress
@form_page
def import_campaign(request: HttpRequest) -> HttpResponse:
    """Takes the file. If it has several GMs, the session remembers the campaign while the importer chooses a seat."""
    if request.method != "POST" or "seat" in request.POST:
        return _choose_seat(request)
    if not may_start_tables(request):
        raise PermissionDenied
    try:
        seat = _restore(request)
    except Refusal as refusal:
        status = 429 if isinstance(refusal, quotas.TooMany) else 200
        return render(request, "transfers/refused.html", {"problem": str(refusal)}, status=status)
    if _gms(seat.campaign.slug).count() == 1:
        return _welcome(request, seat)
    request.session[UNSEATED] = seat.campaign.slug
    return redirect("import")


def _restore(request: HttpRequest) -> Seat:
    def seat_only_gm(seat: Seat) -> None:
        if _gms(seat.campaign.slug).count() == 1:
            seats.sit(request, seat)

    upload = found(request.FILES.get("file"), "Choose a campaign file first.")
    IMPORTS.use(quotas.visitor(request))
    with one_at_a_time(_importing, QUEUE_SECONDS, "Another campaign is being imported. Try again in a minute."):
        file = campaign_file.read(in_memory(request, upload))
        seat = importing.restore(file, lambda: quotas.NEW_TABLES.use(quotas.visitor(request)), seat_only_gm)
        for _ in draining(file.entries):  # to free them in steps
            pass
        return seat


def _choose_seat(request: HttpRequest) -> HttpResponse:
    gms = _gms(request.session.get(UNSEATED, ""))
    if not gms:
        return redirect("home")
    if seat := next((gm for gm in gms if str(gm.number) == request.POST.get("seat")), None):
        del request.session[UNSEATED]
        seats.sit(request, seat)
        return _welcome(request, seat)
    return render(request, "transfers/choose_seat.html", {"campaign": gms[0].campaign, "gms": gms})


def _gms(slug: str) -> QuerySet[Seat]:
    return Seat.objects.filter(campaign__slug=slug, role=Role.GM, removed=False).order_by("number")


def _welcome(request: HttpRequest, seat: Seat) -> HttpResponse:
    others = seat.campaign.seats.filter(removed=False).count() > 1
    advice = " Send everyone else a new link to their seat." if others else ""
    messages.success(request, f"The campaign is imported, and you have {seat.name}’s seat.{advice}")
    return redirect("manage", seat.campaign.slug)
