"""Tells a page with no socket whether words that it may show have been edited or deleted since it was read."""

from datetime import timedelta

from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tables.campaigns import access
from tables.campaigns.models import Campaign
from tables.pages import whole_number

# A page that has missed more entries than this is read again, whatever they are.
LOOKED_AT = 100
# An entry is stamped a moment before it is saved.
SAVING = timedelta(seconds=2)


@require_safe
@never_cache
def stale(request: HttpRequest, slug: str = "", token: str = "") -> JsonResponse:
    """The page gives its age in seconds, so that the two clocks need not agree."""
    campaign = access.my_seat(request, slug).campaign if slug else get_object_or_404(Campaign, shared_link__token=token)
    age = whole_number(request.GET.get("age", "0"))
    latest = campaign.entries.order_by("-seq").values("pk")[:LOOKED_AT]
    missed = campaign.entries.filter(pk__in=latest, at__gte=timezone.now() - timedelta(seconds=age) - SAVING)
    events = missed.values_list("events", flat=True)
    revised = any('"event":"revised"' in each or '"event":"world_changed"' in each for each in events)
    return JsonResponse({"stale": revised or len(events) == LOOKED_AT})
