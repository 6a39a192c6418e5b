"""What the load reads from a push, without decoding the whole of it."""

import re
from html import unescape

from msgspec import json

# The HTML is still inside its JSON string, so each double quote has a backslash before it.
_WHOLE_SLOT = b'"#slot-move\\" hx-swap=\\"innerMorph'
_PARTIAL = re.compile(rb'hx-target=\\"#(slot-move|panel-[^\\]+|table-waiting)\\" hx-swap=\\"(\w+)')
_END = b"</hx-partial>"
_PANEL = re.compile(rb'<div id=\\"([^\\]+)\\" class=\\"panel\\">')
_BUTTON = re.compile(rb"""name=\\"move\\" value='([^']*)'([^>]*)>""")
_ANSWER = b'"answer":{'


def seq_of(frame):
    return int(frame[len(b'{"seq":') : 20].split(b",", 1)[0].rstrip(b"}"))


def refusal_in(frame):
    """The refusal, "" for a saved move, or None if the frame answers nothing."""
    at = frame.rfind(_ANSWER)
    return None if at < 0 else json.decode(b"{" + frame[at:])["answer"]["refusal"]


class YourMove:
    """One seat's "Your move". Pushes are only put by until it is wanted, and then read from its last redrawing."""

    def __init__(self):
        self.unread = []
        self._panels = {}

    def commands(self):
        """Each button's command, still escaped, leaving out those that ask "are you sure?"."""
        frames = self.unread
        whole = next((at for at in range(len(frames) - 1, -1, -1) if _WHOLE_SLOT in frames[at]), 0)
        for frame in frames[whole:]:
            for match in _PARTIAL.finditer(frame):
                target, swap = match.groups()
                if target == b"slot-move" or target in self._panels:
                    self._swap(target, swap, frame[match.end() : frame.index(_END, match.end())])
        self.unread.clear()
        buttons = _BUTTON.findall(b"".join(self._panels.values()))
        return [command for command, attributes in buttons if b"data-confirm" not in attributes]

    def _swap(self, target, swap, content):
        pieces = _PANEL.split(content)
        new = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        if swap == b"delete":
            del self._panels[target]
        elif swap == b"innerMorph":
            self._panels = new if target == b"slot-move" else self._panels | {target: content}
        else:
            self._panels = new | self._panels if swap == b"afterbegin" else self._panels | new


def unescaped(command):
    return unescape(json.decode(b'"%s"' % command)).encode()
