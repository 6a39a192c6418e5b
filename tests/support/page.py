"""A table's page without a browser: its panels and log entries, kept up to date as htmx would."""

import json
import re
from html import unescape

_PARTIAL = re.compile(r'<hx-partial id="([^"]+)"(?: hx-swap="(\w+)")?>(.*?)</hx-partial>', re.S)
_ENTRY = re.compile(r'<li id="e(\d+)".*?</li>', re.S)
_SLOT = re.compile(r'<(\w+)[^>]* id="slot-([\w-]+)"[^>]*>')
_PANEL = re.compile(r'<div id="([^"]+)" class="panel">')
_BUTTON = re.compile(r"""name="move" value='([^']*)'""")


def _inside(html, start, tag):
    """The content of the element whose opening tag ends at `start`."""
    depth = 1
    for match in re.compile(rf"<(/?){tag}\b").finditer(html, start):
        depth += -1 if match[1] else 1
        if not depth:
            return html[start : match.start()]
    raise ValueError(f"An unclosed <{tag}>")


def _panels(html):
    return {match[1]: _inside(html, match.end(), "div") for match in _PANEL.finditer(html)}


def _swapped(panels, target, swap, content):
    swapped = {}
    for id, html in panels.items():
        if id != target or swap == "afterend":
            swapped[id] = html
        if id == target:
            swapped |= {"": {id: content}, "afterend": _panels(content), "delete": {}}[swap]
    return swapped


def entries_in(html):
    return [(int(match[1]), match[0]) for match in _ENTRY.finditer(html)]


def _data(html, name, default=None):
    found = re.search(rf'data-{name}="([^"]*)"', html)
    return found[1] if found else default


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


class Page:
    def __init__(self, html):
        self.seq = int(_data(html, "seq"))
        self.stamp = int(_data(html, "stamp", 0))
        self.version = _data(html, "version")
        self.window = int(_data(html, "window"))
        self.slots = {match[2]: _panels(_inside(html, match.end(), match[1])) for match in _SLOT.finditer(html)}
        self.entries = entries_in(html)

    def apply(self, push):
        # htmx finds every target before it swaps any.
        homes = {panel: name for name, panels in self.slots.items() for panel in panels}
        for target, swap, content in _PARTIAL.findall(push["content"]):
            if target == "entries":
                self.entries = (self.entries if swap == "beforeend" else []) + entries_in(content)
            elif target.startswith("slot-"):
                name = target.removeprefix("slot-")
                self.slots[name] = _panels(content) | (self.slots[name] if swap == "afterbegin" else {})
            elif re.fullmatch(r"e\d+", target):
                self.entries = [(seq, content if f"e{seq}" == target else old) for seq, old in self.entries]
                self.entries = [(seq, entry) for seq, entry in self.entries if entry]
            elif target not in homes:
                self._swap_part(f'<div id="{target}" class="subpanel">', content)
            else:
                self.slots[homes[target]] = _swapped(self.slots[homes[target]], target, swap, content)
        self.seq, self.stamp = push["seq"], push.get("stamp", 0)
        self.entries = [(seq, entry) for seq, entry in self.entries if seq > self.seq - self.window]

    def _swap_part(self, opening, content):
        [(panels, id)] = [(panels, id) for panels in self.slots.values() for id in panels if opening in panels[id]]
        before, _, rest = panels[id].partition(opening)
        panels[id] = before + opening + content + rest.removeprefix(_inside(rest, 0, "div"))

    def html(self, slot):
        return "".join(self.slots[slot].values())

    def text(self, slot):
        return text_of(self.html(slot))

    def moves(self, slot="move"):
        """The command of each button in a slot, in order."""
        return [json.loads(unescape(value)) for value in _BUTTON.findall(self.html(slot))]

    @property
    def folded(self):
        """The keys of the folded offers under "Your move"."""
        return re.findall(r'<details class="folded" id="fold-([^"]+)"', self.html("extras"))

    @property
    def log(self):
        return [text_of(entry) for _, entry in self.entries]

    @property
    def table(self):
        """All that follows from the log, and so is the same in a page that was pushed to and one freshly loaded."""
        slots = {name: list(panels.items()) for name, panels in self.slots.items() if name not in ("online", "drawer")}
        return self.seq, slots, self.entries
