"""“That's me”, from the side of the browser that asks."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rules.shared.together.claims import ClaimSeat, standing
from tables.campaigns.models import Campaign, new_token
from tables.limits import quotas
from tables.lobby import seats
from tables.play.log import load
from tables.play.log.commit import from_server
from tables.play.submitting import play

CLAIMS = quotas.Quota("requests for a seat at this table", 20, 60)


@transaction.atomic
def ask(request: HttpRequest, campaign: Campaign, name: str) -> None:
    CLAIMS.use(f"{campaign.pk} {quotas.visitor(request)}")
    play(campaign, from_server(ClaimSeat(id := new_token(), name)))
    request.session[_key(campaign)] = id


def follow(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    """The table once a GM has let this browser in, and until then the page where it waits. None if it has not asked."""
    if not (id := request.session.get(_key(campaign))):
        return None
    with transaction.atomic():
        # Locked, so that a new link cannot pass between the check of the claim and the taking of the seat.
        rows = {seat.number: seat for seat in campaign.seats.select_for_update().order_by("number")}
        claim = standing(load.latest(campaign.pk, campaign.rules).table).get(id)
        if claim and claim.admitted:
            seats.sit(request, rows[claim.seat])
            request.session.pop(_key(campaign), None)
            return redirect("table", campaign.slug)
    context = {"campaign": campaign, "game": campaign.rules, "claim": claim, "seat": claim and rows[claim.seat]}
    return render(request, "campaigns/claim.html", context, status=202 if claim else 200)


def withdraw(request: HttpRequest, campaign: Campaign) -> None:
    request.session.pop(_key(campaign), None)


def _key(campaign: Campaign) -> str:
    return f"claim {campaign.pk}"
