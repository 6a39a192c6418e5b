"""People, places, motives and twists for a GM who has run dry. One of each is always to hand."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from rules.core.text import NAME_LIMIT, capitalised, shortened
from rules.engine.offers import Offer, Section
from rules.kit.content import ContentTable
from rules.kit.dealing import another, held

# By the name of its table: what one is called, and the kind of page that it is kept as.
KINDS = {
    "idea_people": ("person", "person"),
    "idea_places": ("place", "place"),
    "idea_motives": ("motive", "note"),
    "idea_twists": ("twist", "note"),
}


def _new_page(kind: str, idea: str) -> str:
    """The address of a form for it. The words go in the GM's part, since they often give a secret away."""
    name, _, rest = idea.partition(": ")
    if not rest or len(name) > NAME_LIMIT:
        name, rest = shortened(idea.rstrip("."), NAME_LIMIT), idea
    return "world/new/?" + urlencode({"kind": kind, "name": name, "secret": capitalised(rest)})


def _offer(view: Any, table: ContentTable[Any]) -> Offer:
    idea, (noun, kind) = held(view, table), KINDS[table.name]
    return Offer(
        f"idea-{noun}",
        (another(idea, label=f"Another {noun}"),),
        f"A {noun}",
        idea.veil,
        fiction=idea.text or "Every one of these crosses a line.",
        links=(("Keep as a page", _new_page(kind, idea.text)),) if idea.text else (),
    )


def sections(view: Any, tables: Iterable[ContentTable[Any]]) -> tuple[Section, ...]:
    offers = tuple(_offer(view, table) for table in tables)
    return (Section("ideas", "Ideas", offers, "Players do not see these.", folded=True),) if offers else ()
