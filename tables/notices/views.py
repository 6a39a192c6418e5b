"""Choosing notices, and what a browser needs to install the site and show them."""

import re

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from rules.core.refusal import Refusal, found, require
from tables.campaigns import access
from tables.campaigns.models import Campaign, Holder
from tables.chronicle.markdown import plain
from tables.limits import quotas
from tables.notices import discord, outbox, push, webhook
from tables.notices.models import Ping, Receiver
from tables.notices.outbound import Failure
from tables.pages import form_action, form_page, reporting
from tables.play.log import load

WEBHOOK_TESTS = quotas.Quota("tests of a webhook", 30, 60)
TEXT = "text/plain; charset=utf-8"
SWITCHED_OFF = "Whoever runs this server has turned notices off."


@form_page
def notices(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    if request.method == "POST":
        with reporting(request):
            typed = re.sub(r"[\s<@!>]", "", request.POST.get("discord_id", ""))
            wrong = "A Discord user id is a long number, not a name. The steps to copy it are under the field."
            require(re.fullmatch(r"(\d{15,20})?", typed, re.A), wrong)
            Ping.objects.update_or_create(seat=seat, defaults={"discord_id": typed})
            messages.success(request, "Discord will ping you." if typed else "Discord will not ping you.")
            return redirect("notices", slug)
    receivers = Receiver.objects.filter(campaign=seat.campaign)
    failing = receivers.filter(failures__gt=0, holder__isnull=False).select_related("holder__seat")
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "game": seat.campaign.rules,
        "switched_off": not settings.NOTICES,
        "discord_id": request.POST.get("discord_id", (Ping.objects.filter(seat=seat).first() or Ping()).discord_id),
        "webhook": receivers.filter(holder=None).defer("address").first(),
        "topics": discord.TOPICS,
        "failing": failing if seat.is_gm else failing.filter(holder__seat=seat),
    }
    return render(request, "notices/notices.html", context)


@require_http_methods(["GET", "POST"])
def subscription(request: HttpRequest, slug: str) -> HttpResponse:
    """Gives the key to subscribe with, then sets this device's subscription, or with no endpoint ends it."""
    seat = access.my_seat(request, slug)
    if request.method == "GET":
        return HttpResponse(push.public_key(), TEXT) if settings.NOTICES else HttpResponse(SWITCHED_OFF, TEXT, 400)
    address, keys = request.POST.get("endpoint", ""), {name: request.POST.get(name, "") for name in ("p256dh", "auth")}
    holder = Holder.objects.get(user_id=request.user.pk or 0, seat=seat)
    device = {"holder": holder, "session_id": request.session.session_key}
    if address and not (settings.NOTICES and push.can_subscribe(address, keys)):
        problem = "This server does not call your browser’s push service." if settings.NOTICES else SWITCHED_OFF
        return HttpResponse(problem, TEXT, 400)
    with transaction.atomic():
        others = Receiver.objects.filter(**device)
        (others.exclude(address=address, stopped=False) if address else others).delete()
        if address:
            Receiver.objects.get_or_create(**device, defaults=_new(request, seat.campaign, address) | {"keys": keys})
    return HttpResponse(status=204)


@form_action
def set_webhook(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    existing = Receiver.objects.filter(campaign=campaign, holder=None)
    with reporting(request):
        if "remove" in request.POST:
            existing.delete()
            messages.success(request, "Nothing more goes to Discord. What is there stays.")
            return redirect("notices", slug)
        require(settings.NOTICES, SWITCHED_OFF)
        if pasted := request.POST.get("address", "").strip():
            address = webhook.read_address(pasted)
            with transaction.atomic():
                existing.exclude(address=address).delete()
                existing.get_or_create(holder=None, defaults=_new(request, campaign, address))
        existing.update(topics=[topic for topic in discord.TOPICS if topic in request.POST.getlist("topics")])
        receiver = found(existing.exclude(address="").first(), "Paste the webhook’s address first.")
        if "test" in request.POST:
            _test(receiver)
        messages.success(request, "Saved, and Discord took a test message." if "test" in request.POST else "Saved.")
    return redirect("notices", slug)


@require_safe
@never_cache
def manifest(request: HttpRequest, slug: str) -> JsonResponse:
    """An installed site may not get the browser's cookies, so it starts at the seat's own link."""
    seat = access.my_seat(request, slug)
    described = {
        "id": reverse("table", args=[slug]),
        "name": seat.campaign.name,
        "start_url": reverse("claim_seat", args=[seat.key]),
        "scope": "/",
        "display": "standalone",
        "background_color": "#0d0f1a",
        "theme_color": "#0b0c16",
        "icons": [
            {"src": static(f"art/icon-{side}.png"), "sizes": f"{side}x{side}", "type": "image/png"}
            for side in (192, 512)
        ],
    }
    return JsonResponse(described, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file: its address must stay the same, and at the root, to cover every table."""
    return render(request, "notices/service-worker.js", content_type="text/javascript; charset=utf-8")


def _test(receiver: Receiver) -> None:
    WEBHOOK_TESTS.use(str(receiver.campaign_id))
    try:
        webhook.post(receiver.address, f"{plain(receiver.campaign.name)} will post here.")
    except Failure as failure:
        if failure.gone:
            outbox.note_failure(receiver, failure)
        raise Refusal(f"The test message was not posted. {failure}") from None
    outbox.resume(receiver)


def _new(request: HttpRequest, campaign: Campaign, address: str) -> dict[str, object]:
    return {
        "campaign": campaign,
        "address": address,
        "origin": access.origin(request),
        "cursor": load.latest_seq(campaign.pk),
    }
