"""The page on which a title, a summary, the premise or an epilogue is written."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.core.refusal import Refusal
from rules.engine.codec import codec
from rules.shared.writing.captions import Part
from tables.campaigns import access
from tables.chronicle.reading import from_seat, number
from tables.drafts import confirming_draft
from tables.pages import form_page
from tables.play.submitting import play_as


@form_page
def caption(request: HttpRequest, slug: str) -> HttpResponse:
    """History's own forms post here, so this is seen only when words are refused, and then it keeps them."""
    reading = from_seat(request, slug)
    if not reading.writes:
        raise PermissionDenied
    night, about = number(request, "night") or 0, number(request, "about") or 0
    back = reading.link(f"nights/{night}/" if night else f"characters/{about}/" if about else "")
    typed = {part: request.POST[part].replace("\r\n", "\n") for part in Part if request.POST.get(part, "").strip()}
    for part, text in list(typed.items()):
        sent = {"move": "write_caption", "part": part, "text": text, "night": night, "about": about}
        try:
            command = codec(reading.campaign.rules).read_command(sent)
            if isinstance(command, Refusal):
                raise command
            play_as(access.my_seat(request, slug), command)
        except Refusal as refusal:
            return reading.page(request, "caption", problem=str(refusal), typed=typed, night=night, about=about)
        del typed[part]
    return redirect(confirming_draft(request, back))
