"""The forms that edit, refile, delete and narrate. History links to them as pages, and the table fetches them bare."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.core.table import Actor, Role, actors
from rules.engine.codec import codec
from rules.engine.offers import Choice
from rules.engine.record import Record
from rules.shared.writing import voices
from rules.shared.writing.revisions import line_showing
from rules.shared.writing.talk import Said
from tables.campaigns import access
from tables.campaigns.models import Seat
from tables.drafts import confirming_draft
from tables.limits import pace
from tables.pages import form_page, local_address
from tables.play.live.consumer import TOO_FAST
from tables.play.log import load
from tables.play.submitting import play_as

LARGEST_SEQ = 2**31 - 2
# A move's fields, by their names in the page's form.
_POSTED = {"text": "text", "base": "text_base", "voice": "voice", "base_voice": "base_voice", "npc": "npc"}


@form_page
def words(request: HttpRequest, slug: str, seq: int, event: int, field: str) -> HttpResponse:
    seat = access.my_seat(request, slug)
    record, deleting = _entry(seat, seq), "delete" in request.GET
    move: dict[str, Any] = {"move": "delete_words" if deleting else "edit_words"}
    move |= {"seq": seq, "event": event, "field": field}
    line = line_showing(record, event, field, access.reader(seat))
    if not (line and line.source):
        if "text" not in request.POST:
            raise Http404
        # They were deleted meanwhile. The refusal says so, above what was typed.
        return _form(request, seat, "Edit", move | {"text": ""}, lines=())
    own, stored = line.source.author == seat.number, record.events[event]
    if not (own or seat.is_gm):
        raise PermissionDenied
    if deleting:
        return _form(request, seat, "Delete", move, lines=(line,))
    choices = _voices(seat, stored) if isinstance(stored, Said) else ()
    move |= dict.fromkeys(("text", "base"), getattr(stored, field)) if own else {}
    if isinstance(stored, Said):
        move |= {"voice": stored.chosen_voice, "base_voice": stored.chosen_voice, "npc": stored.npc}
    return _form(request, seat, "Edit" if own else "Refile", move, lines=() if own else (line,), voices=choices)


@form_page
def narration(request: HttpRequest, slug: str, seq: int) -> HttpResponse:
    seat = access.my_seat(request, slug)
    record = _entry(seat, seq)
    if not (record.seat == seat.number or seat.is_gm):
        raise PermissionDenied
    move = {"move": "narrate", "seq": seq, "text": ""}
    return _form(request, seat, "Narrate", move, lines=record.told_to(access.reader(seat)))


def _entry(seat: Seat, seq: int) -> Record:
    if seq <= LARGEST_SEQ:
        for record in load.records(seat.campaign_id, seat.campaign.rules, seq - 1, seq):
            return record
    raise Http404


def _voices(seat: Seat, said: Said) -> tuple[Choice, ...]:
    """Those of its writer, and the one that it has now."""
    head = load.latest(seat.campaign_id, seat.campaign.rules)
    writer = actors(head.table).get(said.seat, Actor(said.seat, said.name, Role.PLAYER))
    choices = voices.offered(head.game, head.table, replace(writer, role=Role(seat.role))).voices
    if all(choice.value != said.chosen_voice for choice in choices):
        return Choice(said.chosen_voice, said.tell()[0].speaker or "Narrator"), *choices
    return choices


def _form(request: HttpRequest, seat: Seat, title: str, move: dict[str, Any], **context: Any) -> HttpResponse:
    campaign, refusal = seat.campaign, None
    back = local_address(request, "back") or reverse("history_log", args=[campaign.slug])
    if request.method == "POST":
        move |= {name: request.POST[sent] for name, sent in _POSTED.items() if name in move and sent in request.POST}
        if not (refusal := _play(seat, move)):
            return redirect(confirming_draft(request, back))
    context = {"voices": (), "title": title, "move": move, "back": back, "refusal": refusal} | context
    context |= {"campaign": campaign, "game": campaign.rules, "seat": seat}
    return render(request, "play/editor.html" if "bare" in request.GET else "play/rewording.html", context)


def _play(seat: Seat, move: dict[str, Any]) -> Refusal | None:
    command = codec(seat.campaign.rules).read_command(move)
    if isinstance(command, Refusal):
        return command
    if not pace.MOVES.allows((seat.campaign_id, seat.number)):
        return Refusal(TOO_FAST)
    try:
        play_as(seat, command)
    except Refusal as refusal:
        return refusal
    return None
