"""The Jinja2 environment that every template is rendered in."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from rules.engine.codec import write
from rules.engine.offers import Panel
from rules.registry import GAMES
from tables import prose


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja = Environment(**options)
    jinja.globals.update(static=cache(static), url=url, draw=draw, GAMES=GAMES)
    jinja.filters.update(prose=prose.as_html, single_quoted_json=single_quoted_json)
    return jinja


def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def single_quoted_json(value: object) -> Markup:
    """For an attribute in single quotes, where JSON's many double quotes need no escaping."""
    return Markup(write(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("'", "&#39;"))


@cache
def macro(name: str) -> Callable[..., Markup]:
    """The macro called "folder/template.html:macro"."""
    template, attribute = name.split(":")
    return cast(Callable[..., Markup], getattr(_jinja().get_template(template).module, attribute))


def compile_those_pushed() -> None:
    """Left until a move first needs one, a template would hold up every table while it was compiled."""
    pushed = ("play/entry.html", "play/parts.html", "play/together.html", "play/voices.html", "components/offers.html")
    for name in _jinja().list_templates():
        folder, _, file = name.partition("/")
        if name in pushed or (folder in GAMES and file != "rules.html"):
            _jinja().get_template(name).module  # noqa: B018 - this compiles what it imports


def _jinja() -> Environment:
    return cast(Jinja2, engines.all()[0]).env


def draw(panel: Panel) -> Markup:
    return macro(panel.macro)(panel.data)
