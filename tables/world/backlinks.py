"""Where a page is mentioned, on other pages and in the log."""

from itertools import chain, islice

from django.db.models import Q
from msgspec import Struct

from rules.core.story import Line
from rules.core.text import folded
from rules.engine.codec import codec, write
from rules.engine.record import Record
from rules.shared.writing.people import PersonMet
from rules.shared.writing.threads import ThreadOpened
from tables.play.index import labels
from tables.play.index.finding import Index
from tables.play.models import holding_any
from tables.world import mentions
from tables.world.models import Page, thread_numbers
from tables.world.viewer import Viewer

PAGES, APPEARANCES = 40, 20
# Of one page's names, and of its origins. Each is a term in a query, and an imported page could have any number.
TERMS = 50


class Appearance(Struct, frozen=True):
    seq: int
    night: int
    line: Line


def pages(viewer: Viewer, page: Page) -> list[Page]:
    names = _names(viewer, page)
    likely = viewer.pages.filter(mentions.perhaps_mentioning(viewer.campaign.pk, names)).exclude(pk=page.pk)
    # Sorted here: asked to, the database would walk through every page by name.
    others = sorted(likely, key=lambda other: (other.lookup, other.pk))
    read = ((other, f"{other.text}\n{other.secret if viewer.gm else ''}") for other in others)
    return list(islice((other for other, text in read if not names.isdisjoint(mentions.names_in(text))), PAGES))


def appearances(viewer: Viewer, page: Page, before: int | None = None) -> tuple[list[Appearance], bool]:
    """The latest lines that mention it or that brought it into play, and whether there are earlier ones."""
    names, origins = _names(viewer, page), dict(page.origins.order_by("-pk").values_list("key", "name")[:TERMS])
    met = {folded(name) for name in origins.values() if name}
    threads = thread_numbers(origins)
    wanted = holding_any("words", chain.from_iterable(map(mentions.spellings, names)))
    wanted |= holding_any("events", (f'"number":{number},"lasting"' for number in threads))
    for name in filter(None, origins.values()):
        wanted |= Q(events__icontains=f'"person_met","name":{write(name)}')
    keys = {*map(labels.named, (*names, *met)), *map(labels.thread, threads)}
    sets = Index(viewer.campaign, up_to=before - 1 if before else None).labelled(keys)
    rows = (entries.filter(wanted).order_by("-seq").values_list("seq", "night", "events", "voided") for entries in sets)
    found: list[Appearance] = []
    for seq, night, events, voided in chain.from_iterable(rows):
        record = Record(seq, None, codec(viewer.campaign.rules).read_events(events), voided)
        told = (line for line in record.told_to(viewer.actor) if not (viewer.previewing and line.audience))
        lines = [line for line in told if not line.struck and not names.isdisjoint(mentions.names_in(line.text))]
        for event in filter(record.stands, record.events):
            if isinstance(event, PersonMet) and folded(event.name) in met:
                lines.append(Line(f"Met: {event.link}" if event.link else "Met"))
            elif isinstance(event, ThreadOpened) and event.number in threads:
                lines.append(Line(f"Opened by a {event.source}"))
        if lines and len(found) == APPEARANCES:
            return found, True
        found += [Appearance(seq, night, line) for line in lines[:1]]
    return found, False


def _names(viewer: Viewer, page: Page) -> set[str]:
    return {page.lookup, *viewer.aliases.filter(page=page).values_list("lookup", flat=True)[:TERMS]}
