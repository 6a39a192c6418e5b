"""People, places, motives and twists for a GM who has run dry. One of each is always to hand."""

from collections.abc import Iterable
from typing import Any

from rules.engine.dealer import Dealing
from rules.engine.offers import Offer, Section
from rules.kit.content import ContentTable
from rules.kit.dealing import another, held

# By the name of its table, what one is called.
KINDS = {"idea_people": "person", "idea_places": "place", "idea_motives": "motive", "idea_twists": "twist"}


def _offer(view: Dealing, table: ContentTable[Any]) -> Offer:
    idea, noun = held(view, table), KINDS[table.name]
    buttons = (another(idea, label=f"Another {noun}"),)
    return Offer(f"idea-{noun}", buttons, f"A {noun}", idea.veil, fiction=idea.text or "All of these are lined out.")


def sections(view: Any, tables: Iterable[ContentTable[Any]]) -> tuple[Section, ...]:
    offers = tuple(_offer(view, table) for table in tables)
    return (Section("ideas", "Ideas", offers, "Players do not see these.", folded=True),) if offers else ()
