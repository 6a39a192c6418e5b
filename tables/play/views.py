from datetime import timedelta

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from markupsafe import Markup

from rules.shared.drawers import menu
from rules.shared.together.evening import HOURS_SHOWN
from tables.campaigns import access
from tables.pages import whole_number
from tables.play import reading
from tables.play.live.consumer import page_version
from tables.play.log import load
from tables.play.render import html
from tables.play.render.inline import inline
from tables.play.render.screens import Screens, invitation

# Laying out entries is most of a slow phone's wait. So a page starts with a screenful, and asks for more.
FIRST_ENTRIES = 10
EARLIER_ENTRIES = 50


@require_safe
@never_cache
def table(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    campaign, game = seat.campaign, seat.campaign.rules
    head = load.latest(campaign.pk, game)
    screens = Screens(head)
    actor = screens.actors.get(seat.number)
    if actor is None:
        raise Http404
    screen = screens.whole(actor) | {
        "online": screens.presence(frozenset({actor.seat})),
        "invitation": invitation(actor, access.invite_link(access.origin(request), campaign.invite)),
    }
    seen = seat.seen if seat.seen < head.seq and reading.absence(seat) > reading.PRESENT_FOR else 0
    # Someone who has been away starts at the first entry that is new to them.
    after = max(min(head.seq - FIRST_ENTRIES, seen or head.seq), head.seq - html.LOG_WINDOW, 0)
    context = {
        "campaign": campaign,
        "game": game,
        "actor": actor,
        "phase": game.phases(head.table.play).current,
        "seq": head.seq,
        "stamp": head.at,
        "version": page_version(seat),
        "window": html.LOG_WINDOW,
        "slots": {name: Markup(html.Renderer().slot(panels)) for name, panels in screen.items()},
        "after": after,
        "entries": html.entries(load.records(campaign.pk, game, after, head.seq), actor),
        "menu": menu(game, actor.role),
        "seen": seen,
        "durations": {
            "away": reading.absence(seat),
            "present-for": reading.PRESENT_FOR,
            "long-absence": reading.LONG_ABSENCE,
            "evening-shown-for": timedelta(hours=HOURS_SHOWN),
        },
        "advise": getattr(request.user, "is_guest", False) and not seat.advised,
        "lone_gm": actor.is_gm and sum(one.is_gm for one in screens.actors.values()) == 1,
        "inline": inline(game.slug),
    }
    response = render(request, "play/table.html", context)
    response["Content-Security-Policy"] = inline(game.slug).policy
    return response


@require_safe
@never_cache
def earlier(request: HttpRequest, slug: str) -> JsonResponse:
    """The run of entries that ends at `up_to` and starts `after` another. Every edit and undo up to `seq` shows."""
    seat = access.my_seat(request, slug)
    campaign = seat.campaign
    seq = load.latest_seq(campaign.pk)
    up_to = min(whole_number(request.GET.get("up_to", "0")), seq)
    # A tall screen that is not yet full needs only a few.
    after = max(up_to - (FIRST_ENTRIES if "few" in request.GET else EARLIER_ENTRIES), seq - html.LOG_WINDOW, 0)
    entries = html.entries(load.records(campaign.pk, campaign.rules, after, up_to), access.reader(seat))
    return JsonResponse({"seq": seq, "after": after, "entries": entries})
