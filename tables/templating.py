"""The Jinja2 environment that every template is rendered in."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any, cast

from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from rules.codec import write
from rules.offers import Panel
from rules.registry import GAMES
from tables import macros

# Raw HTML stays text. No images, because fetching one would tell its host who is reading.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")

# For each macro. Players decide how long a list of choices or a line of talk is.
MOST_REMEMBERED, LONGEST_REMEMBERED = 1_024, 2_000


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja = Environment(**options)
    jinja.globals.update(static=cache(static), url=url, draw=draw, remembered=remembered, GAMES=GAMES)
    jinja.filters.update(markdown=markdown, single_quoted_json=single_quoted_json)
    return jinja


def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


@lru_cache(maxsize=512)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


def single_quoted_json(value: object) -> Markup:
    """For an attribute in single quotes, where JSON's many double quotes need no escaping."""
    return Markup(write(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("'", "&#39;"))


@cache
def _for_macros() -> Environment:
    return macros.plain(cast(Jinja2, engines.all()[0]).env)


@cache
def macro(name: str) -> Callable[..., Markup]:
    """The macro called "folder/template.html:macro"."""
    template, attribute = name.split(":")
    module = _for_macros().get_template(template).module
    return cast(Callable[..., Markup], getattr(module, attribute))


def draw(panel: Panel) -> Markup:
    return macro(panel.macro)(panel.data)


def remembered(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """For a small macro that pushes call again and again with the same hashable arguments."""
    known: dict[tuple[Hashable, ...], Markup] = {}

    def remembering(*arguments: Hashable) -> Markup:
        if (html := known.get(arguments)) is not None:
            return html
        html = macro(*arguments)
        if len(html) <= LONGEST_REMEMBERED:
            if len(known) >= MOST_REMEMBERED:
                known.clear()
            known[arguments] = html
        return html

    return remembering
