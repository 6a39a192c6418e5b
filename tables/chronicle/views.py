"""The pages of a campaign's history."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from rules.core.sheets import PRESENT
from rules.core.text import one_line, tidy
from tables.campaigns import access
from tables.chronicle import captions, charts, lives, markdown, recaps, search, sheets, web, wording
from tables.chronicle.models import SharedLink
from tables.chronicle.reading import Passage, Reading, from_seat, history_page, number, one_of
from tables.chronicle.search import Search
from tables.pages import download, form_action, form_page
from tables.play.render.html import LOG_WINDOW
from tables.profiles.reading import shown
from tables.world import ties as page_ties

NIGHTS_IN_BRIEF, NIGHTS_LISTED = 4, 40
PEOPLE_BESIDE_A_HISTORY = 6


@history_page
def overview(request: HttpRequest, reading: Reading) -> HttpResponse:
    campaign, cast = reading.campaign, recaps.cast(reading)
    shared = SharedLink.objects.filter(campaign=campaign).first() if reading.reader.is_gm else None
    nights = range(max(campaign.night - NIGHTS_IN_BRIEF, 0) + 1, campaign.night + 1)
    latest = recaps.latest(reading, cast, nights)
    until = min((recap.night for recap in latest), default=1) - 1
    until = min(number(request, "night") or until, until)
    earlier = range(until, max(until - NIGHTS_LISTED, 0), -1)
    return reading.page(
        request,
        "overview",
        cast=cast,
        present=[one for one in cast.values() if one.status in PRESENT],
        gone=[one for one in cast.values() if one.status not in PRESENT],
        players=reading.players(),
        recaps=latest,
        earlier=earlier,
        captions=captions.read(reading, [*nights, *earlier]),
        tally=charts.tally(reading.index.faces()),
        shared=shared,
        origin=access.origin(request),
    )


@history_page
def character(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    game, cast, asked = reading.campaign.rules, recaps.cast(reading), number(request, "night")
    row = one_of(cast, which)
    life = reading.index.life(which)
    nights = [night for night in life.nights if night <= reading.campaign.night]
    last = reading.campaign.night if asked is None else min(asked, reading.campaign.night)
    # The night after their last entry, since one who was made between nights arrives in it.
    last = min(last, max((night + 1 for night in nights if night <= last), default=0))
    chapters = lives.chapters(reading, cast, which, last)
    route = next((field for field in game.fields if field.route), None)
    return reading.page(
        request,
        "character",
        character=row,
        profile=shown(row, reading.reader),
        player=reading.players()[row.owner],
        sheet=sheets.last_sheet(game, life),
        nights=nights,
        chapters=chapters,
        captions=captions.read(reading, [chapter.recap.night for chapter in chapters]),
        earlier=max((night for night in nights if night <= last - lives.PAGE), default=None),
        latest=asked is None,
        plots=[plot for each in game.fields if each.chart and not each.route and (plot := charts.plot(each, life))],
        routes=charts.routes(route, life, (chapter.recap.night for chapter in chapters)) if route else {},
        web=web.weave(reading, cast, [which], limit=PEOPLE_BESIDE_A_HISTORY),
        describe=partial(wording.describe, game),
    )


@history_page
def sheet(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    row, asked = one_of(recaps.cast(reading), which), number(request, "night")
    night = _played(reading, reading.campaign.night if asked is None else asked)
    life = sheets.life_until(reading, which, night)
    past = sheets.last_sheet(reading.campaign.rules, life)
    if past is None or not life.changed:
        raise Http404
    return reading.page(
        request,
        "sheet",
        character=row,
        profile=shown(row, reading.reader),
        sheet=past,
        night=night,
        first=life.changed[0],
        player=reading.players()[past.owner],
    )


@history_page
def night(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    cast, framing = recaps.cast(reading), captions.read(reading, (which,))
    recap = recaps.whole(reading, cast, _played(reading, which))
    pages, found = recap.pages, recap.scene_of(number(request, "entry") or 0)
    holding = (place for place, page in enumerate(pages, 1) if any(scene is found for scene in page))
    page = min(number(request, "page") or next(holding, 1), len(pages))
    text = markdown.recap_markdown(reading, cast, framing, recap)
    return reading.page(
        request,
        "night",
        recap=recap,
        scenes=pages[page - 1],
        found=found,
        next_page=page + 1 if page < len(pages) else None,
        captions=framing,
        cast=cast,
        changed=wording.by_character(reading.campaign.rules, recap.changes),
        text=text,
        parts=markdown.messages(text),
    )


@history_page
def night_markdown(request: HttpRequest, reading: Reading, which: int) -> HttpResponse:
    text = markdown.night_markdown(reading, _played(reading, which))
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
    last = tonight - 1
    framing = captions.read(reading, (last,))
    summary = framing.summaries.get(last, [])
    highlights = [] if summary else recaps.whole(reading, recaps.cast(reading), last).highlights
    return reading.page(
        request, "previously", night=last, title=framing.title(last), summary=summary, highlights=highlights
    )


@history_page
def relationships(request: HttpRequest, reading: Reading) -> HttpResponse:
    which, skip = number(request, "character"), number(request, "skip") or 0
    cast = recaps.cast(reading)
    characters = web.drawn(cast) if which is None else [which] if which in cast else []
    woven = web.weave(reading, cast, characters, skip)
    return reading.page(
        request,
        "web",
        page_web=page_ties.web(reading.world),
        web=woven,
        trails=web.trails(reading, woven),
        names={number: row.name for number, row in cast.items()},
        chosen=which,
        left_out=which is None and len(cast) > len(characters),
        skip=skip,
        page=web.PAGE,
    )


@history_page
def log(request: HttpRequest, reading: Reading) -> HttpResponse:
    text = one_line(tidy(request.GET.get("q", "")))
    kinds = {kind: label for kind, label in search.KINDS.items() if reading.kinds is None or kind in reading.kinds}
    kind = next((kind for kind in search.KINDS if kind == request.GET.get("kind", "").strip().lower()), None)
    asked, before = Search(text, number(request, "character"), kind), number(request, "before")
    if "earlier" in request.GET:  # than those that the table's own log holds now
        beyond = reading.entries.latest("seq").seq - LOG_WINDOW
        before = beyond + 1 if beyond > 0 else None
    too_long, opened = len(text) > search.QUERY_LIMIT, number(request, "around")
    passages: list[Passage] = []
    more = False
    if opened is not None:
        passages = search.around(reading, opened)
    elif not too_long:
        passages, more = search.find(reading, asked, before)
    return reading.page(
        request,
        "log",
        search=asked,
        kinds=kinds,
        names=_names(reading),
        passages=passages,
        more=more,
        before=before,
        opened=opened,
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


def _played(reading: Reading, night: int) -> int:
    if night > reading.campaign.night:
        raise Http404
    return night


def _names(reading: Reading) -> dict[int, str]:
    return dict(reading.campaign.characters.order_by("number").values_list("number", "name"))
