"""Panels and log entries as HTML. The first page and every push are made of the same pieces."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup

from rules.offers import Panel, Section
from rules.table.state import Actor
from tables.play.log import Record
from tables.play.screen import Mends, Screen
from tables.templating import draw, macro

# How many entries a table's page holds. The rest are in its history.
LOG_WINDOW = 200


def slot(panels: Iterable[Panel]) -> str:
    """A panel's id is made by code, and the conformance suite holds it to plain letters and digits."""
    return "".join([f'<div id="{panel.id}" class="panel">{_content(panel)}</div>' for panel in panels])


def entries(records: Iterable[Record], reader: Actor) -> Markup:
    entry = macro("play/entry.html:entry")
    return Markup("".join(entry(record, lines) for record in records if (lines := record.told_to(reader))))


def partial(target: str, swap: str, content: str) -> str:
    return f'<hx-partial hx-target="#{target}" hx-swap="{swap}">{content}</hx-partial>'


def difference(old: Screen, new: Screen, shared: Mends | None = None) -> str:
    """The partials that turn one screen into the other. Seats that pass the same `shared` mend a common slot once."""
    shared = {} if shared is None else shared
    partials = []
    for name, panels in new.items():
        had = old.get(name)
        if panels is had:
            continue
        known = shared.get(name)
        if not (known and known[0] is had and known[1] is panels):
            known = shared[name] = had, panels, "" if panels == had else "".join(_mended(name, had, panels))
        partials.append(known[2])
    return "".join(partials)


def _mended(name: str, had: tuple[Panel, ...] | None, panels: tuple[Panel, ...]) -> list[str]:
    old = {panel.id: panel for panel in had or ()}
    ids = [panel.id for panel in panels]
    if had and ids == list(old):
        return [_morphed(panel) for panel, was in zip(panels, had, strict=True) if panel is not was and panel != was]
    kept = [id for id in ids if id in old]
    if not kept or kept != [id for id in old if id in kept]:
        return [partial(f"slot-{name}", "innerMorph", slot(panels))]
    partials = [partial(id, "delete", "") for id in old if id not in kept]
    # htmx finds every target before it swaps any, so new panels are placed by one that the page already has.
    place = f"slot-{name}", "afterbegin"
    for is_old, run in groupby(panels, lambda panel: panel.id in old):
        if not is_old:
            partials.append(partial(*place, slot(run)))
            continue
        for panel in run:
            place = panel.id, "afterend"
            if panel != old[panel.id]:
                partials.append(_morphed(panel))
    return partials


def _morphed(panel: Panel) -> str:
    return partial(panel.id, "innerMorph", _content(panel))


def _content(panel: Panel) -> str:
    # A drawer's sections can be long, and are seldom open at two seats.
    return _draw(panel) if isinstance(panel.data, Section) else _draw_once(panel)


def _draw(panel: Panel) -> str:
    return str.strip(draw(panel))


_draw_once = lru_cache(maxsize=4096)(_draw)
