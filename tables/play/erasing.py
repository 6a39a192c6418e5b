"""The page that erases a name from a campaign's log."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rules.core.refusal import Refusal, require
from rules.core.text import PHRASE_LIMIT, tidy
from rules.shared.writing.erasing import Erase
from tables.accounts.models import User
from tables.campaigns import access
from tables.campaigns.models import Holder, Seat
from tables.limits import quotas
from tables.limits.long_work import steps
from tables.limits.progress import with_progress
from tables.pages import form_page
from tables.play.log import commit, load, overwriting
from tables.play.submitting import play

ERASURES = quotas.Quota("names erased by this seat", 60, 60)
BATCH = 100  # entries, which are overwritten in about 10 ms


@with_progress
@form_page
def erase(request: HttpRequest, slug: str) -> HttpResponse:
    seat, refusal = access.my_seat(request, slug), None
    text = tidy(request.POST.get("text", ""))
    if request.method == "POST":
        try:
            ERASURES.use(f"{slug} {seat.number}")
            _erase(seat, text)
        except Refusal as refused:
            refusal = str(refused)
        else:
            messages.success(request, "It is erased.")
            return redirect("erase", slug)
    context = {"campaign": seat.campaign, "game": seat.campaign.rules, "seat": seat, "text": text, "refusal": refusal}
    return render(request, "play/erasing.html", context)


def _erase(seat: Seat, text: str) -> None:
    """The table knows the name until the last step, so an erasure that is cut short can be asked for again."""
    require(len(text) <= PHRASE_LIMIT, f"That is too long. The limit is {PHRASE_LIMIT} characters.")
    whole = Erase(1, seat.number, text)
    head = load.latest(seat.campaign_id, seat.campaign.rules)
    name = overwriting.erasure(head, whole)
    seqs = overwriting.labelled(head, whole, name)
    if name.bears_on_play and len(seqs) > BATCH:
        overwriting.erased(head, whole)  # If the last step would be refused, none is taken.
    for start in steps(range(BATCH, len(seqs), BATCH), "Erasing it"):
        with suppress(Refusal):  # Those entries only mention it.
            step = Erase(seqs[start], seat.number, text, up_to=seqs[start : start + BATCH][-1])
            play(seat.campaign, commit.from_server(step))
    play(seat.campaign, commit.from_server(whole))
    for number, present in name.seats.items():  # A browser offers its last name at the next table.
        holders = Holder.objects.filter(seat__campaign=seat.campaign_id, seat__number=number).values("user")
        User.objects.filter(pk__in=holders, name__in=name.spellings).update(name=present)
