"""What the load reads from a push, without decoding the whole of it."""

import re
from collections import Counter
from html import unescape

from msgspec import json

from tables.play.live.frames import Push

_HEADER = json.Decoder(Push)
_MOVE_SLOT = b"slot-move"
_PARTIAL = re.compile(rb'<hx-partial id="(slot-move|panel-[^"]+|table-waiting)"(?: hx-swap="(\w+)")?>')
_END = b"</hx-partial>"
_PANEL = re.compile(rb'<div id="([^"]+)" class="panel">')
_TAG = re.compile(rb"<[^>]*>")
_BUTTON = re.compile(rb"""name="move" value='([^']*)'([^>]*)>""")


def header_of(frame):
    return _HEADER.decode(frame[: frame.index(b"\n")])


def weigh(frames):
    """Their bytes by what they redraw, and then by whether they are words or markup."""
    parts, words = Counter(), 0
    for frame in frames:
        header, _, content = frame.partition(b"\n")
        parts["the frame's first line"] += len(header) + 1
        words += len(_TAG.sub(b"", content))
        for partial in content.split(_END)[:-1]:
            part = "the entry" if b'id="entries"' in partial else "forms" if b"<form" in partial else "board and sheets"
            parts[part] += len(partial) + len(_END)
    return parts, Counter({"words": words, "markup and buttons' commands": parts.total() - words})


def _panels(html):
    pieces = _PANEL.split(html)
    return list(zip(pieces[1::2], pieces[2::2], strict=True))


class YourMove:
    """One seat's "Your move". Pushes are only put by until it is wanted."""

    def __init__(self):
        self.unread = []
        self._panels = []  # (id, HTML), in order

    def commands(self):
        """Each button's command, still escaped, leaving out those that ask "are you sure?"."""
        for frame in self.unread:
            self._apply(frame)
        self.unread.clear()
        buttons = _BUTTON.findall(b"".join(html for _, html in self._panels))
        return [command for command, attributes in buttons if b"data-confirm" not in attributes]

    def _apply(self, frame):
        # Like htmx, this finds targets in the page as it was: an offer can arrive here as it leaves another slot.
        had = {id for id, _ in self._panels}
        for found in _PARTIAL.finditer(frame):
            target, swap = found.groups()
            if target != _MOVE_SLOT and target not in had:
                continue
            html = frame[found.end() : frame.index(_END, found.end())]
            if target == _MOVE_SLOT:
                self._panels = _panels(html) + (self._panels if swap == b"afterbegin" else [])
                continue
            at = [id for id, _ in self._panels].index(target)
            if swap == b"afterend":
                self._panels[at + 1 : at + 1] = _panels(html)
            else:
                self._panels[at : at + 1] = [] if swap == b"delete" else [(target, html)]


def unescaped(command):
    return unescape(command.decode()).encode()
