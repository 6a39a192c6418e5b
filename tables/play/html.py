"""Panels and log entries as HTML. The first page and every push are made of the same pieces."""

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup, escape

from rules.offers import Panel, Section
from rules.table.state import Actor
from tables.play.log import Record
from tables.play.screen import Screen
from tables.templating import draw, macro

# How many entries a table's page holds. The rest are in its history.
LOG_WINDOW = 200


def slot(panels: tuple[Panel, ...]) -> Markup:
    return Markup("".join(f'<div id="{escape(panel.id)}" class="panel">{_content(panel)}</div>' for panel in panels))


def entries(records: Iterable[Record], reader: Actor) -> Markup:
    entry = macro("play/entry.html:entry")
    return Markup("".join(entry(record, lines) for record in records if (lines := record.told_to(reader))))


def partial(target: str, swap: str, content: str) -> str:
    return f'<hx-partial hx-target="#{target}" hx-swap="{swap}">{content}</hx-partial>'


def difference(old: Screen, new: Screen) -> str:
    """The partials that turn one screen into the other."""
    partials = []
    for name, panels in new.items():
        had = old.get(name)
        if panels is had or panels == had:
            continue
        if had is None or [panel.id for panel in had] != [panel.id for panel in panels]:
            partials.append(partial(f"slot-{name}", "innerMorph", slot(panels)))
        else:
            partials += [
                partial(escape(panel.id), "innerMorph", _content(panel))
                for panel, was in zip(panels, had, strict=True)
                if panel != was
            ]
    return "".join(partials)


def _content(panel: Panel) -> str:
    # A drawer's sections can be long, and are seldom open at two seats.
    return _draw(panel) if isinstance(panel.data, Section) else _draw_once(panel)


def _draw(panel: Panel) -> str:
    return str(draw(panel)).strip()


_draw_once = lru_cache(maxsize=4096)(_draw)
