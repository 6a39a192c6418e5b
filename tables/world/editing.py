"""Making, editing, revealing, merging and deleting pages. Each function runs inside `changing`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from msgspec import Struct

from rules.core.refusal import require
from rules.core.text import DOCUMENT_LIMIT, one_line
from rules.shared.writing.merging import merge
from tables.campaigns import space
from tables.campaigns.models import Campaign
from tables.pictures import album
from tables.play.log.overwriting import empty_write_ahead_log
from tables.world import from_notes, mentions
from tables.world.models import PAGE_LIMIT, PAGE_NAME_LIMIT, Alias, Page, PageKind, PageTie, PageVersion, lookup
from tables.world.viewer import Viewer

# Of each page, and as many again that only GMs can read, so that their edits never push out a player's.
VERSIONS_KEPT = 50
ALIASES_KEPT = 20
ROW_SIZE = 300  # bytes that a row takes beside its words


class Words(Struct, frozen=True):
    name: str = ""
    text: str = ""
    secret: str = ""


@contextmanager
def changing(campaign: Campaign) -> Iterator[None]:
    """One writer at a time. A move locks its entry before this row, so make no move inside."""
    with transaction.atomic():
        row = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk, archived=False).first()
        require(row, "This campaign is archived, so its World can be read but not changed.")
        yield


def create(viewer: Viewer, page: Page, words: Words) -> Page:
    require(viewer.pages.count() < PAGE_LIMIT, f"A World holds at most {PAGE_LIMIT:,} pages. Delete one first.")
    page.campaign, page.author = viewer.campaign, viewer.actor.seat
    if page.kind == PageKind.SCENE:
        page.position = end_of_queue(viewer)
    write(viewer, page, words)
    return page


def end_of_queue(viewer: Viewer) -> int:
    scenes = Page.objects.filter(campaign=viewer.campaign, kind=PageKind.SCENE)
    return int(scenes.aggregate(last=Max("position", default=0))["last"]) + 1


def edit(viewer: Viewer, page: Page, typed: Words, base: Words) -> list[str]:
    """`typed` began as `base`. Keeps whatever was saved since, and returns what its writer should be told of that."""
    text, secret = merge(base.text, page.text, typed.text), merge(base.secret, page.secret, typed.secret)
    theirs, news = page.name, []
    write(viewer, page, Words(theirs if typed.name == base.name else typed.name, text, secret))
    if theirs not in (base.name, page.name):
        news.append(f"Someone renamed this page “{theirs}” while you were writing. Your name for it has replaced that.")
    if text != typed.text or (viewer.gm and secret != typed.secret):
        news.append("Someone else changed this page while you were writing. Both sets of changes are kept.")
    return news


def write(viewer: Viewer, page: Page, words: Words) -> None:
    name, secret = one_line(words.name), words.secret if viewer.gm else page.secret
    require(lookup(name), "A page needs a name.")
    require(len(name) <= PAGE_NAME_LIMIT, f"A page’s name can be up to {PAGE_NAME_LIMIT} characters long.")
    require(
        max(len(words.text), len(secret)) <= DOCUMENT_LIMIT,
        f"Each part of a page holds {DOCUMENT_LIMIT:,} characters, with whatever others have saved meanwhile. "
        "Move some of it to a new page.",
    )
    if page.pk and not page.versions.exists():
        # What play made. It is dated with the campaign, since this edit may be a secret one.
        _keep_version(page, "")
        page.versions.update(at=viewer.campaign.created)
    old = page.name
    if lookup(name) != page.lookup:
        _require_unused(viewer, page, name)
    page.name, page.text, page.secret, page.untouched = name, words.text, secret, False
    page.indexed().save()
    _keep_version(page, viewer.actor.name)
    # A namesake that the table knows keeps the name, and its mentions.
    if old and lookup(old) != page.lookup and not viewer.pages.filter(hidden=False, lookup=lookup(old)).exists():
        remember_name(page, old, secret=page.hidden)
        if page.hidden:
            _rewrite_mentions(page, old, in_the_open=False)


def remember_name(page: Page, name: str, secret: bool) -> None:
    page.aliases.filter(lookup=lookup(name), secret=secret).delete()
    page.aliases.filter(lookup=page.lookup, secret=secret).delete()
    if lookup(name) != page.lookup:
        Alias.objects.create(campaign_id=page.campaign_id, page=page, name=name, lookup=lookup(name), secret=secret)
    surplus = page.aliases.filter(secret=secret).order_by("-pk").values_list("pk", flat=True)[ALIASES_KEPT:]
    Alias.objects.filter(pk__in=list(surplus)).delete()


def drop_name(viewer: Viewer, page: Page, name: str) -> None:
    """Frees a former name for another page. Pages that mention it go on leading here."""
    aliases = viewer.aliases.filter(page=page, lookup=lookup(name))
    if mentions.pages_named(viewer, [lookup(name)]).get(lookup(name)) == page:
        known = not page.hidden and aliases.filter(secret=False).exists()
        if known or page.hidden:
            _rewrite_mentions(page, name, in_the_open=known)
    aliases.delete()


def reveal(viewer: Viewer, page: Page) -> None:
    if page.hidden:
        twin = viewer.pages.filter(hidden=False, lookup=page.lookup).exists()
        require(not twin, f"The table already has a page called “{page.name}”. Merge the two, or rename this one.")
        page.hidden = False
        page.save()
        _keep_version(page, viewer.actor.name)


def hide(page: Page) -> None:
    page.hidden, page.shown, page.untouched = True, False, False
    page.save()


def absorb(viewer: Viewer, page: Page, other: Page) -> None:
    """Merge `other` into `page`. Nothing that was hidden comes into the open: it joins the GMs' part."""
    require(page != other, "Choose another page to merge it with.")
    require(other.hidden or not page.hidden, "That would hide a page that the table has read. Reveal the other first.")
    concealed = other.hidden and not page.hidden
    require(
        not (other.picture and (page.picture or concealed)),
        "Merging would lose this page’s picture, since the other has one or is in the open. Remove it first.",
    )
    text = _joined(page.text, "" if concealed else other.text)
    write(viewer, page, Words(page.name, text, _joined(page.secret, other.text if concealed else "", other.secret)))
    for name, secret in [*other.aliases.values_list("name", "secret"), (other.name, False)]:
        remember_name(page, name, secret or other.hidden)
    if page.hidden:
        _rewrite_mentions(page, other.name, in_the_open=False)
    if concealed:  # How play met it would tell the table that the two are one.
        other.origins.exclude(key__startswith="note:").update(page=None, name="", figures="")
    other.origins.update(page=page)
    other.versions.update(page=page, public=False)
    untie(page, PageTie.objects.filter(Q(page=page, other=other) | Q(page=other, other=page)))
    secrecy = {"secret": True} if concealed else {}
    PageTie.objects.filter(page=other).update(page=page, **secrecy)
    PageTie.objects.filter(other=other).update(other=page, **secrecy)
    if other.picture:
        album.move(page.campaign_id, other.owner, page.owner)
        page.picture = other.picture
        page.save()
    other.delete()


def untie(page: Page, ties: QuerySet[PageTie]) -> None:
    """Delete these ties of a page, and give their room back."""
    deleted, _ = ties.delete()
    space.charge(page.campaign_id, -deleted * ROW_SIZE)


def delete(viewer: Viewer, page: Page) -> None:
    """A player cannot delete the GMs' part, or learn that there is one. It stays, as a hidden page."""
    from_notes.erase(viewer.campaign, list(page.origins.values_list("key", flat=True)))
    page.origins.update(page=None, name="", figures="")
    album.remove(page.campaign_id, page.owner)
    space.charge(page.campaign_id, -sum(map(_size, page.versions.all())))
    untie(page, PageTie.objects.filter(Q(page=page) | Q(other=page)))
    page.delete()
    if page.secret and not viewer.gm:
        Page(campaign=viewer.campaign, kind=page.kind, name=page.name, secret=page.secret, hidden=True).indexed().save()
    transaction.on_commit(empty_write_ahead_log, robust=True)


def _joined(*parts: str) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, parts)))


def _require_unused(viewer: Viewer, page: Page, name: str) -> None:
    other = mentions.pages_named(viewer, [lookup(name)]).get(lookup(name))
    if other and other != page:
        require(other.lookup != lookup(name), f"There is already a page called “{other.name}”. Choose another name.")
        require(False, f"“{name}” is a former name of “{other.name}”. Choose another, or drop it on that page.")


def _rewrite_mentions(page: Page, old: str, in_the_open: bool) -> None:
    """For a name that will not lead every reader here. What players can read is changed only if `in_the_open`."""
    for other in Page.objects.filter(mentions.perhaps_mentioning(page.campaign_id, [old])):
        if in_the_open or other.hidden:
            other.text = mentions.renamed(other.text, old, page.name)
        other.secret = mentions.renamed(other.secret, old, page.name)
        other.indexed().save()
    page.refresh_from_db()


def _keep_version(page: Page, by: str) -> None:
    versions = page.versions.order_by("-pk")
    read = versions.filter(public=True).values_list("name", "text").first()
    public = not page.hidden and read != (page.name, page.text)
    if public or versions.values_list("name", "text", "secret").first() != (page.name, page.text, page.secret):
        space.spend(page.campaign_id, _size(page))
        page.versions.create(by=by, public=public, name=page.name, text=page.text, secret=page.secret)
        surplus = versions.filter(public=public).values_list("pk", flat=True)[VERSIONS_KEPT:]
        dropped = PageVersion.objects.filter(pk__in=list(surplus))
        space.charge(page.campaign_id, -sum(map(_size, dropped)))
        dropped.delete()


def _size(words: Page | PageVersion) -> int:
    return ROW_SIZE + len(f"{words.name}{words.text}{words.secret}".encode())
