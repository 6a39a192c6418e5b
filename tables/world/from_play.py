"""Gives a page to each person and thread that play makes. It never overwrites what someone has written."""

from typing import Any

from django.db.models import Q

from rules.core.table import Person, Table, Thread
from rules.core.text import one_line, shortened
from tables.limits.long_work import in_batches
from tables.play.log.projections import Transition
from tables.world import from_notes
from tables.world.editing import remember_name
from tables.world.from_notes import person_key
from tables.world.models import PAGE_NAME_LIMIT, Alias, Origin, Page, PageKind, PageVersion, lookup, thread_key


def follow(transition: Transition, **_: Any) -> None:
    before, after, campaign = transition.before.table, transition.after.table, transition.after.campaign
    rebuilding = transition.before.seq == 0
    if rebuilding:
        _write_missing(campaign, after)
    if after.people is not before.people and not rebuilding:
        for key, person in after.people.items():
            if (old := before.people.get(key)) is not person and old != person:
                _write_person(campaign, person)
        for key in before.people.keys() - after.people.keys():
            _take_back(campaign, person_key(key))
    if after.threads is not before.threads and not rebuilding:
        for number, thread in after.threads.items():
            if (was := before.threads.get(number)) is not thread and was != thread:
                _write_thread(campaign, number, thread, was)
        for number in before.threads.keys() - after.threads.keys():
            _take_back(campaign, thread_key(number))
    for sheet in transition.revised:
        former = transition.after.game.characters(after.play)[sheet.character].former_names
        renamed = sheet.before.name != sheet.after.name if sheet.before else bool(former)
        if renamed:
            _write_former_names(campaign, sheet.character, former)
    if after.world_changes != before.world_changes and not rebuilding:
        _follow_erasure(transition)
    if rebuilding and transition.after.seq > 1:
        from_notes.adopt(transition.after)


def _follow_erasure(transition: Transition) -> None:
    """An erased name leaves a character's former names, and the versions that a seat saved under it."""
    before, after, campaign = transition.before.table, transition.after.table, transition.after.campaign
    old, new = (transition.after.game.characters(table.play) for table in (before, after))
    for number in old.keys() & new.keys():
        if old[number].former_names != new[number].former_names:
            _write_former_names(campaign, number, new[number].former_names)
    erased, present = set[str](), []
    for number, was in before.seats.items():
        seat = after.seats[number]
        if gone := {was.name, *was.former_names} - {seat.name, *seat.former_names}:
            erased |= gone
            present.append(seat.name)
    if erased:  # A version does not say which of two namesakes saved it.
        by = present[0] if len(present) == 1 else "…"
        PageVersion.objects.filter(page__campaign=campaign, by__in=erased).update(by=by)


def _worded(page: Page, text: str) -> Page:
    """A text that is too long for a name is kept whole in the table's part."""
    page.name = shortened(one_line(text), PAGE_NAME_LIMIT) or "…"
    page.text = "" if page.name == one_line(text) else text
    return page.indexed()


def _new_page(campaign: int, kind: PageKind, text: str, progress: str = "open") -> Page:
    page = _worded(Page(campaign_id=campaign, kind=kind, untouched=True, progress=progress), text)
    page.save()
    return page


def _write_missing(campaign: int, table: Table[Any]) -> None:
    wanted = [(person_key(one.name), one.name, "\n".join(one.links), None) for one in table.people.values()]
    threads = [(thread_key(number), "", _opened_by(one), one) for number, one in table.threads.items()]
    if not wanted and not threads:
        return
    known = dict(Origin.objects.filter(campaign=campaign).values_list("key", "page"))

    def write(some: list[tuple[str, str, str, Thread | None]]) -> None:
        origins, pages = [], []
        for key, name, figures, thread in some:
            origins.append(Origin(campaign_id=campaign, key=key, name=name, figures=figures, page_id=known.get(key)))
            if key not in known:
                page = Page(campaign_id=campaign, kind=PageKind.THREAD if thread else PageKind.PERSON, untouched=True)
                page.progress = thread.progress if thread else "open"
                origins[-1].page = _worded(page, thread.text if thread else name)
                pages.append(page)
        Page.objects.bulk_create(pages)
        Origin.objects.bulk_create(
            origins, update_conflicts=True, unique_fields=("campaign", "key"), update_fields=("name", "figures")
        )

    # One that is known and has no page has had it deleted.
    in_batches((each for each in (*wanted, *threads) if known.get(each[0], True)), write)


def _opened_by(thread: Thread) -> str:
    return thread.source + (f", night {thread.night}" if thread.night else "")


def _write_person(campaign: int, person: Person) -> None:
    origin, _ = Origin.objects.get_or_create(campaign_id=campaign, key=person_key(person.name))
    if not origin.page_id:
        origin.page = _known_as(campaign, person) or _new_page(campaign, PageKind.PERSON, person.name)
    origin.name, origin.figures = person.name, "\n".join(person.links)
    origin.save()


def _known_as(campaign: int, person: Person) -> Page | None:
    """Only a page in the open: to join a hidden one would show that it exists."""
    people = Page.objects.filter(campaign=campaign, hidden=False, kind=PageKind.PERSON).order_by("pk")
    aliases = Alias.objects.filter(campaign=campaign, lookup=lookup(person.name), secret=False)
    if page := people.filter(Q(lookup=lookup(person.name)) | Q(pk__in=aliases.values("page"))).first():
        return page
    if person.formerly and (page := people.filter(origins__key=person_key(person.formerly)).first()):
        old, page.name = page.name, shortened(person.name, PAGE_NAME_LIMIT)
        page.indexed().save()
        remember_name(page, old, secret=False)
    return page


def _write_thread(campaign: int, number: int, thread: Thread, was: Thread | None) -> None:
    origin, new = Origin.objects.get_or_create(campaign_id=campaign, key=thread_key(number))
    if new:
        origin.page = _new_page(campaign, PageKind.THREAD, thread.text, thread.progress)
        origin.figures = _opened_by(thread)
        origin.save()
    elif was and (page := origin.page):
        if thread.progress != was.progress:
            page.progress = thread.progress
        if thread.text != was.text:
            _reword(page, was.text, thread.text)
        page.save()


def _reword(page: Page, old: str, new: str) -> None:
    """A thread's words were edited or deleted in the log. What people have written around them stays."""
    was, now = _worded(Page(), old), _worded(Page(), new)
    holders: list[Page | PageVersion] = [page, *page.versions.all()]
    for each in holders:
        if each.name == was.name:
            each.name = now.name
            each.text = each.text if was.text else f"{now.text}\n\n{each.text}".strip()
        each.text = each.text.replace(was.text, now.text).strip() if was.text else each.text
        each.save()
    page.aliases.filter(lookup=was.lookup).delete()
    page.indexed()


def _take_back(campaign: int, key: str) -> None:
    """Its move was undone. A page that someone has written on, or that play made for another reason, stays."""
    if origin := Origin.objects.filter(campaign=campaign, key=key).first():
        page = origin.page
        origin.delete()
        if page and page.untouched and not page.origins.exists():
            page.delete()


def _write_former_names(campaign: int, character: int, names: tuple[str, ...]) -> None:
    Alias.objects.filter(campaign=campaign, character=character).delete()
    aliases = (Alias(campaign_id=campaign, character=character, name=name, lookup=lookup(name)) for name in names)
    Alias.objects.bulk_create(aliases)
