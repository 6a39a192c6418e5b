"""The pages of a campaign's history."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from rules.engine.sheets import PRESENT
from rules.engine.text import one_line, tidy
from tables.campaigns import access
from tables.characters.models import Character, Relationship
from tables.chronicle import charts, lives, markdown, recaps, search, sheets, web, wording
from tables.chronicle.models import SharedLink
from tables.chronicle.reading import Reading, from_seat, history_page, number
from tables.chronicle.search import Search
from tables.pages import download, form_action, form_page
from tables.play.render.html import LOG_WINDOW
from tables.profiles import reading as profiles

PEOPLE_BESIDE_A_HISTORY = 6


@history_page
def overview(request: HttpRequest, reading: Reading) -> HttpResponse:
    campaign = reading.campaign
    characters = list(campaign.characters.order_by("number"))
    shared = SharedLink.objects.filter(campaign=campaign).first() if reading.reader.is_gm else None
    return reading.page(
        request,
        "overview",
        present=[one for one in characters if one.status in PRESENT],
        gone=[one for one in characters if one.status not in PRESENT],
        players=dict(campaign.seats.values_list("number", "name")),
        recaps=recaps.latest(reading),
        tally=charts.tally(reading.entries),
        shared=shared,
        origin=access.origin(request),
    )


@history_page
def character(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    game, row = reading.campaign.rules, _character(reading, which)
    life = sheets.history(reading.entries, which)
    night, before = number(request, "night"), number(request, "before")
    chapters, earlier = lives.chapters(reading, which, night, before)
    route = next((field for field in game.fields if field.route), None)
    return reading.page(
        request,
        "character",
        character=row,
        profile=profiles.shown(row, reading.reader),
        player=reading.campaign.seats.get(number=row.owner).name,
        sheet=sheets.sheet_after(game, life, reading.campaign.night),
        nights=sorted({dated.night for dated in life} | {chapter.night for chapter in chapters}),
        chapters=chapters,
        earlier=earlier,
        latest=night is None and before is None,
        plots=[plot for each in game.fields if each.chart and not each.route and (plot := charts.plot(each, life))],
        routes=charts.routes(route, life, (chapter.night for chapter in chapters)) if route else {},
        web=web.weave(_ties(reading, which), life, limit=PEOPLE_BESIDE_A_HISTORY),
        describe=partial(wording.describe, game),
    )


@history_page
def sheet(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    row, asked = _character(reading, which), number(request, "night")
    life = sheets.history(reading.entries, which)
    night = _played(reading, reading.campaign.night if asked is None else asked)
    past = sheets.sheet_after(reading.campaign.rules, life, night)
    if past is None:
        raise Http404
    player = reading.campaign.seats.get(number=row.owner).name
    return reading.page(
        request,
        "sheet",
        character=row,
        profile=profiles.shown(row, reading.reader),
        sheet=past,
        night=night,
        first=life[0].night,
        player=player,
    )


@history_page
def night(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    recap, names = recaps.whole(reading, _played(reading, which)), _names(reading)
    text = markdown.recap_markdown(reading.campaign, recap, names)
    return reading.page(
        request,
        "night",
        recap=recap.page(number(request, "after") or 0),
        names=names,
        changed=wording.by_character(reading.campaign.rules, recap.changes),
        text=text,
        parts=markdown.messages(text),
    )


@history_page
def night_markdown(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    recap = recaps.whole(reading, _played(reading, which))
    text = markdown.recap_markdown(reading.campaign, recap, _names(reading))
    return download(text.encode(), "text/markdown; charset=utf-8", reading.campaign.file_name(f"night-{which}.md"))


@form_page
def previously(request: HttpRequest, slug: str) -> HttpResponse:
    """The "Previously" card while a night is new, or else nothing. A POST dismisses it for that night."""
    reading = from_seat(request, slug)
    tonight, dismissed = reading.campaign.night, f"previously {slug}"
    if request.method == "POST":
        request.session[dismissed] = tonight
    if request.session.get(dismissed) == tonight or not recaps.just_opened(reading):
        return HttpResponse()
    return reading.page(request, "previously", recap=recaps.whole(reading, tonight - 1))


@history_page
def relationships(request: HttpRequest, reading: Reading) -> HttpResponse:
    which, skip = number(request, "character"), number(request, "skip") or 0
    turns = sheets.history(reading.entries.filter(changes__contains=',"tie",'), which)
    woven = web.weave(_ties(reading, which), turns, skip)
    return reading.page(request, "web", web=woven, names=_names(reading), chosen=which, skip=skip, page=web.PAGE)


@history_page
def log(request: HttpRequest, reading: Reading) -> HttpResponse:
    text = one_line(tidy(request.GET.get("q", "")))
    kinds = {kind: label for kind, label in search.KINDS.items() if reading.kinds is None or kind in reading.kinds}
    kind = next((kind for kind in search.KINDS if kind == request.GET.get("kind", "").strip().lower()), None)
    asked, before = Search(text, number(request, "character"), kind), number(request, "before")
    if "earlier" in request.GET:  # than those that the table's own log holds now
        beyond = reading.entries.latest("seq").seq - LOG_WINDOW
        before = beyond + 1 if beyond > 0 else None
    too_long = len(text) > search.QUERY_LIMIT
    passages, more = ([], False) if too_long else search.find(reading, asked, before)
    return reading.page(
        request,
        "log",
        search=asked,
        kinds=kinds,
        names=_names(reading),
        passages=passages,
        more=more,
        before=before,
        problem=f"A search can be up to {search.QUERY_LIMIT} characters long." if too_long else "",
        mark=partial(search.marked, words=asked.words),
        changed=partial(wording.by_character, reading.campaign.rules, with_route=True),
    )


@form_action
def share(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.my_gm_seat(request, slug).campaign
    # A form names the link that it showed, so one that is sent late leaves a newer link alone.
    link = SharedLink.objects.filter(campaign=campaign, token=tidy(request.POST.get("link", "")))
    if "withdraw" in request.POST:
        link.delete()
    elif "talk" in request.POST:
        link.update(talk=request.POST["talk"] == "show")
    else:
        SharedLink.objects.get_or_create(campaign=campaign)
    return redirect(reverse("history", args=[slug], fragment="share"))


def _character(reading: Reading, which: int) -> Character:
    return get_object_or_404(reading.campaign.characters, number=which)


def _played(reading: Reading, night: int) -> int:
    if night > reading.campaign.night:
        raise Http404
    return night


def _names(reading: Reading) -> dict[int, str]:
    return dict(reading.campaign.characters.order_by("number").values_list("number", "name"))


def _ties(reading: Reading, character: int | None) -> list[Relationship]:
    ties = Relationship.objects.filter(character__campaign=reading.campaign).select_related("character")
    if character is not None:
        ties = ties.filter(character__number=character)
    return list(
        ties.only("name", "standing", "over", "character__number", "character__name").order_by(
            "character__number", "pk"
        )
    )
