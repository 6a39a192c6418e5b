"""Adding a pack or the starter to a World, and saving one."""

from threading import Lock

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from rules.core.refusal import found
from rules.core.text import count
from tables.chronicle.captions import premise
from tables.limits.long_work import one_at_a_time
from tables.limits.progress import with_progress
from tables.limits.quotas import Quota
from tables.pages import download, form_action, reporting
from tables.transfers.uploads import in_memory
from tables.world.packs import pack_file, packing
from tables.world.viewer import Viewer
from tables.world.views.base import respond, viewer_of

PACKS = Quota("packs added to or saved from this campaign", 60, 60)

# A pack is held in memory, so a worker takes one at a time. Another waits this long for its turn.
QUEUE_SECONDS = 30
_adding = Lock()


@require_safe
@never_cache
def packs(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = _gm(request, slug)
    return respond(request, viewer, "packs", starter=pack_file.starter(viewer.campaign.game))


@with_progress
@form_action
def add(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = _gm(request, slug)
    with reporting(request):
        PACKS.use(slug)
        with one_at_a_time(_adding, QUEUE_SECONDS, "Another pack is being added. Try again in a minute."):
            starter = pack_file.starter(viewer.campaign.game) if "starter" in request.POST else None
            upload = request.FILES.get("pack")
            pack = starter or pack_file.read(in_memory(request, found(upload, "Choose a pack file first.")))
            if "hidden" in request.POST:
                pack = replace(pack, pages=[replace(page, hidden=True) for page in pack.pages])
            added, skipped = packing.add(viewer, replace(pack, premise="") if premise(viewer.campaign) else pack)
        left = f" Left out, since you have pages with their names: {skipped}." if skipped else ""
        messages.success(
            request, f"The pack is added: {count(added, 'page')}, {count(len(pack.tables), 'table')}.{left}"
        )
        return redirect(viewer.link())
    return redirect(viewer.link("packs/"))


@require_safe
@never_cache
def export(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = _gm(request, slug)
    with reporting(request):
        PACKS.use(slug)
        told = "\n\n".join(line.text for line in premise(viewer.campaign))
        content = b"".join(pack_file.encode(packing.pack_of(viewer, told)))
        return download(content, "application/json", viewer.campaign.file_name("pack.json"))
    return redirect(viewer.link("packs/"))


def _gm(request: HttpRequest, slug: str) -> Viewer:
    viewer = viewer_of(request, slug)
    if not viewer.gm:
        raise PermissionDenied
    return viewer
