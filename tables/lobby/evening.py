"""Setting the next evening, and downloading it for a calendar."""

import re
from datetime import UTC, datetime, timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rules.core.refusal import require
from rules.shared.together.evening import EveningSet, SetEvening
from tables.campaigns import access
from tables.campaigns.models import Campaign
from tables.pages import download, form_page, reporting
from tables.play.log import load
from tables.play.models import with_event
from tables.play.submitting import play_as

FURTHEST = timedelta(days=2 * 366)
LENGTH = "PT3H"
FOLD = 18  # characters; at four bytes each they still fit iCalendar's 75


@form_page
def evening(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_gm_seat(request, slug)
    start = _start(seat.campaign)
    if request.method == "POST":
        with reporting(request):
            # The browser turns the local time into seconds, since it alone knows the GM's zone.
            chosen = 0 if "cancel" in request.POST else _future(request.POST.get("start", ""))
            if chosen != start:
                play_as(seat, SetEvening(chosen))
            return redirect("table", slug)
        return redirect("evening", slug)
    context = {"campaign": seat.campaign, "game": seat.campaign.rules, "start": start}
    return render(request, "campaigns/evening.html", context)


@require_safe
@never_cache
def calendar(request: HttpRequest, slug: str) -> HttpResponse:
    """RFC 5545."""
    campaign = access.my_seat(request, slug).campaign
    if not (start := _start(campaign)):
        raise Http404
    link = access.origin(request) + reverse("table", args=[slug])
    first, changes = _first_planned(campaign)
    lines = (
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Small Hours//EN",
        "BEGIN:VEVENT",
        # With the same UID and a higher SEQUENCE, a calendar moves the event that it has.
        f"UID:{slug}-{first}@smallhours",
        f"SEQUENCE:{changes}",
        f"DTSTAMP:{timezone.now():%Y%m%dT%H%M%SZ}",
        f"DTSTART:{datetime.fromtimestamp(start, UTC):%Y%m%dT%H%M%SZ}",
        f"DURATION:{LENGTH}",
        f"SUMMARY:{_text(campaign.name)}",
        f"LOCATION:{_text(link)}",
        f"URL:{link}",
        "END:VEVENT",
        "END:VCALENDAR",
    )
    content = "".join(f"{_folded(line)}\r\n" for line in lines)
    return download(content.encode(), "text/calendar; charset=utf-8", campaign.file_name("evening.ics"))


def _start(campaign: Campaign) -> int:
    return load.latest(campaign.pk, campaign.rules).table.evening.start


def _first_planned(campaign: Campaign) -> tuple[int, int]:
    """The start that the next evening was first given, and how often it has been moved since."""
    seqs = campaign.entries.filter(with_event(EveningSet)).values_list("seq", flat=True)
    starts: list[int] = []
    for record in load.records(campaign.pk, campaign.rules, 0, 0, also=list(seqs)):
        for event in record.events:
            if isinstance(event, EveningSet) and event.start:
                moved = starts and record.at < starts[-1] * 1000
                starts = [*starts, event.start] if moved else [event.start]
    return starts[0], len(starts) - 1


def _future(typed: str) -> int:
    require(re.fullmatch(r"\d{1,11}", typed, re.A), "Choose a day and a time.")
    ahead = int(typed) - timezone.now().timestamp()
    require(ahead > 0, "That time has passed. Choose one that is still to come.")
    require(ahead < FURTHEST.total_seconds(), "That is more than two years away. Check the year.")
    return int(typed)


def _text(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", " ".join(text.split()))


def _folded(line: str) -> str:
    if len(line.encode()) <= 75:
        return line
    return "\r\n ".join(line[place : place + FOLD] for place in range(0, len(line), FOLD))
