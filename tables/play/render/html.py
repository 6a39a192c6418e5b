"""Panels and log entries as HTML. The first page and every push are made of the same pieces."""

from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from rules.core.story import Kind, Line
from rules.core.table import Actor
from rules.engine.offers import Panel
from rules.engine.record import Record
from tables.templating import macro

Screen = dict[str, tuple[Panel, ...]]

# The most entries that a table's page holds. The rest are in its history.
LOG_WINDOW = 200


def entries(records: Iterable[Record], reader: Actor) -> Markup:
    entry = macro("play/entry.html:entry")
    told = [(record, lines) for record in records if (lines := record.told_to(reader))]
    return Markup("".join([entry(record, lines, _classes(record, lines)) for record, lines in told]))


def _classes(record: Record, lines: Iterable[Line]) -> str:
    """An entry that is all talk or all dice says so, so that the log can hide it."""
    kind, *others = {line.kind for line in lines}
    only = f"only-{kind}" if kind in (Kind.TALK, Kind.ROLL) and not others else ""
    return f"voided {only}".rstrip() if record.voided else only


def partial(target: str, content: str, swap: str = "") -> str:
    """With no `swap`, the page morphs the target's children."""
    how = swap and f' hx-swap="{swap}"'
    return f'<hx-partial id="{target}"{how}>{content}</hx-partial>'


def appended(entries: str) -> str:
    return partial("entries", entries, "beforeend") if entries else ""


class Renderer:
    """Renders each panel once, however many seats are sent it."""

    def __init__(self) -> None:
        # By id, since not every panel can be hashed. Seats seldom see more than two versions of one.
        self._rendered: dict[str, list[tuple[Panel, str]]] = {}

    def slot(self, panels: Iterable[Panel]) -> str:
        """A panel's id is made by code, and the conformance suite holds it to plain letters and digits."""
        return "".join([f'<div id="{panel.id}" class="panel">{self._content(panel)}</div>' for panel in panels])

    def difference(self, old: Screen, new: Screen) -> str:
        """The htmx partials that turn one screen into the other."""
        partials = ""
        for name, panels in new.items():
            had = old.get(name)
            if panels is not had and panels != had:
                partials += self._slot_difference(name, had or (), panels)
        return partials

    def _slot_difference(self, name: str, had: tuple[Panel, ...], panels: tuple[Panel, ...]) -> str:
        if [panel.id for panel in had] == [panel.id for panel in panels] != []:
            return self._changes(had, panels)
        old = {panel.id: panel for panel in had}
        staying = [panel.id for panel in panels if panel.id in old]
        if not staying or staying != [id for id in old if id in staying]:
            return partial(f"slot-{name}", self.slot(panels))
        partials = [partial(id, "", "delete") for id in old if id not in staying]
        # htmx finds every target before it swaps any, so new panels are placed by one that the page already has.
        anchor, swap = f"slot-{name}", "afterbegin"
        for is_old, run in groupby(panels, lambda panel: panel.id in old):
            if not is_old:
                partials.append(partial(anchor, self.slot(run), swap))
                continue
            for panel in run:
                anchor, swap = panel.id, "afterend"
                if panel is not old[panel.id] and panel != old[panel.id]:
                    partials.append(self._panel_difference(old[panel.id], panel))
        return "".join(partials)

    def _panel_difference(self, old: Panel, new: Panel) -> str:
        if not new.parts or _frame(old) != _frame(new):
            return partial(new.id, self._content(new))
        return self._changes(old.parts, new.parts)

    def _changes(self, had: tuple[Panel, ...], panels: tuple[Panel, ...]) -> str:
        """Between two lists of the same panels."""
        return "".join([self._panel_difference(old, new) for old, new in zip(had, panels, strict=True) if old != new])

    def _content(self, panel: Panel) -> str:
        versions = self._rendered.setdefault(panel.id, [])
        for rendered, html in versions:
            if rendered == panel:
                return html
        parts = [Markup(f'<div id="{part.id}" class="subpanel">{self._content(part)}</div>') for part in panel.parts]
        html = str.strip(macro(panel.macro)(panel.data, *parts))
        versions.append((panel, html))
        return html


def _frame(panel: Panel) -> object:
    """All of a panel but the contents of its parts."""
    return panel.macro, panel.data, [part.id for part in panel.parts]
