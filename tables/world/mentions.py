"""Mentions hold only the name that was typed, and are linked for each reader as they are shown.

So a hidden page's mention is, to a player, exactly that of a page that does not exist.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from html import unescape

from django.db.models import Case, Q, When
from django.urls import reverse
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from rules.core.story import Line
from tables.characters.models import Character
from tables.play.index.labels import mentioned
from tables.play.models import holding_any
from tables.prose import MENTION, Mention
from tables.world.models import Page, lookup, mark, mentionable
from tables.world.viewer import Viewer, in_order

SUGGESTIONS = 8
# Of the different names in one response. Later ones stay as they were typed.
LINK_LIMIT = 500

_DRAWN = re.compile(r'<span data-mention="([^"]*)">(.*?)</span>')


class Target(Struct, frozen=True):
    name: str
    address: str  # empty for a reader with no seat
    kind: str
    hidden: bool = False


def names_in(text: str) -> list[str]:
    return list(dict.fromkeys(map(lookup, mentioned(text))))


def spellings(folded: str) -> tuple[str, str]:
    """How folded text that mentions this name begins to."""
    return f"@[{folded}]", f"@{folded}"


def perhaps_mentioning(campaign: int, names: Iterable[str]) -> Q:
    """Matches every page that mentions one of these names in either part, and a few more."""
    marked = holding_any("mentions", map(mark, names))
    return Q(pk__in=Page.objects.filter(marked, campaign=campaign).values("pk"))


def renamed(text: str, old: str, new: str) -> str:
    def rename(match: re.Match[str]) -> str:
        return f"@[{mentionable(new)}]" if lookup(Mention.of(match).name) == lookup(old) else match[0]

    return MENTION.sub(rename, text)


def pages_named(viewer: Viewer, names: list[str]) -> dict[str, Page]:
    """By folded name. What players know by a name comes first, and then the page that had it first."""
    former = list(viewer.aliases.filter(lookup__in=names).exclude(page=None).values_list("lookup", "page", "secret"))
    pages = viewer.headings.in_bulk(pk for _, pk, _ in former)
    claims = [(secret or pages[pk].hidden, name, pages[pk]) for name, pk, secret in former if pk in pages]
    claims += [(page.hidden, page.lookup, page) for page in viewer.headings.filter(lookup__in=names).order_by("pk")]
    claims.sort(key=lambda claim: claim[0])
    return {name: page for _, name, page in reversed(claims)}


def resolve(viewer: Viewer, names: Iterable[str]) -> dict[str, Target]:
    """What this reader knows by each name, by its folded form."""
    folded = list(dict.fromkeys(map(lookup, names)))[:LINK_LIMIT]
    if not folded:
        return {}
    cast = _cast(viewer)
    former = viewer.aliases.filter(lookup__in=folded, page=None).values_list("lookup", "character")
    return (
        {name: cast[number] for name, number in former if number in cast}
        | {name: _target(viewer, page) for name, page in pages_named(viewer, folded).items()}
        | {lookup(character.name): character for character in cast.values()}
    )


def follower(viewer: Viewer) -> Callable[[Line], Line]:
    """A function that puts present names into a line's mentions, for plain text and Markdown."""
    former = cache(lambda: set(viewer.aliases.values_list("lookup", flat=True)))
    target_of = cache(lambda folded: resolve(viewer, [folded]).get(folded))

    def follow(match: re.Match[str]) -> str:
        folded = lookup(Mention.of(match).name)
        target = target_of(folded) if folded in former() else None
        return f"@[{mentionable(target.name)}]" if target and lookup(target.name) != folded else match[0]

    return lambda line: replace(line, text=MENTION.sub(follow, line.text))


def suggest(viewer: Viewer, typed: str, kind: str = "") -> list[Target]:
    """Characters, seats and pages that match what was typed. Hidden pages wait for a letter: GMs share screens."""
    folded = lookup(typed)
    pages = viewer.headings.filter(lookup__contains=folded) if folded else viewer.headings.filter(hidden=False)
    pages = pages.filter(kind=kind) if kind else pages
    fitting = [Case(When(lookup__startswith=folded, then=0), default=1)] if folded else []
    best = in_order(
        viewer.headings, list(pages.order_by(*fitting, "lookup", "pk").values_list("pk", flat=True)[:SUGGESTIONS])
    )
    cast = [character for character in _cast(viewer).values() if folded in lookup(character.name)]
    others = viewer.campaign.seats.filter(removed=False).exclude(number=viewer.actor.seat).order_by("number")
    seats = [Target(seat.name, "", "seat") for seat in others if folded and folded in lookup(seat.name)]
    return [*([] if kind else cast + seats), *(_target(viewer, page) for page in best)][:SUGGESTIONS]


def linked(html: str, viewer: Viewer) -> Markup:
    """The same HTML with its mentions as links, under the names that they have now."""
    targets = resolve(viewer, (unescape(match[1]) for match in _DRAWN.finditer(html)))

    def link(match: re.Match[str]) -> str:
        name = unescape(match[1])
        if not (target := targets.get(lookup(name))):
            if viewer.runs:
                address = viewer.link("new/", name=name)
                return Markup('<a class="mention unmade" href="{}">{}</a>').format(address, Markup(match[2]))
            return match[2]
        label = Markup(match[2].removeprefix("@")) if lookup(target.name) == lookup(name) else target.name
        if not target.address:
            return Markup("{}").format(label)
        style = "mention hidden" if target.hidden else "mention"
        return Markup('<a class="{}" href="{}">{}</a>').format(style, target.address, label)

    return Markup(_DRAWN.sub(link, html))


def _target(viewer: Viewer, page: Page) -> Target:
    return Target(page.name, viewer.link(page) if viewer.actor.seat else "", page.kind, page.hidden)


def _cast(viewer: Viewer) -> dict[int, Target]:
    characters = Character.objects.filter(campaign=viewer.campaign).order_by("number").values_list("number", "name")
    home = reverse("history", args=[viewer.campaign.slug])
    return {
        n: Target(name, f"{home}characters/{n}/" if viewer.actor.seat else "", "character") for n, name in characters
    }


def _mention_rule(state: StateInline, silent: bool) -> bool:
    match = MENTION.match(state.src, state.pos, state.posMax)
    if not match or state.linkLevel:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = str(Mention.of(match).html())
    state.pos = match.end()
    return True


# Raw HTML stays text. No images, because fetching one would tell its host who is reading.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_MARKDOWN.inline.ruler.push("mention", _mention_rule)


def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
