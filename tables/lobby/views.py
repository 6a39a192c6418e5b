"""The ways to a table: starting one, an invitation, and a seat's private link."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from rules.core.table import Role
from rules.registry import GAMES
from tables.campaigns.access import held_seat, my_seat, origin, reader
from tables.campaigns.models import Campaign, Seat
from tables.chronicle.captions import premise
from tables.limits import quotas
from tables.lobby import claims, seats
from tables.lobby.forms import JoinForm, StartForm
from tables.lobby.my_tables import my_tables
from tables.pages import explaining, form_page, may_start_tables, problems, status
from tables.play.log import load
from tables.world.packs import pack_file, packing
from tables.world.viewer import Viewer


@form_page
def home(request: HttpRequest) -> HttpResponse:
    form = StartForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and may_start_tables(request):
        with explaining(form):
            quotas.NEW_TABLES.use(quotas.visitor(request))
            with transaction.atomic():
                seat = seats.start(GAMES[form.cleaned_data["game"]], form.cleaned_data["name"])
                seats.sit(request, seat)
                if form.cleaned_data["starter"] and (starter := pack_file.starter(seat.campaign.game)):
                    packing.add(Viewer(seat.campaign, reader(seat)), starter)
            return redirect("table", seat.campaign.slug)
    tables, left_off = my_tables(request.user.pk, everything="all" in request.GET)
    context = {
        "may_start": may_start_tables(request),
        "name": _name(request),
        "chosen": request.POST.get("game") or request.GET.get("game", ""),
        "problems": problems(form),
        "tables": tables,
        "left_off": left_off,
    }
    return render(request, "campaigns/home.html", context, status=status(form))


@require_safe
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in GAMES:
        raise Http404
    return render(request, f"{slug}/rules.html", {"game": GAMES[slug], "start_with": slug, "view": None})


@require_safe
def rules_of_table(request: HttpRequest, slug: str) -> HttpResponse:
    """The rules with this table's own lists, as a player sees them."""
    campaign = my_seat(request, slug).campaign
    game = campaign.rules
    view = game.view(load.latest(campaign.pk, game).table.play, False)
    return render(request, f"{game.slug}/rules.html", {"game": game, "view": view})


@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invite=token).first() or Campaign.objects.filter(oldinvite=token).first()
    if campaign and held_seat(request.user.pk, campaign.slug):
        return redirect("table", campaign.slug)
    if campaign is None or campaign.invite != token:
        return render(request, "campaigns/dead_link.html", status=404)
    if campaign.archived:
        return render(request, "campaigns/dead_link.html", {"archived": True})
    if "withdraw" in request.POST:
        claims.withdraw(request, campaign)
        return redirect("join", token)
    if request.method != "POST" and (claimed := claims.follow(request, campaign)):
        return claimed
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and "claim" in request.POST:
        with explaining(form):
            claims.ask(request, campaign, form.cleaned_data["name"])
            return redirect("join", token)
    elif form.is_valid():
        role = Role.SPECTATOR if form.cleaned_data["watch"] else Role.PLAYER
        with explaining(form):
            quotas.NEW_SEATS.use(quotas.visitor(request))
            with transaction.atomic():
                seats.sit(request, seats.take(campaign, form.cleaned_data["name"], role))
            return redirect("table", campaign.slug)
    context = {
        "campaign": campaign,
        "game": campaign.rules,
        "origin": origin(request),
        "premise": premise(campaign),
        "name": _name(request),
        "problems": problems(form),
    }
    return render(request, "campaigns/join.html", context, status=status(form))


@form_page
def claim_seat(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST takes the seat, so that a chat app's preview of the link does not."""
    with transaction.atomic():
        candidates = Seat.objects.filter(key=token, removed=False)
        # Locked, so that a reissue cannot pass between the check of the link and the taking of the seat.
        seat = (candidates.select_for_update() if request.method == "POST" else candidates).first()
        if seat is None:
            return render(request, "campaigns/dead_link.html", status=404)
        campaign = seat.campaign
        held = held_seat(request.user.pk, campaign.slug)
        if request.method == "POST":
            seats.sit(request, seat)
    if request.method == "POST" or held == seat:
        return redirect("table", campaign.slug)
    context = {"campaign": campaign, "game": campaign.rules, "seat": seat, "held": held}
    return render(request, "campaigns/claim_seat.html", context)


def _name(request: HttpRequest) -> str:
    return request.POST.get("name") or getattr(request.user, "name", "")
