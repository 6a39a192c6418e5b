"""The styles and the first scripts that the table's page carries, since fetching them would cost a round trip."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.templatetags.static import static
from markupsafe import Markup
from msgspec import Struct


class Inline(Struct, frozen=True):
    style: Markup
    script: Markup
    policy: str  # the site's, admitting exactly these two as well


@cache
def inline(game: str) -> Inline:
    names = ("tokens", "components", "writing", "table", "moves", "together", game)
    sheets = "".join(_read(f"css/{name}.css") for name in names)
    # Every first visit would pay for comments and spacing.
    sheets = re.sub(r"\s*([{};])\s*", r"\1", re.sub(r"/\*.*?\*/", "", sheets, flags=re.DOTALL)).replace(": ", ":")
    style = re.sub(r'url\("\.\./(.+?)"\)', lambda file: f'url("{static(file[1])}")', sheets)
    script = re.sub(r"^ *//.*\n", "", _read("js/table/socket.js") + _read("js/table/early.js"), flags=re.MULTILINE)
    policy = f"{settings.CONTENT_POLICY}; style-src 'self' {_digest(style)}; script-src 'self' {_digest(script)}"
    return Inline(Markup(style), Markup(script), policy)


def _read(name: str) -> str:
    """In text mode, so that lines end as they do when a browser hashes them."""
    return Path(settings.STATICFILES_DIRS[0], name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
