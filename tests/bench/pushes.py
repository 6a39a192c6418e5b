"""What the load reads from a push, without decoding the whole of it."""

import re
from html import unescape

from msgspec import json

# The HTML is still inside its JSON string, so each double quote has a backslash before it.
_MOVE_SLOT = b'hx-target=\\"#slot-move\\"'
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


def _partial(frames, target):
    """The newest partial for a target: its frame's place, and its content."""
    for place in range(len(frames) - 1, -1, -1):
        frame = frames[place]
        if (at := frame.find(target)) >= 0:
            return place, frame[at : frame.index(_END, at)]
    return None


class YourMove:
    """One seat's "Your move". Pushes are only put by until it is wanted, and then read from the newest back."""

    def __init__(self):
        self.unread = []
        self._panels = {}

    def commands(self):
        """Each button's command, still escaped, leaving out those that ask "are you sure?"."""
        frames = self.unread
        if whole := _partial(frames, _MOVE_SLOT):
            place, content = whole
            pieces = _PANEL.split(content)
            self._panels = dict(zip(pieces[1::2], pieces[2::2], strict=True))
            frames = frames[place + 1 :]
        for panel in self._panels:
            if newer := _partial(frames, b'hx-target=\\"#%s\\"' % panel):
                self._panels[panel] = newer[1]
        self.unread.clear()
        buttons = _BUTTON.findall(b"".join(self._panels.values()))
        return [command for command, attributes in buttons if b"data-confirm" not in attributes]


def unescaped(command):
    return unescape(json.decode(b'"%s"' % command)).encode()
